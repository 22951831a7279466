"""When the evidence at one measuring point left its own early level, and stayed away."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxbearing.physics.evidence import FAINT, PARTS
from jaxbearing.physics.verdict import Diagnosis

PERSISTENCE = 3  # recordings in a row
EARLY = (3, 10)  # The first third of the recordings is the baseline, within these counts.


class Onset(NamedTuple):
    """The position of the first recording from which a fault's evidence persisted."""

    position: int
    mode: str


def limits(history: Sequence[Diagnosis]) -> dict[str, float]:
    """For each fault, the share above which it has left the level of the early recordings."""
    early = history[: np.clip(len(history) // 3, *EARLY)]
    found = {}
    for mode in PARTS:
        shares = np.array([each.shares[mode] for each in early])
        usual = np.median(shares)
        deviation = 1.48 * np.median(np.abs(shares - usual))  # the standard one, robustly
        found[mode] = float(max(usual + 3 * deviation, 1.5 * usual, FAINT))
    return found


def find_onset(history: Sequence[Diagnosis]) -> Onset | None:
    """The first run of recordings in which one fault is named, or is evident above its limit.

    A point is compared with itself, so this can come well before the first verdict.
    """
    if len(history) < PERSISTENCE:
        return None
    limit = limits(history)

    def raised(each: Diagnosis, mode: str) -> bool:
        return each.verdict == mode or (each.scores[mode] > 0 and each.shares[mode] > limit[mode])

    for position in range(len(history) - PERSISTENCE + 1):
        run = history[position : position + PERSISTENCE]
        for mode in sorted(PARTS, key=lambda mode: -run[-1].scores[mode]):
            if all(raised(each, mode) for each in run):
                return Onset(position, mode)
    return None
