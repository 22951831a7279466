"""The data sets made of CWRU's files."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from jaxbearing.data.conditions import Condition, matching
from jaxbearing.data.cwru.catalogue import DRIVE_END, FAN_END, Entry, entries
from jaxbearing.data.cwru.files import obtain
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.reading import Contents
from jaxbearing.data.recording import HEALTHY, Recording
from jaxbearing.data.resampling import resample
from jaxbearing.errors import InputError

FS = 12_000.0
SEVERITIES = (0.007, 0.014, 0.021)


def select(**properties: Any) -> list[Entry]:
    """The catalogue's entries that have the given value, or one of a list, for each property.

    >>> [entry.number for entry in select(mode="ball", severity=0.028, load=[0, 3])]
    [3005, 3008]
    """
    if unknown := properties.keys() - Entry._fields:
        raise InputError(f"CWRU files have no {min(unknown)!r}. Use: {', '.join(Entry._fields)}.")
    allowed = {k: v if isinstance(v, list | tuple | set) else [v] for k, v in properties.items()}
    return [e for e in entries() if all(getattr(e, k) in values for k, values in allowed.items())]


def load(chosen: Sequence[Entry], point: str = DRIVE_END) -> list[Recording]:
    """For each entry, the signal at `point` as recorded, labelled with the file's fault."""
    files = obtain(chosen)
    return [_labelled(entry, files[entry], point) for entry in chosen]


def cwru(conditions: Sequence[Condition] = ()) -> Dataset:
    """Ten classes at the drive end, with the healthy files resampled to 12 kHz."""
    return _ten_classes("cwru", conditions, lambda recording: resample(recording, FS))


def cwru_paper(conditions: Sequence[Condition] = ()) -> Dataset:
    """The same ten classes as papers use them, with the healthy files' 48 kHz passed off as 12."""
    dataset = _ten_classes("cwru-paper", conditions, _mislabel_rate)
    note = (
        "The healthy files were recorded at 48 kHz and are used as if at 12 kHz, "
        "so the sample rate alone gives that class away."
    )
    return replace(dataset, notes=(note, *dataset.notes))


def cwru_both_ends(conditions: Sequence[Condition] = ()) -> Dataset:
    """Faults at either end, heard by both sensors and labelled by the bearing at the sensor."""
    faults = select(fs=FS, severity=SEVERITIES, load=_loads(conditions), position=[None, "6:00"])
    covered = {(e.end, e.mode, e.severity, e.load) for e in faults}
    stand_ins = select(fs=FS, severity=SEVERITIES, load=_loads(conditions), position="3:00")
    faults += [e for e in stand_ins if (e.end, e.mode, e.severity, e.load) not in covered]
    files = obtain(faults)
    recordings = []
    for entry in faults:
        for point in DRIVE_END, FAN_END:
            recording = _labelled(entry, files[entry], point)
            if point != entry.end:
                specimen = f"{point} {HEALTHY}"
                recording = replace(recording, mode=HEALTHY, severity=None, bearing_id=specimen)
            recordings.append(recording)
    return Dataset("cwru-both-ends", tuple(recordings), _provenance(files))


def _ten_classes(
    name: str, conditions: Sequence[Condition], to_one_rate: Callable[[Recording], Recording]
) -> Dataset:
    loads = _loads(conditions)
    chosen = select(mode=HEALTHY, load=loads) + select(
        fs=FS, end=DRIVE_END, severity=SEVERITIES, position=[None, "6:00"], load=loads
    )
    files = obtain(chosen)
    recordings = tuple(to_one_rate(_labelled(e, files[e], DRIVE_END)) for e in chosen)
    return Dataset(name, recordings, _provenance(files))


def _mislabel_rate(recording: Recording) -> Recording:
    return recording if recording.fs == FS else replace(recording, fs=FS, recorded_fs=recording.fs)


def _loads(conditions: Sequence[Condition]) -> set[Condition]:
    return matching(conditions, {entry.load for entry in entries()}, "CWRU")


def _labelled(entry: Entry, contents: Contents, point: str) -> Recording:
    """An outer ring was turned between positions, so the position makes no new specimen."""
    specimen = f"{entry.end} {entry.mode} {entry.severity}" if entry.end else f"{point} {HEALTHY}"
    return replace(
        contents.recording(channel=entry.channel(point)),
        source=entry.file,
        mode=entry.mode,
        severity=entry.severity,
        bearing_id=specimen,
        point=point,
    )


def _provenance(files: dict[Entry, Contents]) -> tuple[str, ...]:
    copies = [
        f"{entry.file} ({len(files[entry].recording(channel=entry.channel()).samples):,} samples)"
        for entry in sorted(files)
        if files[entry].checksum != entry.sha256
    ]
    note = f"Not CWRU's originals but copies saved again, possibly shortened: {', '.join(copies)}."
    return (note,) if copies else ()
