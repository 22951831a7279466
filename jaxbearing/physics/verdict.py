"""From one segment's spectra to one verdict, with its reason in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.evidence import FAINT, MIN_STRENGTH, Evidence, Rig, weigh
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.rivals import family, settle
from jaxbearing.physics.spectra import HARMONICS, WHOLE_BAND, Spectra
from jaxbearing.physics.speed import MAINS_HZ, refine_speed

MIN_BANDWIDTH = 2000.0  # Hz. Bearings mostly ring above this, so less cannot rule a fault out.
OBVIOUS = 30.0  # times the floor, which noise does not reach anywhere in the spectra
OUTLINE_POINTS = 2000

PARTS = {"inner": "inner race", "outer": "outer race", "ball": "ball", "cage": "cage"}
NOTHING = "No fault's lines stand out, which does not prove the bearing healthy."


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
    refined = refine_speed(spectra, rpm / 60, orders)
    rig = Rig(orders, refined or rpm / 60, confirmed=refined is not None)
    every = Lines.find(spectra.modulation, spectra.step, spectra.resolution, rig.shaft_hz)
    lines = every
    for hz in _steady_sources(rig).values():
        lines = lines.without(every.multiples(hz))
    found, rival = settle(lines, rig)
    leader, *others = found
    also = [each for each in others if each.strength >= MIN_STRENGTH and not rival]
    if doubt := next(_doubts(leader, rival, also, every, lines, rig, spectra.bandwidth), None):
        verdict, (reason, row) = "unclear", doubt
    elif leader.strength >= MIN_STRENGTH:
        verdict, reason, row = leader.mode, _describe(leader, also, rig), leader.row
    else:
        verdict, reason, row = "none", NOTHING, WHOLE_BAND
    low, high = spectra.bands[row].tolist()
    by_mode = {each.mode: each for each in found}
    return Diagnosis(
        verdict,
        reason,
        rpm=60 * refined if refined else rpm,
        speed_confirmed=rig.confirmed,
        scores={mode: by_mode[mode].strength for mode in PARTS},
        shares={mode: by_mode[mode].share for mode in PARTS},
        also=tuple(each.mode for each in also if not doubt),
        band=(low, high),
        spectrum=_outline(spectra, row, rig),
    )


def _outline(spectra: Spectra, row: int, rig: Rig) -> Float[np.ndarray, "2 points"]:
    """One envelope spectrum, thinned to what a figure can show but with every peak kept."""
    power = spectra.modulation[row]
    stride = -(-power.size // OUTLINE_POINTS)
    starts = np.arange(0, power.size, stride)
    orders = (starts + (stride - 1) / 2) * spectra.step / rig.shaft_hz
    return np.array([orders, np.sqrt(np.maximum.reduceat(power, starts))], np.float32)


def _steady_sources(rig: Rig) -> dict[str, float]:
    """What else modulates a machine's noise. Magnetic forces pulse at twice the mains frequency."""
    return {"the shaft": rig.shaft_hz} | {f"{hz:g} Hz mains": 2 * hz for hz in MAINS_HZ}


def _describe(evidence: Evidence, also: list[Evidence], rig: Rig) -> str:
    lines = f"{evidence.harmonics} harmonic{'s' * (evidence.harmonics != 1)}"
    if evidence.sidebands:
        lines += f" and {evidence.sidebands} sideband{'s' * (evidence.sidebands != 1)}"
    second = "".join(f"; the {PARTS[each.mode]} has evidence of its own" for each in also)
    return (
        f"Impacts at {_frequency(evidence.hz, rig)} "
        f"match the {PARTS[evidence.mode]}, with {lines}{second}."
    )


def _doubts(
    leader: Evidence,
    rival: str | None,
    also: list[Evidence],
    every: Lines,
    lines: Lines,
    rig: Rig,
    bandwidth: float,
) -> Iterator[tuple[str, int]]:
    """Why a fault's name, or `none`, would claim too much, and the row that shows it."""
    part = PARTS[leader.mode]
    if rival:
        yield f"The same lines fit the {part} and the {PARTS[rival]}.", leader.row
    if leader.mode == "ball" and leader.strength >= MIN_STRENGTH:
        for race in "inner", "outer":
            if weigh(race, every, rig).strength > leader.strength:
                hidden = f"sidebands of the {PARTS[race]}, hidden by the shaft's harmonics"
                yield f"The ball's lines could be {hidden}: record for longer.", leader.row
    depth, hz, row = _strongest_stray(lines, [leader, *also] if leader.strength else [], rig)
    # A wrong speed can move one fault onto another's order, but then the sidebands are strays.
    bare = not rig.confirmed and leader.mode in ("inner", "ball") and not leader.sidebands
    if depth > max(0 if bare else leader.strength, MIN_STRENGTH / 2):
        rhythm = f"A strong rhythm at {_frequency(hz, rig)}"
        yield f"{rhythm} fits no fault's pattern of lines: check the rpm and the bearing.", row
    if leader.strength >= MIN_STRENGTH:
        return
    if leader.strength >= FAINT:
        reason = f"The {part} has lines of strength {leader.strength:.2f}, as sound bearings may"
        yield f"{reason}; a fault is named from {MIN_STRENGTH}.", leader.row
    for source, hz in _steady_sources(rig).items():
        overtones = every.excess[:, every.multiples(hz) & (every.hz > 1.5 * hz)]
        strength = np.sqrt(np.sort(overtones)[:, -HARMONICS:].sum(-1))
        if strength.max() >= MIN_STRENGTH:
            reason = f"Strong impacts keep step with {source}, and could hide a bearing's."
            yield reason, int(strength.argmax())
    needed = max(MIN_BANDWIDTH, 2 * HARMONICS * max(rig.orders) * rig.shaft_hz)
    if bandwidth < needed:
        reason = f"The signal reaches only {bandwidth:.0f} Hz, and it takes {needed:.0f} Hz"
        yield f"{reason} to rule out this bearing's ringing.", WHOLE_BAND


def _strongest_stray(lines: Lines, faults: list[Evidence], rig: Rig) -> tuple[float, float, int]:
    """The depth, frequency and row of the strongest line that nothing explains."""
    unexplained = lines.hz > rig.shaft_hz / 4
    for fault in faults:
        unexplained &= ~family(fault, lines, rig)
    excess = lines.excess * ((lines.peaks > OBVIOUS) & unexplained)
    row, column = np.unravel_index(excess.argmax(), excess.shape)
    return float(np.sqrt(excess[row, column])), lines.hz[column], int(row)


def _frequency(hz: float, rig: Rig) -> str:
    return f"{hz:.1f} Hz ({hz / rig.shaft_hz:.2f} times shaft speed)"
