"""Diagnosis of a whole plant, from a manifest that says where and when each file was recorded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jaxbearing.api.measuring import Analyst, File
from jaxbearing.data.blame import blaming
from jaxbearing.data.manifest import read_manifest
from jaxbearing.data.rows import Row
from jaxbearing.data.times import Time, parse_times
from jaxbearing.errors import InputError
from jaxbearing.evaluation.plant import Plant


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
