import numpy as np
import pytest
from scipy import special, stats

from jaxbearing.signal.statistics import STATISTICS, time_statistics


def named(x):
    return dict(zip(STATISTICS, time_statistics(x).tolist(), strict=True))


def test_a_sine_has_its_closed_forms_whatever_its_offset():
    mean_root = special.beta(0.75, 0.5) / np.pi
    expected = {
        "rms": 3 / np.sqrt(2),
        "peak": 3,
        "skewness": 0,
        "kurtosis": 1.5,
        "crest factor": np.sqrt(2),
        "shape factor": np.pi / np.sqrt(8),
        "impulse factor": np.pi / 2,
        "clearance factor": mean_root**-2,
    }
    x = 7 + 3 * np.sin(2 * np.pi * np.arange(4096) / 4096)
    assert named(x) == pytest.approx(expected, abs=1e-3)


def test_moments_match_scipy():
    x = np.random.default_rng(0).exponential(size=4096)
    assert named(x)["skewness"] == pytest.approx(stats.skew(x), rel=1e-4)
    assert named(x)["kurtosis"] == pytest.approx(stats.kurtosis(x, fisher=False), rel=1e-4)


def test_a_constant_window_gives_zeros():
    assert set(named(np.full(4096, 0.1)).values()) == {0}
