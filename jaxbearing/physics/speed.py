"""The true shaft speed, from its harmonics in the signal and in the envelope."""

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.spectra import WHOLE_BAND, Spectra

MAINS_HZ = (50.0, 60.0)
SEARCH = 0.065  # How far from the stated speed a family of harmonics is believed,
LONE_SEARCH = 0.03  # and how far a single line is.
SHAFT_HARMONICS = 10
VISIBLE, CERTAIN = 8.0, 100.0  # times the floor
COINCIDENCE = 0.002  # The greatest chance that unrelated lines fell on the harmonics.

PerLine = Float[np.ndarray, " lines"]


def refine_speed(spectra: Spectra, stated_hz: float, orders: FaultOrders) -> float | None:
    """The speed near the stated one that explains the most lines, or None if none shows.

    Each line near 1 or 2 times the stated speed proposes a speed, and the lines on its harmonics
    vote, by how unlikely they were to fall there. Lines that a bearing fault could have made have
    no vote, or a fault near a whole order would pull the speed onto itself and then be dismissed.
    """
    hz, heights, density = _visible_lines(spectra, stated_hz)
    proposals = np.concatenate([hz, hz / 2])
    best, most = None, 0.0
    for proposal in proposals[np.abs(proposals / stated_hz - 1) < SEARCH]:
        harmonic = np.rint(hz / proposal).astype(int)
        slack = 0.15 * spectra.resolution * np.maximum(harmonic, 2) + 0.0005 * hz
        voters = (np.abs(hz - harmonic * proposal) < slack) & (harmonic >= 1)
        voters &= ~_near_fault(harmonic, slack / proposal, orders)
        votes = np.zeros(harmonic.max() + 1)
        np.maximum.at(votes, harmonic[voters], -np.log(2 * slack * density)[voters])
        error = abs(proposal / stated_hz - 1)
        lone = error < LONE_SEARCH and (heights[voters & (harmonic == 1)] > CERTAIN).any()
        seconded = votes.sum() - votes.max() > -np.log(COINCIDENCE)
        support = votes.sum() * (1 - error / (2 * SEARCH))
        if support > most and (lone or seconded):
            weights = (np.log(heights) * harmonic)[voters] ** 2
            best, most = float(np.average(hz[voters] / harmonic[voters], weights=weights)), support
    return best


def _near_fault(harmonic: np.ndarray, slack: np.ndarray, orders: FaultOrders) -> np.ndarray:
    faults = np.outer(orders[:3], [1, 2, 3]).ravel()
    distance = np.abs(harmonic[:, None] - faults).min(-1)
    return (distance < np.minimum(0.025 * harmonic, 4 * slack)) & (harmonic > 2)


def _visible_lines(spectra: Spectra, shaft_hz: float) -> tuple[PerLine, PerLine, PerLine]:
    """Each line but the mains': its frequency, its height, and how many per Hz are as high."""
    top = (SHAFT_HARMONICS + 0.5) * shaft_hz
    rows = np.stack([spectra.vibration / spectra.vibration.max(), spectra.modulation[WHOLE_BAND]])
    lines = Lines.find(rows, spectra.step, spectra.resolution, shaft_hz)
    for mains in MAINS_HZ:
        lines = lines.without(lines.multiples(mains))
    row, column = np.nonzero(lines.without(lines.hz > top).peaks[:, 1:-1] > VISIBLE)
    heights = lines.peaks[row, column + 1]
    # A parabola through three bins places a line to a small fraction of one.
    below, summit, above = (np.log(rows[row, column + shift] + 1e-30) for shift in range(3))
    offset = 0.5 * (above - below) / np.maximum(2 * summit - below - above, 1e-9)
    rank = ((row[:, None] == row) & (heights[:, None] <= heights)).sum(-1)
    return (column + 1 + offset) * spectra.step, heights, rank / top
