"""One line of a manifest: a file and what is known about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from jaxbearing.data.blame import blaming
from jaxbearing.data.conditions import Condition
from jaxbearing.data.labels import as_label
from jaxbearing.data.rates import Rate
from jaxbearing.data.reading import Contents, checksum_of, read_contents
from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError
from jaxbearing.physics.geometry import FaultOrders, fault_orders
from jaxbearing.physics.levels import settle_unit
from jaxbearing.progress import task


@dataclass(frozen=True)
class Row:
    """One line of a manifest. A blank cell, or a column that is absent, is None.

    Attributes:
        file: As the manifest spells it.
        path: Where that file is.
        place: The manifest and the line, as messages name them.
        bearing: A bearing's type. A name that is no known type serves as `bearing_id`.
        start, stop: The stretch to use, in samples from 0, without `stop` itself.
        time: When it was recorded, as the manifest spells it.
    """

    file: str
    path: Path
    place: str
    mode: str | None = None
    severity: float | None = None
    bearing_id: str | None = None
    bearing: str | None = None
    orders: FaultOrders | None = None
    condition: Condition | None = None
    fs: float | None = None
    rpm: float | None = None
    channel: str | None = None
    start: int | None = None
    stop: int | None = None
    split: Literal["train", "test"] | None = None
    machine: str | None = None
    point: str | None = None
    time: str | None = None
    unit: str | None = None

    def read(
        self,
        *,
        fs: float | None = None,
        channel: str | int | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
        reader: Callable[[Path], Contents] = read_contents,
    ) -> Recording:
        """The row's recording. The arguments, which are those of `read`, fill its blank cells."""
        with blaming(self.place):
            if self.fs and fs is not None and not Rate(self.fs).agrees(fs):
                raise InputError(f"its fs of {self.fs:g} conflicts with --fs {fs:g}. Drop one.")
            recording = reader(self.path).recording(
                fs=self.fs or fs,
                channel=self.channel or channel,
                rpm=self.rpm or rpm,
                orders=self.orders or self._orders_of_type or orders,
                start=self.start,
                stop=self.stop,
            )
            with blaming(self.file):
                unit = settle_unit(recording.unit, self.unit)
        specimen = self.bearing_id or (None if self._orders_of_type else self.bearing)
        return replace(
            recording,
            unit=unit,
            mode=self.mode,
            severity=self.severity,
            condition=recording.condition if self.condition is None else self.condition,
            bearing_id=specimen and as_label(specimen),
            point=self.point,
            split=self.split,
        )

    @cached_property
    def _orders_of_type(self) -> FaultOrders | None:
        try:
            return fault_orders(self.bearing)
        except InputError:
            return None


def read_rows(rows: Sequence[Row], **options: Any) -> list[Recording]:
    """The recording of every row. Rows that follow each other through a file read it once."""
    reader, checksum = lru_cache(maxsize=2)(read_contents), cache(checksum_of)
    recordings = []
    with task("Reading", len(rows)) as advance:
        for row in rows:
            recording = row.read(**options, reader=reader)
            recordings.append(replace(recording, checksum=checksum(row.path)))
            advance(1)
    _check_overlaps(rows, recordings)
    return recordings


def _check_overlaps(rows: Sequence[Row], recordings: Sequence[Recording]) -> None:
    """Shared samples could land on both sides of a split. Exact repeats are dropped later."""
    places = {
        ((r.checksum, r.channel), row.start or 0, (row.start or 0) + len(r.samples)): row.place
        for row, r in zip(rows, recordings, strict=True)
    }
    for earlier, later in pairwise(sorted(places)):
        if earlier[0] == later[0] and later[1] < earlier[2]:
            raise InputError(
                f"{places[later]}: its samples overlap those of {places[earlier]}. "
                "Correct start and stop."
            )
