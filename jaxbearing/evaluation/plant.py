"""Diagnosed recordings, and the measuring points of a plant ranked by them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from unicodedata import normalize

from jaxbearing.data.times import Time
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.levels import Levels
from jaxbearing.physics.trend import Onset, find_onset
from jaxbearing.physics.verdict import Diagnosis


@dataclass(frozen=True, eq=False, kw_only=True)
class Measurement(Diagnosis):
    """A diagnosis, with the recording that it is about.

    Attributes:
        failed: The file could not be used. The verdict is `unclear`, and the reason says why.
    """

    file: str
    orders: FaultOrders | None = None
    levels: Levels | None = None
    machine: str | None = None
    point: str | None = None
    time: Time | None = None
    failed: bool = False

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints for it."""
        acceleration, velocity = self.levels or (None, None)
        return {
            "file": self.file,
            "verdict": self.verdict,
            "rpm": self.rpm,
            "scores": self.scores,
            "reason": self.reason,
            "also": list(self.also),
            "speed_confirmed": self.speed_confirmed,
            "band_hz": self.band and list(self.band),
            "acceleration_rms_m_s2": acceleration,
            "velocity_rms_mm_s": velocity,
            "error": self.reason if self.failed else None,
        }


@dataclass(frozen=True, eq=False)
class Point:
    """One measuring point's recordings, oldest first."""

    measurements: Sequence[Measurement]

    @property
    def name(self) -> str:
        first = self.measurements[0]
        unnamed = first.file if len(self.measurements) == 1 else "all recordings"
        return ", ".join(filter(None, [first.machine, first.point])) or unnamed

    @cached_property
    def history(self) -> list[Measurement]:
        """The recordings that could be analysed."""
        return [each for each in self.measurements if each.shares]

    @property
    def latest(self) -> Measurement:
        """The newest that could be analysed, so that a dead sensor cannot hide a fault."""
        return (self.history or self.measurements)[-1]

    @cached_property
    def onset(self) -> Onset | None:
        """Where in `history` the evidence first persisted."""
        return find_onset(self.history)

    @property
    def since(self) -> Measurement | None:
        """The recording at the onset."""
        return None if self.onset is None else self.history[self.onset.position]


@dataclass(frozen=True, eq=False)
class Plant:
    """Every recording of a manifest, in its order."""

    measurements: Sequence[Measurement]

    @cached_property
    def points(self) -> list[Point]:
        """The measuring points, from the strongest latest evidence to the weakest."""
        groups = defaultdict(list)
        for each in self.measurements:
            place = _plain(each.machine), _plain(each.point)
            groups[place if any(place) or each.time is not None else id(each)].append(each)
        points = [Point(_in_time(group)) for group in groups.values()]
        return sorted(points, key=lambda point: point.latest.urgency, reverse=True)

    def to_json(self) -> list[dict[str, Any]]:
        """Each recording, with its point's rank and onset."""
        ranked = {
            each: {"rank": rank, "onset": plain_time(point.since.time) if point.since else None}
            for rank, point in enumerate(self.points, 1)
            for each in point.measurements
        }
        return [
            each.to_json()
            | {"machine": each.machine, "point": each.point, "time": plain_time(each.time)}
            | ranked[each]
            for each in self.measurements
        ]


def _in_time(group: list[Measurement]) -> list[Measurement]:
    """Of recordings with one time the most urgent comes last, so that no other can hide it."""
    if group[0].time is None:
        return group
    return sorted(group, key=lambda each: (each.time, each.urgency))


def _plain(name: str | None) -> str:
    """A name without the differences that come from typing it twice."""
    return "".join(normalize("NFKC", name or "").casefold().split()).rstrip(".")


def plain_time(time: Time | None) -> str | float | None:
    """A time as JSON and tables hold it."""
    return time if time is None or isinstance(time, float) else str(time)
