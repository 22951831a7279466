"""Diagnosis with no labels: of one recording, of many, or of a whole plant."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from jaxbearing.api.measuring import Analyst, File
from jaxbearing.data.blame import blaming
from jaxbearing.data.given import Signal
from jaxbearing.data.manifest import read_manifest
from jaxbearing.data.rows import Row
from jaxbearing.data.times import Time, parse_times
from jaxbearing.errors import InputError
from jaxbearing.evaluation.plant import Measurement, Plant
from jaxbearing.physics.geometry import FaultOrders


def diagnose(
    source: Signal,
    *,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    bearing: str | None = None,
    orders: str | Mapping[str, float] | FaultOrders | None = None,
    unit: str | None = None,
    out: File | None = None,
) -> Measurement:
    """Name the fault in one recording from its speed and its bearing, or say why not.

    Args:
        source: A file, a `Recording`, or samples along one axis.
        fs: Sample rate in Hz, where the source does not state it.
        channel: Which signal of a file to use: a name, or a position counted from 0.
        rpm: The shaft's nominal speed, which may be a few percent off.
        bearing: A type such as `"6205"`, or a geometry: `"elements=9,diameter=7.94,pitch=39.04"`.
        orders: In place of a bearing: `"outer=3.58,inner=5.42,ball=4.71"`.
        unit: Of the samples, such as `"g"`. With one, RMS levels are given too.
        out: A folder for a page that shows the evidence.

    >>> from jaxbearing.data.simulated import simulated
    >>> recording = simulated([1800]).recordings[-1]
    >>> recording.mode, diagnose(recording.samples, fs=12_000, rpm=1780, bearing="6205").verdict
    ('ball', 'ball')
    """
    return diagnose_many(
        [source],
        fs=fs,
        channel=channel,
        rpm=rpm,
        bearing=bearing,
        orders=orders,
        unit=unit,
        out=out,
    )[0]


def diagnose_many(
    sources: Iterable[Signal], *, out: File | None = None, **options: Any
) -> list[Measurement]:
    """`diagnose` each source. One that cannot be used is marked `failed`, and the rest are done."""
    if isinstance(sources, str | os.PathLike):
        raise InputError(f"{sources} is one file. Put it in a list, or call diagnose.")
    analyst, sources = Analyst(**options), list(sources)
    if out is None:
        return analyst.measure_all(sources)
    from jaxbearing.report import diagnosis, folder

    folder.check_folder(out, diagnosis.FILES)
    found = analyst.measure_all(sources)
    origin = dict(zip(found, sources, strict=True))
    folder.write_folder(out, diagnosis.files(found, lambda each: analyst.open(origin[each])))
    return found


def diagnose_plant(manifest: File, *, out: File | None = None, **options: Any) -> Plant:
    """`diagnose` each row of a manifest, rank the measuring points and follow their trends.

    The columns `machine`, `point` and `time` place a row. The options fill its blank cells.
    """
    analyst, rows = Analyst(**options), read_manifest(manifest)
    with blaming(manifest):
        _check_filled(rows)
        times = _times(rows)
    if out is None:
        return _survey(analyst, rows, times)
    from jaxbearing.report import folder, plant

    folder.check_folder(out, plant.FILES)
    found = _survey(analyst, rows, times)
    origin = dict(zip(found.measurements, rows, strict=True))
    folder.write_folder(out, plant.files(found, lambda each: analyst.open(origin[each])))
    return found


def _survey(analyst: Analyst, rows: Sequence[Row], times: Sequence[Time | None]) -> Plant:
    placed = zip(analyst.measure_all(rows), rows, _points(rows), times, strict=True)
    return Plant(
        [
            replace(each, machine=row.machine, point=point, time=time)
            for each, row, point, time in placed
        ]
    )


def _check_filled(rows: Sequence[Row]) -> None:
    """Blanks, such as merged cells leave, would join the points of different machines."""
    for column in "machine", "time":
        blank = [row for row in rows if getattr(row, column) is None]
        if 0 < len(blank) < len(rows):
            raise InputError(f"{blank[0].file} has no {column}, but others do. Fill it in.")


def _times(rows: Sequence[Row]) -> Sequence[Time | None]:
    if rows[0].time is None:
        return [None] * len(rows)
    return parse_times([str(row.time) for row in rows])


def _points(rows: Sequence[Row]) -> list[str | None]:
    """Each row's point. Channels that a file holds side by side are points of their own."""
    channels = defaultdict(set)
    for row in rows:
        channels[row.machine, row.point, row.path].add(row.channel)
    several = {key[:2] for key, found in channels.items() if len(found) > 1}
    return [
        f"{row.point or 'channel'} {row.channel}"
        if (row.machine, row.point) in several
        else row.point
        for row in rows
    ]
