"""What each of CWRU's 161 files holds, and how to recognise one under any name.

The files store no sample rate and no label. An original is known by its checksum. A copy that was
saved again is known by the name of its drive-end variable together with that array's first values.
Labels, sizes and checksums are those published by the bearing-datasets package.
"""

import csv
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib import resources
from typing import NamedTuple

import numpy as np

from jaxbearing.data.channels import Channel
from jaxbearing.data.rates import Rate
from jaxbearing.physics.geometry import fault_orders

DRIVE_END, FAN_END = "drive end", "fan end"
SENSORS = {DRIVE_END: "DE", FAN_END: "FE", "base": "BA"}
_BEARINGS = {DRIVE_END: "6205", FAN_END: "6203"}
_LEFTOVERS = {99: 98}  # The original 99.mat also holds the arrays of 98.mat.


class Entry(NamedTuple):
    """One file.

    Attributes:
        variable: How the names of its arrays begin, which is not always by its own number.
        end: Where the faulty bearing is, `drive end` or `fan end`.
        severity: The fault's diameter in inches.
        position: Where an outer-race fault lies: `6:00`, in the load zone, `3:00` or `12:00`.
        load: In hp.
        grade: Smith and Randall's (2015) verdict on whether envelope analysis can diagnose the
            drive-end signal: `clear`, `partial` or `none`.
        size: Of the original, in bytes.
    """

    number: int
    variable: str
    fs: float
    end: str | None
    mode: str
    severity: float | None
    position: str | None
    load: float
    rpm: float
    grade: str | None
    size: int
    sha256: str
    fingerprint: str | None

    @property
    def file(self) -> str:
        """The name that CWRU serves it under."""
        return f"{self.number}.mat"

    def channel(self, point: str = DRIVE_END) -> str:
        """The variable that holds the signal of the sensor at `point`."""
        return f"{self.variable}_{SENSORS[point]}_time"


@cache
def entries() -> tuple[Entry, ...]:
    """The whole catalogue."""
    kinds = dict.fromkeys(["fs", "severity", "load", "rpm"], float) | {"number": int, "size": int}
    table = resources.files(__package__).joinpath("catalogue.csv").read_text("utf-8")
    return tuple(
        Entry._make(kinds.get(column, str)(cell) if cell else None for column, cell in row.items())
        for row in csv.DictReader(table.splitlines())
    )


def fingerprint(samples: np.ndarray) -> str:
    """A digest of the first values, which survives cropping and saving in single precision."""
    return hashlib.sha256(samples[:4096].astype("<f4").tobytes()).hexdigest()[:16]


def drive_ends(channels: Sequence[Channel]) -> dict[str, np.ndarray]:
    """The arrays that are named as CWRU names its drive-end signals."""
    return {c.name: c.samples for c in channels if c.name.endswith("_DE_time")}


def recognise(channels: Sequence[Channel], checksum: str | None) -> list[Entry]:
    """The entries whose signals are among a file's channels. Usually none or one."""
    arrays = drive_ends(channels)
    if not arrays:
        return []
    found = [entry for entry in entries() if entry.sha256 == checksum] or [
        entry
        for entry in entries()
        if entry.channel() in arrays and entry.fingerprint == fingerprint(arrays[entry.channel()])
    ]
    leftovers = {_LEFTOVERS.get(entry.number) for entry in found}
    return [entry for entry in found if entry.number not in leftovers]


def annotate(channels: Sequence[Channel], checksum: str | None) -> Sequence[Channel]:
    """Give a CWRU file's own channels what the catalogue knows. Other files are left alone."""
    by_name = {channel.name: channel for channel in channels}
    known = [
        _annotated(by_name[entry.channel(point)], entry, point)
        for entry in recognise(channels, checksum)
        for point in SENSORS
        if entry.channel(point) in by_name
    ]
    return known or channels


def _annotated(channel: Channel, entry: Entry, point: str) -> Channel:
    return replace(
        channel,
        rate=channel.rate or Rate(entry.fs),
        rpm=entry.rpm,
        orders=fault_orders(_BEARINGS.get(point)),
        condition=entry.load,
        default=point == DRIVE_END,
    )
