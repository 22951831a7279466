"""How strongly the envelope spectra show one fault's harmonics and sidebands."""

from statistics import median
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from scipy.special import gammainccinv

from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.spectra import HARMONICS
from jaxbearing.physics.speed import MAINS_HZ

PARTS = {"inner": "inner race", "outer": "outer race", "ball": "ball", "cage": "cage"}

FALSE_ALARM = 1e-3  # The chance that noise alone passes for the lines of some fault.
MIN_STRENGTH = 0.7  # Sound bearings have real but weaker lines at their fault frequencies.
FAINT = MIN_STRENGTH / 3
SLIP = 0.02  # How far a fault may lie from its order. Twice that if the speed is unconfirmed.
SMEAR = 0.015  # of a fault's frequency: how far uneven slip spreads each of its lines
BURST_WIDTHS = (1, 3)  # times SMEAR: the humps that a ball's long and short bursts make
SLOWEST_FAMILY = 13  # Impacts up to this many times slower are checked as the true source.

# Which lines of its pattern measure a fault's strength. A damaged ball strikes irregularly, but
# only while the cage carries it through the load zone. So the first cage harmonics count for the
# ball, and only the high ones, which take a sharp impact, for the cage.
STRIKES = {
    "inner": range(HARMONICS),
    "outer": range(HARMONICS),
    "ball": [*range(HARMONICS), -2, -1],
    "cage": range(HARMONICS, 2 * HARMONICS),
}


class Rig(NamedTuple):
    """Where to look: the speed is `confirmed` if the signal shows it."""

    orders: FaultOrders
    shaft_hz: float
    confirmed: bool

    @property
    def steady_sources(self) -> dict[str, float]:
        """What else modulates the noise, in Hz. Magnetic forces pulse at twice the mains' rate."""
        return {"the shaft": self.shaft_hz} | {f"{hz:g} Hz mains": 2 * hz for hz in MAINS_HZ}

    def without_steady(self, lines: Lines) -> Lines:
        """The lines that are no harmonics of the steady sources."""
        return lines.without(
            np.any([lines.multiples(hz) for hz in self.steady_sources.values()], 0)
        )

    def describe(self, hz: float) -> str:
        """A frequency, also as an order."""
        return f"{hz:.1f} Hz ({hz / self.shaft_hz:.2f} times shaft speed)"


class Evidence(NamedTuple):
    """One fault's best set of lines.

    Attributes:
        strength: Root sum of squares of its harmonics' depths, or 0 if noise could explain them.
        share: The same in the unwhitened signal, significant or not: the figure to trend.
        fundamental: The depth of its first harmonic alone.
        hz: The frequency at which it strikes.
        row: The band, as a row of the spectra, in which it is strongest.
        harmonics: How many of its harmonics stand out there.
        sidebands: How many of its sidebands do.
    """

    mode: str
    strength: float
    share: float
    fundamental: float
    hz: float
    row: int
    harmonics: int
    sidebands: int


def weigh(mode: str, lines: Lines, rig: Rig) -> Evidence:
    """Slide the fault's pattern of lines over its tolerance in each band, and keep the best."""
    nominal = getattr(rig.orders, mode) * rig.shaft_hz
    tolerance = SLIP if rig.confirmed else 2 * SLIP
    top_harmonic = _harmonics(mode)[-1]
    count = int(2 * top_harmonic * tolerance * nominal / lines.resolution) + 1
    candidates = nominal * (1 + np.linspace(-tolerance, tolerance, 2 * count + 1))
    patterns = _pattern(mode, candidates, rig)
    fit = np.log1p(lines.peak_near(patterns))
    best = patterns[(fit.sum(-1) + fit[..., 0]).argmax(-1)]

    reach = np.maximum(SMEAR * np.minimum(best, nominal), lines.resolution)
    surprise = lines.line_surprise(best)
    if mode == "ball":  # It strikes in bursts, as it rolls its defect in and out of the track.
        humps = [lines.hump_surprise(best, width * reach) for width in BURST_WIDTHS]
        surprise = np.max([surprise, *humps], 0)
    power = lines.power(best, reach)
    depth = np.sqrt(power[:, STRIKES[mode]].sum(-1))
    if mode == "cage":  # An impact's harmonics are about equal, bar one that the shaft hides.
        depth *= np.sort(power)[:, 1] > power.mean(-1) / 4
    strength = depth * _significant(surprise, trials=len(rig.orders) * len(best) * count)
    row = int(strength.argmax())
    hz = float(best[row, 0])
    seen = surprise[row] > -np.log(FALSE_ALARM)
    borrowed = strength[row] > 0 and _belongs_to_slower_impacts(mode, lines, row, hz)
    return Evidence(
        mode,
        strength=0.0 if borrowed else float(strength[row]),
        share=float(depth[0]),
        fundamental=float(np.sqrt(power[row, 0])),
        hz=hz,
        row=row,
        harmonics=int(seen[:top_harmonic].sum()),
        sidebands=int(seen[top_harmonic:].sum()),
    )


def _harmonics(mode: str) -> np.ndarray:
    return np.arange(1, (2 if mode == "cage" else 1) * HARMONICS + 1)


def cage_hz(mode: str, hz: np.ndarray, rig: Rig) -> np.ndarray:
    """The cage's speed, with the slip that puts this fault at `hz`."""
    return hz * rig.orders.cage / getattr(rig.orders, mode)


def _pattern(mode: str, hz: Float[np.ndarray, " n"], rig: Rig) -> Float[np.ndarray, "n lines"]:
    """Harmonics, then sidebands: a defect that moves passes in and out of the load zone."""
    harmonics = hz[:, None] * _harmonics(mode)
    if mode in ("outer", "cage"):
        return harmonics
    first = harmonics[:, :2]
    if mode == "inner":
        return np.hstack([harmonics, first - rig.shaft_hz, first + rig.shaft_hz])
    cage = cage_hz(mode, first, rig)
    return np.hstack([harmonics, first - cage[:, :1], first + cage[:, :1], cage])


def _significant(
    surprise: Float[np.ndarray, "rows lines"], trials: int
) -> Bool[np.ndarray, " rows"]:
    """Fisher's test on all the lines, allowing for the search.

    One line makes no pattern: at least two must show by themselves, the fundamental among them.
    """
    count = surprise.shape[-1]
    return (
        (surprise.sum(-1) > gammainccinv(count, FALSE_ALARM / trials))
        & (np.sort(surprise)[:, -2] > np.log((count - 1) / FALSE_ALARM))
        & (surprise[:, 0] > -np.log(FALSE_ALARM))
    )


def _belongs_to_slower_impacts(mode: str, lines: Lines, row: int, hz: float) -> bool:
    """Whether the lines are only every k-th harmonic of something else.

    A ball that strikes one race harder than the other has lines at half its order by right.
    """

    def typical(at: np.ndarray) -> float:
        return median(lines.power_near(at)[row].tolist())

    own = typical(hz * np.array([1, 2]))
    for k in range(3 if mode == "ball" else 2, SLOWEST_FAMILY + 1):
        between = np.delete(np.arange(1, 2 * k), k - 1)
        if typical(hz * between / k) > own / 2:
            return True
    return False
