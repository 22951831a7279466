"""Tables of diagnoses. They load no plotting library, so the terminal can use them too."""

from collections.abc import Sequence

from jaxbearing.evaluation.plant import Measurement, Plant, Point, plain_time
from jaxbearing.physics.evidence import MIN_STRENGTH, PARTS
from jaxbearing.report.table import Cell, Table

KEY = (
    f"A fault is named from a strength of {MIN_STRENGTH}. "
    '"none" means that no evidence was found, not that the bearing is healthy.'
)
LEVELS = ("acceleration RMS (m/s²)", "velocity RMS (mm/s)")


def verdict_table(found: Sequence[Measurement]) -> Table:
    """One row a recording, short enough to read."""
    rows = [[m.file, m.verdict, _round(m.rpm, 0), _strength(m), m.reason] for m in found]
    return Table("Verdicts", ["file", "verdict", "rpm", "strength", "reason"], rows, KEY)


def recording_table(found: Sequence[Measurement]) -> Table:
    """One row a recording, with every figure."""
    places = (
        ["machine", "point", "time"] if any(m.point or m.machine or m.time for m in found) else []
    )
    header = ["file", *places, "verdict", "rpm", *PARTS, *LEVELS, "reason"]
    rows: list[list[Cell]] = [
        [
            m.file,
            *([m.machine, m.point, plain_time(m.time)] if places else []),
            m.verdict,
            _round(m.rpm, 1),
            *(round(score, 3) if m.shares else None for score in m.scores.values()),
            *(m.levels or (None, None)),
            m.reason,
        ]
        for m in found
    ]
    return Table("Recordings", header, rows, KEY)


def ranking_table(plant: Plant, *, full: bool = False) -> Table:
    """One row a measuring point, most urgent first. A `full` one is too wide for a page."""
    places = ["machine", "point"] if full else ["point"]
    header = ["rank", *places, "verdict", "strength", "as of", "evidence", "since"]
    rows = []
    for rank, point in enumerate(plant.points, 1):
        latest, since = point.latest, point.since
        apart = [latest.machine, latest.point if latest.machine else point.name]
        row: list[Cell] = [rank, *(apart if full else [point.name])]
        row += [latest.verdict, _strength(latest), when(latest)]
        row += [point.onset and point.onset.mode, when(since) if since else None]
        if full:
            row += [len(point.measurements), *(latest.levels or (None, None))]
            row.append(" ".join(filter(None, [latest.reason, silence(point)])))
        rows.append(row)
    more = ["recordings", *LEVELS, "reason"] if full else []
    caption = f'{KEY} "since" is when the evidence first persisted.'
    return Table("Measuring points", header + more, rows, caption)


def silence(point: Point) -> str | None:
    """A sentence on the recordings that are newer than the one a point is ranked by."""
    newest = point.measurements[-1]
    if newest is point.latest:
        return None
    return f"The newest recording ({when(newest)}) could not be analysed. {newest.reason}"


def when(measurement: Measurement) -> str | float:
    """Its time, or its file where the manifest gives no times."""
    time = plain_time(measurement.time)
    return measurement.file if time is None else time


def _strength(measurement: Measurement) -> Cell:
    return f"{max(measurement.scores.values()):.2f}" if measurement.shares else None


def _round(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
