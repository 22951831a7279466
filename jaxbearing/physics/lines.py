"""The lines in a spectrum, and how unlikely it is that noise made each one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from jaxtyping import Bool, Float, Int
from numpy.typing import ArrayLike

FLOOR_CELLS = 48  # The floor is a median over one order, or this many resolution cells if more.
DRIFT = 0.0015  # How far the frequency of a shaft or of the mains strays within a segment.
COUNTED = 5.0  # times the floor. Lower peaks add nothing to a depth.
HUMP_LIMIT = 6.0  # times the floor. No narrow line can make a hump on its own.

Grid = Float[np.ndarray, "rows bins"]
PerRow = Float[np.ndarray, "rows lines"]


@dataclass(frozen=True, eq=False)
class Lines:
    """Rows of a power spectrum, of which some frequencies may be set aside as explained.

    Attributes:
        ratio: The spectrum over its local noise floor.
        peaks: `ratio` at the top of each line, and 0 elsewhere, so that skirts count for nothing.
        cells: How many resolution cells each value of the floor was estimated from.
        explained: Frequencies at which a peak is no evidence.
    """

    floor: Grid
    ratio: Grid
    peaks: Grid
    step: float
    resolution: float
    cells: float
    explained: Bool[np.ndarray, " bins"]

    @classmethod
    def find(cls, power: Grid, step: float, resolution: float, shaft_hz: float) -> Self:
        """The lines in spectra taken with a Hann window."""
        cells = max(shaft_hz / resolution, FLOOR_CELLS)
        floor = _median_floor(power, round(cells * resolution / step), int(resolution / step))
        ratio = power / floor
        summit = power == _running_max(power, int(1.5 * resolution / step))
        nothing = np.zeros(power.shape[-1], bool)
        return cls(floor, ratio, ratio * summit, step, resolution, cells, nothing)

    @property
    def hz(self) -> Float[np.ndarray, " bins"]:
        return np.arange(self.explained.size) * self.step

    def multiples(self, hz: float) -> Bool[np.ndarray, " bins"]:
        """Where the peaks of the harmonics of a steady frequency may fall."""
        distance = np.abs(self.hz - hz * np.rint(self.hz / hz))
        return distance <= 0.3 * self.resolution + DRIFT * self.hz + self.step / 2

    def around(self, hz: Float[np.ndarray, " lines"]) -> Bool[np.ndarray, " bins"]:
        """Where the peaks of lines predicted to be at `hz` may fall."""
        hz, reach = np.sort(np.abs(hz)), 0.75 * self.resolution + DRIFT * self.hz
        return np.searchsorted(hz, self.hz + reach) > np.searchsorted(hz, self.hz - reach)

    def without(self, explained: Bool[np.ndarray, " bins"]) -> Self:
        """The same lines, with more of them set aside."""
        return replace(self, peaks=self.peaks * ~explained, explained=self.explained | explained)

    def peak_near(self, hz: ArrayLike) -> Float[np.ndarray, "rows ..."]:
        """In every row, the height over the floor of the peak at each frequency."""
        return self._widened[:, self._column(hz)]

    def power_near(self, hz: ArrayLike) -> Float[np.ndarray, "rows ..."]:
        """In every row, the power of the line at each frequency, if it counts."""
        peak = self.peak_near(hz)
        return peak * (peak > COUNTED) * self.floor[:, self._column(hz)]

    def line_surprise(self, hz: PerRow) -> PerRow:
        """Minus the log of the chance that noise made the peak at each frequency."""
        peak = np.take_along_axis(self._widened, self._column(hz), -1)
        # The floor is only an estimate, and a peak is the best of about e tries.
        return (self.cells / 2 * np.log1p(peak / (self.cells / 2)) - 1).clip(0)

    def hump_surprise(self, hz: PerRow, reach: PerRow) -> PerRow:
        """The same for a rise of everything within `reach` Hz, by Chernoff's bound."""
        width = (self._column(hz + reach) - self._column(hz - reach)).clip(1)
        mean = np.maximum(self._between(self._running_ratio, hz, reach) / width, 1)
        return reach / self.resolution * (mean - 1 - np.log(mean))

    def power(self, hz: PerRow, reach: PerRow) -> PerRow:
        """The power above the floor in the lines within `reach` Hz of each frequency."""
        return self._between(self._running_excess, hz, reach).clip(0)

    @cached_property
    def excess(self) -> Grid:
        """The power above the floor at the top of each line that counts."""
        return (self.peaks - 1) * self.floor * (self.peaks > COUNTED)

    @cached_property
    def _widened(self) -> Grid:
        widened = _running_max(self.peaks, max(1, int(0.6 * self.resolution / self.step)))
        widened[:, -1] = 0  # Frequencies beyond the spectrum land here.
        return widened

    @cached_property
    def _running_excess(self) -> Grid:
        return np.cumsum(self.excess, -1)

    @cached_property
    def _running_ratio(self) -> Grid:
        skirts = _running_max(self.explained, int(1.2 * self.resolution / self.step))
        return np.cumsum(np.where(skirts, 1, np.minimum(self.ratio, HUMP_LIMIT)), -1)

    def _between(self, running: Grid, hz: PerRow, reach: PerRow) -> PerRow:
        upper, lower = self._column(hz + reach), self._column(hz - reach)
        return np.take_along_axis(running, upper, -1) - np.take_along_axis(running, lower, -1)

    def _column(self, hz: ArrayLike) -> Int[np.ndarray, "..."]:
        return np.rint(np.divide(hz, self.step)).astype(int).clip(0, self.explained.size - 1)


def _median_floor(power: Grid, width: int, stride: int) -> Grid:
    """The mean power of the noise, which is its median over ln 2, joined by straight lines."""
    rows, bins = power.shape
    width = min(width, bins)
    blocks = power[:, : bins // width * width].reshape(rows, -1, width)[..., ::stride]
    medians = np.sort(blocks)[..., blocks.shape[-1] // 2] / np.float32(np.log(2))
    medians += 1e-12 * power.max() + np.finfo(power.dtype).tiny
    place = np.interp(
        np.arange(bins), width * (np.arange(bins // width) + 0.5), range(bins // width)
    )
    left, weight = place.astype(int), (place % 1).astype(power.dtype)
    slopes = np.diff(medians, append=medians[:, -1:])
    return medians.take(left, -1) + weight * slopes.take(left, -1)


def _running_max(values: np.ndarray, reach: int) -> np.ndarray:
    greatest = values.copy()
    for shift in range(1, reach + 1):
        np.maximum(greatest[..., shift:], values[..., :-shift], out=greatest[..., shift:])
        np.maximum(greatest[..., :-shift], values[..., shift:], out=greatest[..., :-shift])
    return greatest
