"""One channel's samples, with its sample rate and what is known about it."""

from dataclasses import dataclass, field
from math import log2
from typing import Literal

import numpy as np

from jaxbearing.physics.geometry import FaultOrders

HEALTHY = "healthy"
DEFAULT_SECONDS = 0.085  # of a window


@dataclass(frozen=True, eq=False)
class Recording:
    """One channel's samples, with its sample rate and what is known about it.

    Attributes:
        samples: Finite values along one axis, in the type they were stored in.
        fs: Sample rate in Hz.
        source: The file, as messages and results name it.
        checksum: In a data set, the SHA-256 of the file, which identifies it in the results.
        recorded_fs: The rate it was recorded at, where that is not `fs`.
        mode: Where the fault is.
        severity: The fault's size, in the user's unit.
        condition: The operating point.
        bearing_id: The physical specimen.
        point: Where on the machine the sensor sat.
        split: The side it belongs to in a fixed division into training and test.
    """

    samples: np.ndarray = field(repr=False)
    fs: float
    source: str = "array"
    channel: str | None = None
    unit: str | None = None
    checksum: str | None = None
    recorded_fs: float | None = None
    rpm: float | None = None
    orders: FaultOrders | None = None
    mode: str | None = None
    severity: float | None = None
    condition: float | str | None = None
    bearing_id: str | None = None
    point: str | None = None
    split: Literal["train", "test"] | None = None


def window_length(fs: float, seconds: float = DEFAULT_SECONDS) -> int:
    """The power of two nearest to a duration.

    >>> window_length(12_000), window_length(51_200)
    (1024, 4096)
    """
    below = 2 ** int(log2(max(fs * seconds, 1)))
    return below if fs * seconds < 1.5 * below else 2 * below
