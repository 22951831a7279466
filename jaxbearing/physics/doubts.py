"""The reasons for which a fault's name, or `none`, would claim too much."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxbearing.physics.evidence import FAINT, MIN_STRENGTH, PARTS, SLIP, Evidence, Rig, weigh
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.rivals import Standing, family
from jaxbearing.physics.spectra import HARMONICS, WHOLE_BAND, measure_spectra

MIN_BANDWIDTH = 2000.0  # Hz. Bearings mostly ring above this, so less cannot rule a fault out.
OBVIOUS = 30.0  # times the floor, which noise does not reach anywhere in the spectra
FASTEST = 1000.0  # Hz. Impacts are sought up to here, however slow the shaft is said to be.


class Doubt(NamedTuple):
    """A sentence, and the row of the spectra that shows what it says."""

    reason: str
    row: int


def against_naming(standing: Standing, every: Lines, lines: Lines, rig: Rig) -> Iterator[Doubt]:
    """Why not to name a leader that is strong enough. `every` still has the shaft's lines."""
    leader = standing.leader
    if standing.rival:
        parts = f"the {PARTS[leader.mode]} and the {PARTS[standing.rival]}"
        yield Doubt(f"The same lines fit {parts}.", leader.row)
    for race in ("inner", "outer") if leader.mode == "ball" else ():
        if weigh(race, every, rig).strength > leader.strength:
            hidden = f"sidebands of the {PARTS[race]}, hidden by the shaft's harmonics"
            yield Doubt(f"The ball's lines could be {hidden}: record for longer.", leader.row)
    # An impact's lines weaken as they rise, so a much deeper one is the true rate of impacts.
    higher = lines.excess[leader.row] * (family(leader, lines, rig) & (lines.hz > 1.5 * leader.hz))
    if higher.max() > max(2 * leader.fundamental, MIN_STRENGTH / 2) ** 2:
        yield _misfit(rig, lines.hz[higher.argmax()], leader.row)
    # A wrong speed can move one fault onto another's order, but then its sidebands are strays.
    bare = not rig.confirmed and leader.mode in ("inner", "ball") and not leader.sidebands
    least = MIN_STRENGTH / 2 if bare else leader.strength
    yield from _stray_rhythm(lines, [leader, *standing.also], rig, least)


def against_none(
    leader: Evidence, every: Lines, lines: Lines, rig: Rig, bandwidth: float
) -> Iterator[Doubt]:
    """Why not to say that no evidence was found, when no fault is strong enough to name."""
    needed = max(MIN_BANDWIDTH, 2 * HARMONICS * max(rig.orders) * rig.shaft_hz)
    if bandwidth < needed:
        reason = f"The signal reaches only {bandwidth:.0f} Hz, and it takes {needed:.0f} Hz"
        yield Doubt(f"{reason} to rule out this bearing's ringing.", WHOLE_BAND)
    for source, hz in rig.steady_sources.items():
        overtones = every.excess[:, every.multiples(hz) & (every.hz > 1.5 * hz)]
        strength = np.sqrt(np.sort(overtones)[:, -HARMONICS:].sum(-1))
        if strength.max() >= MIN_STRENGTH:
            reason = f"Strong impacts keep step with {source}, and could hide a bearing's."
            yield Doubt(reason, int(strength.argmax()))
    faint = [leader] if leader.strength >= FAINT else []
    yield from _stray_rhythm(lines, faint, rig, max(leader.strength, MIN_STRENGTH / 2))
    if faint:
        reason = f"The {PARTS[leader.mode]} has lines of strength {leader.strength:.2f}"
        yield Doubt(f"{reason}, as sound bearings may; naming takes {MIN_STRENGTH}.", leader.row)


def too_fast(
    samples: Float[np.ndarray, " samples"], fs: float, rpm: float, orders: FaultOrders
) -> str | None:
    """Why not to say `none`, if a far too low rpm has put strong impacts beyond the spectra."""
    top_order = HARMONICS * max(orders)
    reach = top_order * rpm / 60
    if reach >= FASTEST:
        return None
    spectra = measure_spectra(samples, fs, FASTEST / top_order, max(orders))
    lines = Lines.find(spectra.modulation, spectra.step, spectra.resolution, rpm / 60)
    rig = Rig(orders, rpm / 60, confirmed=False)
    doubts = _stray_rhythm(lines.without(lines.hz < reach), [], rig, MIN_STRENGTH / 2)
    return next((doubt.reason for doubt in doubts), None)


def _stray_rhythm(lines: Lines, faults: list[Evidence], rig: Rig, least: float) -> Iterator[Doubt]:
    """The strongest line that none of `faults` explains, if its depth is above `least`."""
    unexplained = lines.hz > rig.shaft_hz / 4
    for fault in faults:
        unexplained &= ~family(fault, lines, rig)
    excess = lines.excess * ((lines.peaks > OBVIOUS) & unexplained)
    row, column = np.unravel_index(excess.argmax(), excess.shape)
    if excess[row, column] > least**2:
        yield _misfit(rig, lines.hz[column], int(row))


def _misfit(rig: Rig, hz: float, row: int) -> Doubt:
    rhythm = f"A strong rhythm at {rig.describe(hz)}"
    for mode, order in rig.orders._asdict().items():
        if abs(hz / rig.shaft_hz / order - 1) < SLIP:
            reason = f"{rhythm} is at the {PARTS[mode]}'s order, but lacks the rest of its pattern."
            return Doubt(reason, row)
    return Doubt(f"{rhythm} fits no fault's pattern: check the rpm and the bearing.", row)
