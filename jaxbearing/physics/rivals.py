"""Giving each line to one fault, where the patterns of several overlap."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from jaxbearing.physics.evidence import FAINT, MIN_STRENGTH, Evidence, Rig, cage_hz, weigh
from jaxbearing.physics.lines import Lines

SIDEBANDS = 6  # on each side of a harmonic, that a strong fault is taken to explain


class Standing(NamedTuple):
    """The strongest fault, and the others with the lines that it leaves them.

    Attributes:
        rival: A fault that fits the leader's lines just as well, and so keeps them too.
    """

    leader: Evidence
    others: list[Evidence]
    rival: str | None

    @property
    def also(self) -> list[Evidence]:
        """The others that are strong enough to name."""
        return [each for each in self.others if each.strength >= MIN_STRENGTH]


def settle(lines: Lines, rig: Rig) -> Standing:
    """Weigh every fault, and let no line count for two."""
    found = {mode: weigh(mode, lines, rig) for mode in rig.orders._fields}
    leader, runner_up, *_ = sorted(found.values(), key=lambda each: -each.strength)
    rival = None
    if leader.mode == "ball" and found["cage"].strength >= MIN_STRENGTH:
        leader = found["cage"]  # The ball had only borrowed its lines.
    elif runner_up.strength >= MIN_STRENGTH and "cage" not in (leader.mode, runner_up.mode):
        winner = _duel(leader, runner_up, lines, rig)
        leader, rival = winner or leader, None if winner else runner_up.mode
    rest = lines.without(family(leader, lines, rig))
    others = [
        each if each.mode == rival else _remainder(each, lines, rest, rig)
        for each in found.values()
        if each is not leader
    ]
    return Standing(leader, others, rival)


def family(evidence: Evidence, lines: Lines, rig: Rig) -> Bool[np.ndarray, " bins"]:
    """Every frequency at which this fault could put a line."""
    harmonics = evidence.hz * np.arange(lines.hz[-1] / evidence.hz + 1)
    cage = float(cage_hz(evidence.mode, np.array(evidence.hz), rig))
    spacings = {
        "inner": [rig.shaft_hz],
        "outer": [rig.shaft_hz, cage],
        "ball": [cage],
        "cage": [0.0],
    }
    offsets = np.outer(np.arange(-SIDEBANDS, SIDEBANDS + 1), spacings[evidence.mode])
    return lines.around(np.add.outer(harmonics, offsets).ravel())


def _duel(first: Evidence, second: Evidence, lines: Lines, rig: Rig) -> Evidence | None:
    """The one that has lines which the other cannot explain, or failing that the right sidebands.

    On many bearings a ball's order lies within slip of a race's, and only sidebands differ.
    """
    pairs = (first, second), (second, first)
    for one, other in pairs:
        if weigh(one.mode, lines.without(family(other, lines, rig)), rig).strength >= FAINT:
            return one
    for one, other in pairs:
        if one.sidebands > other.sidebands + 1 or (one.mode == "outer" and not other.sidebands):
            return one
    return None


def _remainder(evidence: Evidence, lines: Lines, rest: Lines, rig: Rig) -> Evidence:
    """What is left of a fault once the leader's lines are gone.

    The two race orders add up to a whole number, so a far sideband of the inner race falls on the
    outer. It is known by its neighbours at the shaft's spacing.
    """
    if not evidence.strength:
        return evidence
    left = weigh(evidence.mode, rest, rig)
    below, own, above = lines.power_near(left.hz + rig.shaft_hz * np.arange(-1, 2))[left.row]
    is_sideband = left.mode != "inner" and min(below, above) > own / 4
    return evidence._replace(strength=0.0) if is_sideband else left
