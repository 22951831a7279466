"""From one segment's spectra to one verdict, with its reason in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.doubts import Doubt, against_naming, against_none
from jaxbearing.physics.evidence import MIN_STRENGTH, PARTS, Rig
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.impostors import against_speed
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.rivals import Standing, settle
from jaxbearing.physics.spectra import WHOLE_BAND, Spectra
from jaxbearing.physics.speed import Tachometer

NOTHING = "No fault's lines stand out, which does not prove the bearing healthy."
OUTLINE_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What the physics says about one recording.

    Attributes:
        verdict: `inner`, `outer`, `ball`, `cage`, `unclear`, or `none` for no evidence found.
        rpm: The speed found in the signal if `speed_confirmed`, and otherwise the stated one.
        scores: Each fault's strength: 0 if noise or another fault explains its lines. A fault
            is named from `MIN_STRENGTH`.
        shares: How deeply each fault's lines modulate the unwhitened signal, for trends.
            Empty if the recording could not be analysed.
        also: Further faults with evidence of their own.
        band: The demodulation band, in Hz, that shows the verdict best.
        spectrum: That band's envelope spectrum: a row of orders and a row of depths.
    """

    verdict: str
    reason: str
    rpm: float | None
    speed_confirmed: bool = False
    scores: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PARTS, 0.0))
    shares: dict[str, float] = field(default_factory=dict)
    also: tuple[str, ...] = ()
    band: tuple[float, float] | None = None
    spectrum: Float[np.ndarray, "2 points"] | None = field(default=None, repr=False)

    @property
    def urgency(self) -> tuple[bool, bool, float]:
        """A key that sorts `none` below `unclear` below any fault, and then by strength."""
        return self.verdict in PARTS, self.verdict != "none", max(self.scores.values())


def judge(spectra: Spectra, rpm: float, orders: FaultOrders) -> Diagnosis:
    """Weigh the evidence for each fault, and name one or say why not."""
    tachometer = Tachometer(spectra, rpm / 60, orders)
    speed = tachometer.near(rpm / 60)
    rig = Rig(orders, speed.hz if speed else rpm / 60, confirmed=speed is not None)
    every = Lines.find(spectra.modulation, spectra.step, spectra.resolution, rig.shaft_hz)
    lines = rig.without_steady(every)
    standing = settle(lines, rig)
    leader = standing.leader
    if leader.strength >= MIN_STRENGTH:
        verdict, reason, row = leader.mode, _describe(standing, rig), leader.row
        doubts: Iterator[Doubt] = chain(
            against_naming(standing, every, lines, rig),
            against_speed(leader, every, rig, speed, tachometer),
        )
    else:
        verdict, reason, row = "none", NOTHING, WHOLE_BAND
        doubts = against_none(leader, every, lines, rig, spectra.bandwidth)
    if doubt := next(doubts, None):
        verdict, (reason, row) = "unclear", doubt
    low, high = spectra.bands[row].tolist()
    found = {each.mode: each for each in (leader, *standing.others)}
    return Diagnosis(
        verdict,
        reason,
        rpm=60 * speed.hz if speed else rpm,
        speed_confirmed=rig.confirmed,
        scores={mode: found[mode].strength for mode in PARTS},
        shares={mode: found[mode].share for mode in PARTS},
        also=() if doubt else tuple(each.mode for each in standing.also),
        band=(low, high),
        spectrum=_outline(spectra, row, rig),
    )


def _describe(standing: Standing, rig: Rig) -> str:
    leader = standing.leader
    counts = {"harmonic": leader.harmonics, "sideband": leader.sidebands}
    lines = " and ".join(f"{n} {kind}{'s' * (n > 1)}" for kind, n in counts.items() if n)
    also = "".join(f"; the {PARTS[each.mode]} has evidence of its own" for each in standing.also)
    return (
        f"Impacts at {rig.describe(leader.hz)} match the {PARTS[leader.mode]}, with {lines}{also}."
    )


def _outline(spectra: Spectra, row: int, rig: Rig) -> Float[np.ndarray, "2 points"]:
    """One envelope spectrum, thinned to what a figure can show but with every peak kept."""
    power = spectra.modulation[row]
    stride = -(-power.size // OUTLINE_POINTS)
    starts = np.arange(0, power.size, stride)
    orders = (starts + (stride - 1) / 2) * spectra.step / rig.shaft_hz
    return np.array([orders, np.sqrt(np.maximum.reduceat(power, starts))], np.float32)
