import numpy as np
import pytest

from jaxbearing.physics.evidence import PARTS
from jaxbearing.physics.levels import measure_levels
from jaxbearing.physics.trend import find_onset
from jaxbearing.physics.verdict import Diagnosis

TIME = np.arange(50_000) / 10_000


def sine(hz):
    return np.sqrt(2) * np.sin(2 * np.pi * hz * TIME)


def test_levels_of_sines():
    levels = measure_levels(1 + sine(3) + sine(80.3) + sine(3000), 10_000, "g")
    velocity = 9806.65 / (2 * np.pi * 80.3)
    assert levels == pytest.approx((9.80665 * np.sqrt(3), velocity), rel=2e-3)
    assert measure_levels(sine(50), 10_000, "mm/s") == pytest.approx((0.1 * np.pi, 1), rel=2e-3)
    assert measure_levels(sine(50), 10_000, "V") is None


def history(*shares):
    """Recordings with significant outer-race lines, which name the fault from 0.7."""
    values = [dict.fromkeys(PARTS, 0.0) | {"outer": share} for share in shares]
    verdicts = ["outer" if share >= 0.7 else "unclear" for share in shares]
    return [Diagnosis(v, "", 1, scores=s, shares=s) for v, s in zip(verdicts, values, strict=True)]


@pytest.mark.parametrize(
    ("shares", "position"),
    [
        ([0.1, 0.1, 0.1, 0.5, 0.1, 0.4, 0.5, 0.4], 5),
        ([0.1, 0.1, 0.1, 0.1, 0.9, 0.9], None),
        ([0.4, 0.4, 0.4, 0.5, 0.5, 0.5], None),
        ([0.9, 0.9, 0.9], 0),
        ([], None),
    ],
)
def test_the_onset_is_where_evidence_first_persists_above_the_points_own_level(shares, position):
    assert find_onset(history(*shares)) == (None if position is None else (position, "outer"))
