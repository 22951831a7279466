"""A wrong speed can put one fault exactly on another's order.

On a 6205, the outer race at the true speed strikes as often as the inner race at two thirds of
it. The rate of impacts cannot tell them apart, but the shaft's harmonics and the sidebands can.
"""

from collections.abc import Iterator

import numpy as np

from jaxbearing.physics.doubts import Doubt
from jaxbearing.physics.evidence import MIN_STRENGTH, PARTS, Evidence, Rig, weigh
from jaxbearing.physics.lines import Lines
from jaxbearing.physics.speed import SEARCH, Speed, Tachometer

DEEPEST = 3  # lines, each of which may be the true rate of impacts
SIDEBAND_VOTES = 3.0  # A sideband speaks for a speed about as a harmonic of the shaft does.
# The least and the most that each race shows. The ball is no suspect: its pattern fits too much.
SIDEBANDS = {"inner": (2, 4), "outer": (0, 0)}


def against_speed(
    leader: Evidence, every: Lines, rig: Rig, speed: Speed | None, tachometer: Tachometer
) -> Iterator[Doubt]:
    """Why not to name the leader, if a race at another speed has more votes."""
    to_beat = _votes(speed, leader.sidebands)
    for mode, shaft_hz in _suspects(leader, every, rig):
        other_speed = tachometer.near(shaft_hz)
        if other_speed is None or abs(other_speed.hz / rig.shaft_hz - 1) < SEARCH:
            continue
        least, most = SIDEBANDS[mode]
        if _votes(other_speed, most) <= to_beat:
            continue
        other_rig = Rig(rig.orders, other_speed.hz, confirmed=True)
        other = weigh(mode, other_rig.without_steady(every), other_rig)
        plain = other.strength >= MIN_STRENGTH and other.sidebands >= least
        if plain and _votes(other_speed, other.sidebands) > to_beat:
            better = f"The signal fits the {PARTS[mode]} at {60 * other_speed.hz:.0f} rpm better"
            reason = f"{better} than the {PARTS[leader.mode]} at this speed: check the rpm."
            yield Doubt(reason, leader.row)


def _suspects(leader: Evidence, every: Lines, rig: Rig) -> list[tuple[str, float]]:
    """Each other race, with the speeds at which it would make one of the deepest lines."""
    excess = every.excess[leader.row]
    deepest = np.argsort(-excess)[:DEEPEST]
    rates = every.hz[deepest[excess[deepest] > 0]]
    modes = [mode for mode in SIDEBANDS if mode != leader.mode]
    return [(mode, hz / getattr(rig.orders, mode)) for hz in rates for mode in modes]


def _votes(speed: Speed | None, sidebands: int) -> float:
    return (speed.votes if speed else 0.0) + SIDEBAND_VOTES * sidebands
