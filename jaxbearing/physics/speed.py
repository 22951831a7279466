"""The true shaft speed, from its harmonics in the signal or else in the envelope."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.spectra import WHOLE_BAND, Spectra

MAINS_HZ = (50.0, 60.0)
SEARCH = 0.065  # How far from the stated speed a family of harmonics is believed,
LONE_SEARCH = 0.03  # and how far a single line is.
SHAFT_HARMONICS = 10
VISIBLE, CERTAIN = 8.0, 50.0  # times the floor
COINCIDENCE = 0.002  # The greatest chance that unrelated lines fell on the harmonics.

PerLine = Float[np.ndarray, " lines"]


class Speed(NamedTuple):
    """A shaft speed that the signal shows, and the votes of its harmonics."""

    hz: float
    votes: float


class Tachometer:
    """Finds the shaft's harmonics. The envelope is asked second, as a fault's sidebands fill it."""

    def __init__(self, spectra: Spectra, stated_hz: float, orders: FaultOrders) -> None:
        powers = spectra.vibration, spectra.modulation[WHOLE_BAND]
        self._lines = [_visible_lines(power, spectra, stated_hz) for power in powers]
        self._resolution, self._orders = spectra.resolution, orders

    def near(self, shaft_hz: float) -> Speed | None:
        """The best speed within `SEARCH` of this one, or None if the signal shows none."""
        for hz, heights in self._lines:
            low = hz <= (SHAFT_HARMONICS + 0.5) * shaft_hz
            if speed := _elect(hz[low], heights[low], self._resolution, shaft_hz, self._orders):
                return speed
        return None


def _elect(
    hz: PerLine, heights: PerLine, resolution: float, stated_hz: float, orders: FaultOrders
) -> Speed | None:
    """Each line near 1 or 2 times the stated speed proposes a speed, and its harmonics vote.

    A vote counts by how unlikely so high a line was to fall there. Lines that a bearing fault
    could have made have none, or a fault near a whole order would pull the speed onto itself and
    then be dismissed.
    """
    density = (heights[:, None] <= heights).sum(-1) / (SHAFT_HARMONICS * stated_hz)
    proposals = np.concatenate([hz, hz / 2])
    best, most = None, 0.0
    for proposal in proposals[np.abs(proposals / stated_hz - 1) < SEARCH]:
        harmonic = np.rint(hz / proposal)
        slack = 0.15 * resolution * np.maximum(harmonic, 2) + 0.0005 * hz
        voters = (np.abs(hz - harmonic * proposal) < slack) & (harmonic >= 1)
        voters &= ~_near_fault(harmonic, slack / proposal, orders)
        votes = -np.log(2 * slack * density)[voters]
        error = abs(proposal / stated_hz - 1)
        lone = error < LONE_SEARCH and (heights[voters & (harmonic == 1)] > CERTAIN).any()
        seconded = votes.sum() - votes.max() > -np.log(COINCIDENCE)
        support = votes.sum() * (1 - error / (2 * SEARCH))
        if support > most and (lone or seconded):
            weights = (np.log(heights) * harmonic)[voters] ** 2
            mean = np.average(hz[voters] / harmonic[voters], weights=weights)
            best, most = Speed(float(mean), float(votes.sum())), support
    return best


def _near_fault(harmonic: PerLine, slack: PerLine, orders: FaultOrders) -> np.ndarray:
    faults = np.outer([orders.inner, orders.outer, orders.ball], [1, 2, 3]).ravel()
    distance = np.abs(harmonic[:, None] - faults[None, :]).min(-1)
    return (distance < np.minimum(0.025 * harmonic, 4 * slack)) & (harmonic > 2)


def _visible_lines(
    power: Float[np.ndarray, " bins"], spectra: Spectra, shaft_hz: float
) -> tuple[PerLine, PerLine]:
    """The frequency, and the height over the floor, of each line but the mains'."""
    lines = Lines.find(power[None], spectra.step, spectra.resolution, shaft_hz)
    for mains in MAINS_HZ:
        lines = lines.without(lines.multiples(mains))
    column = np.flatnonzero(lines.peaks[0, 1:-1] > VISIBLE) + 1
    # A parabola through three bins places a line to a small fraction of one.
    below, summit, above = (np.log(power[column + shift] + 1e-30) for shift in (-1, 0, 1))
    offset = 0.5 * (above - below) / np.maximum(2 * summit - below - above, 1e-9)
    return (column + offset) * spectra.step, lines.peaks[0, column]
