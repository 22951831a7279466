"""Make a data set of a user's labelled recordings."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jaxbearing.data.blame import blaming, listing
from jaxbearing.data.conditions import Condition, matching, with_conditions
from jaxbearing.data.dataset import Dataset, Label
from jaxbearing.data.labels import as_mode, spelled_alike
from jaxbearing.data.reading import check_rpm
from jaxbearing.data.recording import HEALTHY, Recording
from jaxbearing.data.resampling import resample
from jaxbearing.errors import InputError

_FROM_TABLES = "fs", "rpm", "mode", "severity", "condition", "bearing_id", "point", "split"


def gather(
    name: str,
    recordings: Sequence[Recording],
    conditions: Sequence[Condition] = (),
    notes: Sequence[str] = (),
) -> Dataset:
    """Keep the recordings of the given conditions, each once, and at the lowest of their rates."""
    if not recordings:
        raise InputError(f"{name} has no recordings. Give it at least one.")
    if not all(isinstance(each, Recording) for each in recordings):
        raise InputError("A list of data must hold Recordings. List files in a manifest instead.")
    kept, respelled = _with_one_spelling([_tidied(recording) for recording in recordings])
    kept = with_conditions(kept)
    if conditions:
        wanted = matching(conditions, {r.condition for r in kept if r.condition is not None}, name)
        kept = [recording for recording in kept if recording.condition in wanted]
    _check_alive(kept)
    kept, repeats = _without_repeats(kept)
    _check_severities(kept)
    notes = list(notes)
    if respelled:
        notes.append(f"Taken for one label each: {listing(respelled, separator='; ')}.")
    if repeats:
        notes.append(f"Left out as repeats of other recordings: {listing(repeats)}.")
    rates = sorted({recording.fs for recording in kept})
    if len(rates) > 1:
        higher = listing([f"{fs:g}" for fs in rates[1:]])
        notes.append(f"Recordings at {higher} Hz were resampled to {rates[0]:g} Hz.")
    return Dataset(name, tuple(resample(r, rates[0]) for r in kept), tuple(notes))


def _tidied(given: Recording) -> Recording:
    recording = replace(given, **{name: _plain(getattr(given, name)) for name in _FROM_TABLES})
    mode = as_mode("" if recording.mode is None else recording.mode)
    if not mode:
        raise InputError(f"{recording.source} has no mode. Label every recording.")
    samples = np.asarray(recording.samples)
    if samples.ndim != 1 or samples.dtype.kind not in "iuf" or not np.isfinite(samples).all():
        raise InputError(f"{recording.source}: the samples must be finite numbers along one axis.")
    if not 0 < (recording.fs or 0) < np.inf:
        raise InputError(f"{recording.source}: the sample rate must be a positive number of Hz.")
    with blaming(recording.source):
        check_rpm(recording.rpm)
    severity = None if mode == HEALTHY else recording.severity
    return replace(recording, samples=samples, mode=mode, severity=severity)


def _with_one_spelling(recordings: list[Recording]) -> tuple[list[Recording], list[str]]:
    """Two spellings would make two classes, or put one specimen on both sides of a split."""
    columns = {
        name: spelled_alike([getattr(recording, name) for recording in recordings])
        for name in ("mode", "condition", "bearing_id")
    }
    alike = [
        replace(recording, **{name: column[index] for name, column in columns.items()})
        for index, recording in enumerate(recordings)
    ]
    pairs = {
        (getattr(recording, name), new)
        for name, column in columns.items()
        for recording, new in zip(recordings, column, strict=True)
    }
    return alike, sorted(f"{old!r} and {new!r}" for old, new in pairs if old != new)


def _plain(value: Any) -> Any:
    """pandas hands out NumPy's numbers, and NaN for a blank cell."""
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and np.isnan(value) else value


def _check_alive(recordings: Sequence[Recording]) -> None:
    """Silence is easy to tell from anything else, so it would raise the score."""
    for recording in recordings:
        if not (recording.samples != recording.samples[:1]).any():
            raise InputError(
                f"{recording.source}: its samples never change, so the sensor was dead. "
                "Leave it out, or choose another channel."
            )


def _without_repeats(recordings: Sequence[Recording]) -> tuple[list[Recording], list[str]]:
    """A repeated recording could land on both sides of a split, and so inflate the score."""
    seen: dict[str, Recording] = {}
    repeats = []
    for recording in recordings:
        digest = hashlib.sha256(np.ascontiguousarray(recording.samples).data).hexdigest()
        if digest not in seen:
            seen[digest] = recording
        elif _labels(first := seen[digest]) == _labels(recording):
            repeats.append(recording.source)
        else:
            raise InputError(
                f"{first.source} ({_labels(first)}) and {recording.source} ({_labels(recording)}) "
                "hold the same samples under different labels. Remove the wrong one."
            )
    return list(seen.values()), repeats


def _labels(recording: Recording) -> str:
    label = str(Label(str(recording.mode), recording.severity))
    return f"{label}, {recording.split}" if recording.split else label


def _check_severities(recordings: Sequence[Recording]) -> None:
    graded = {recording.mode for recording in recordings if recording.severity is not None}
    for recording in recordings:
        if recording.severity is None and recording.mode in graded:
            raise InputError(
                f"{recording.source} has no severity, but other {recording.mode!r} recordings "
                "have one. Give one to all of that mode, or to none."
            )
