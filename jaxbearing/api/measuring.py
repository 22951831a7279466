"""From what a user points at to a diagnosed recording, with one bad file stopping no other."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from jaxbearing.data.blame import blaming
from jaxbearing.data.given import Signal, as_recording
from jaxbearing.data.reading import Contents, read_contents
from jaxbearing.data.recording import Recording
from jaxbearing.data.rows import Row
from jaxbearing.errors import InputError
from jaxbearing.evaluation.plant import Measurement
from jaxbearing.physics.diagnosis import diagnose_samples
from jaxbearing.physics.geometry import FaultOrders, fault_orders
from jaxbearing.physics.levels import UNITS, known_unit, measure_levels, settle_unit
from jaxbearing.progress import task

File = str | Path


@dataclass(frozen=True)
class Analyst:
    """Opens and diagnoses sources, with the options of `jaxbearing.diagnose`."""

    fs: float | None = None
    channel: str | int | None = None
    rpm: float | None = None
    bearing: str | None = None
    orders: str | Mapping[str, float] | FaultOrders | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        fault_orders(self.bearing, self.orders)
        if self.unit is not None and not known_unit(self.unit):
            raise InputError(f"The unit {self.unit!r} is not known. Use: {', '.join(UNITS)}.")

    def measure_all(self, sources: Sequence[Signal | Row]) -> list[Measurement]:
        """One measurement for each source. It is an error only if none can be used."""
        found = []
        with task("Diagnosing", len(sources)) as advance:
            for source in sources:
                found.append(self._measure(source))
                advance(1)
        if all(each.failed for each in found):
            rest = f" None of the other {len(found) - 1} could be used." if len(found) > 1 else ""
            raise InputError(found[0].reason + rest if found else "Name at least one recording.")
        return found

    def open(self, source: Signal | Row) -> Recording:
        """The source's samples, with all that it takes to diagnose them."""
        known: dict[str, Any] = {"fs": self.fs, "channel": self.channel, "rpm": self.rpm}
        known["orders"] = fault_orders(self.bearing, self.orders)
        if isinstance(source, Row):
            recording = source.read(**known, reader=self._reader)
            _check_type(source, recording)
            place, unit = f"{source.place}: {source.file}", None if source.unit else self.unit
        else:
            recording, place, unit = as_recording(source, **known), _name(source), self.unit
        with blaming(place):
            _check_rig(recording)
            return replace(recording, unit=settle_unit(recording.unit, unit))

    @cached_property
    def _reader(self) -> Callable[..., Contents]:
        """Rows that follow each other through the channels of a file read it once."""
        return lru_cache(maxsize=1)(read_contents)

    def _measure(self, source: Signal | Row) -> Measurement:
        file = _name(source)
        try:
            recording = self.open(source)
        except InputError as error:
            return Measurement("unclear", str(error), None, file=file, failed=True)
        assert recording.rpm and recording.orders
        found = diagnose_samples(recording.samples, recording.fs, recording.rpm, recording.orders)
        levels = measure_levels(recording.samples, recording.fs, recording.unit)
        return Measurement(**vars(found), file=file, orders=recording.orders, levels=levels)


def _name(source: Signal | Row) -> str:
    if isinstance(source, Row):
        return source.file
    if isinstance(source, Recording):
        return source.source
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "array"


def _check_rig(recording: Recording) -> None:
    """Ask for all that is missing at once."""
    needs = {
        "the shaft speed with --rpm": recording.rpm,
        "the bearing with --bearing or --orders": recording.orders,
    }
    if missing := [need for need, value in needs.items() if value is None]:
        raise InputError(f"its fault frequencies are not known. Give {', and '.join(missing)}.")


def _check_type(row: Row, recording: Recording) -> None:
    """A cell that looks like an unknown type must not borrow the orders of another bearing."""
    if (
        row.bearing
        and not row.orders
        and (re.search(r"\d{3}", row.bearing) or not recording.orders)
    ):
        with blaming(row.place):
            fault_orders(row.bearing)
