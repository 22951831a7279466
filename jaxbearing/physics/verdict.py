"""From one segment's spectra to one verdict, with its reason in a sentence."""

from dataclasses import dataclass, field

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.evidence import Evidence, Rig, family, is_shaft_sideband, weigh
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.spectra import HARMONICS, Spectra
from jaxbearing.physics.speed import MAINS_HZ, refine_speed

MIN_STRENGTH = 0.7  # Sound bearings have real but weaker lines at their fault frequencies.
FAINT = MIN_STRENGTH / 3
SLIP = 0.02  # How far a fault may lie from its order. Twice that if the speed is unconfirmed.
MIN_BANDWIDTH = 2000.0  # Hz. Bearings mostly ring above this, so less cannot rule a fault out.
OBVIOUS = 30.0  # times the floor, which noise does not reach anywhere in the spectra

PARTS = {"inner": "inner race", "outer": "outer race", "ball": "ball", "cage": "cage"}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What the physics says about one recording.

    Attributes:
        verdict: `inner`, `outer`, `ball`, `cage`, `unclear`, or `none` for no evidence found.
        rpm: The speed found in the signal if `speed_confirmed`, and otherwise the stated one.
        scores: Each fault's strength: 0 if noise or another fault explains its lines. A fault
            is named from `MIN_STRENGTH`.
        shares: How deeply each fault's lines modulate the unwhitened signal, for trends.
        also: Further faults with evidence of their own.
        band: The demodulation band, in Hz, that shows the verdict best.
        spectrum: That band's envelope spectrum: a row of orders and a row of depths.
    """

    verdict: str
    reason: str
    rpm: float
    speed_confirmed: bool = False
    scores: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PARTS, 0.0))
    shares: dict[str, float] | None = None
    also: tuple[str, ...] = ()
    band: tuple[float, float] | None = None
    spectrum: Float[np.ndarray, "2 bins"] | None = field(default=None, repr=False)


def judge(spectra: Spectra, rpm: float, orders: FaultOrders) -> Diagnosis:
    """Weigh the evidence for each fault, and name one or say why not."""
    refined = refine_speed(spectra, rpm / 60, orders)
    rig = Rig(orders, refined or rpm / 60, SLIP if refined else 2 * SLIP)
    every = Lines.find(spectra.modulation, spectra.step, spectra.resolution, rig.shaft_hz)
    lines = every
    for hz in _steady_sources(rig).values():
        lines = lines.without(every.multiples(hz))
    found, rival = _settle([weigh(mode, lines, rig) for mode in PARTS], lines, rig)
    first, *others = found
    also = tuple(each.mode for each in others if each.strength >= MIN_STRENGTH)
    row = first.row if first.strength else 1
    if rival:
        verdict = "unclear"
        reason = f"The same lines fit the {PARTS[first.mode]} and the {PARTS[rival.mode]}."
    elif first.strength >= MIN_STRENGTH:
        verdict, reason = first.mode, _describe(first, also, rig)
    elif doubt := _doubt(first, every, lines, rig, spectra.bandwidth):
        verdict, (reason, row) = "unclear", doubt
    else:
        verdict, reason = "none", "No fault's lines stand out, which does not prove it healthy."
    low, high = spectra.bands[row].tolist()
    by_mode = {each.mode: each for each in found}
    return Diagnosis(
        verdict,
        reason,
        rpm=60 * refined if refined else rpm,
        speed_confirmed=refined is not None,
        scores={mode: by_mode[mode].strength for mode in PARTS},
        shares={mode: by_mode[mode].share for mode in PARTS},
        also=also,
        band=(low, high),
        spectrum=np.array([lines.hz / rig.shaft_hz, np.sqrt(spectra.modulation[row])], np.float32),
    )


def _steady_sources(rig: Rig) -> dict[str, float]:
    """What else modulates a machine's noise. Magnetic forces pulse at twice the mains frequency."""
    return {"the shaft": rig.shaft_hz} | {f"{hz:g} Hz mains": 2 * hz for hz in MAINS_HZ}


def _settle(
    found: list[Evidence], lines: Lines, rig: Rig
) -> tuple[list[Evidence], Evidence | None]:
    """Give each line to one fault.

    Returns the faults, the leader first and the others with what it leaves them, and the rival
    if one explains the leader's lines as well as the leader explains the rival's.
    """
    leader, *others = sorted(found, key=lambda each: -each.strength)
    if not others[0].strength:
        return [leader, *others], None
    rest = lines.without(family(leader, lines, rig))
    left = [weigh(each.mode, rest, rig) if each.strength else each for each in others]
    runner_up = others[0]
    if runner_up.strength >= MIN_STRENGTH and runner_up.mode != "cage":
        kept = weigh(leader.mode, lines.without(family(runner_up, lines, rig)), rig)
        if kept.strength < FAINT <= left[0].strength:
            return [runner_up, kept, *left[1:]], None
        if kept.strength < FAINT:
            return [leader, runner_up, *left[1:]], runner_up
    left = [e._replace(strength=0.0) if is_shaft_sideband(e, lines, rig) else e for e in left]
    return [leader, *left], None


def _describe(evidence: Evidence, also: tuple[str, ...], rig: Rig) -> str:
    lines = f"{evidence.harmonics} harmonic{'s' * (evidence.harmonics != 1)}"
    if evidence.sidebands:
        lines += f" and {evidence.sidebands} sideband{'s' * (evidence.sidebands != 1)}"
    second = "".join(f"; the {PARTS[mode]} has evidence of its own" for mode in also)
    return (
        f"Impacts at {evidence.hz:.1f} Hz ({evidence.hz / rig.shaft_hz:.2f} times shaft speed) "
        f"match the {PARTS[evidence.mode]}, with {lines}{second}."
    )


def _doubt(
    best: Evidence, every: Lines, lines: Lines, rig: Rig, bandwidth: float
) -> tuple[str, int] | None:
    """Why `none` would claim too much, and the row of the spectra that shows it."""
    excess = lines.excess * (lines.peaks > OBVIOUS) * (lines.hz > rig.shaft_hz / 4)
    row, column = np.unravel_index(excess.argmax(), excess.shape)
    stray = np.sqrt(excess[row, column])
    if best.strength >= max(FAINT, stray):
        return (
            f"There are lines at the {PARTS[best.mode]} frequency, but at a strength of "
            f"{best.strength:.2f}, below the {MIN_STRENGTH} that sound bearings can approach."
        ), best.row
    if stray >= MIN_STRENGTH / 2 or best.strength >= FAINT:
        hz = lines.hz[column]
        return (
            f"A strong rhythm at {hz:.1f} Hz ({hz / rig.shaft_hz:.2f} times shaft speed) fits no "
            "fault's pattern of lines: check the rpm and the bearing."
        ), int(row)
    for source, hz in _steady_sources(rig).items():
        overtones = every.multiples(hz) & (every.hz > 1.5 * hz)
        strength = np.sqrt(np.sort(every.excess[:, overtones])[:, -HARMONICS:].sum(-1))
        if strength.max() >= MIN_STRENGTH:
            reason = f"Strong impacts keep step with {source}, and could hide a bearing's."
            return reason, int(strength.argmax())
    needed = max(MIN_BANDWIDTH, 2 * max(rig.orders) * rig.shaft_hz)
    if bandwidth < needed:
        return (
            f"The signal reaches only {bandwidth:.0f} Hz, and it takes {needed:.0f} Hz "
            "to rule out a bearing's ringing."
        ), 1
    return None
