import jax
import numpy as np
import pytest
from scipy.signal.windows import tukey

from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.views import FADE, LAGS, LAGS_PER_OCTAVE, Views, change_speed, look_at


@jax.jit
def views(x):
    return look_at(unit_variance(x))


def knocks(period, length=1024):
    """Impacts that ring one resonance."""
    time = np.arange(40)
    ring = np.exp(-time / 5) * np.sin(1.5 * time)
    return np.convolve(np.arange(length) % period == 30, ring)[None, :length]


def first_peak(autocorrelation, length, beyond):
    lags = length * 2 ** (np.arange(-LAGS, 0) / LAGS_PER_OCTAVE)
    return lags[np.where(lags > beyond, autocorrelation[0], 0).argmax()]


def test_lines_are_the_oversampled_amplitude_spectrum():
    x = np.random.default_rng(0).standard_normal((1, 1024))
    tapered = (x - x.mean()) / x.std() * tukey(2049, 2 * FADE)[1::2]
    expected = abs(np.fft.rfft(tapered, 2048))[:, 1:] / 32
    np.testing.assert_allclose(views(x).lines, expected, atol=1e-4)


def test_levels_of_white_noise_are_the_mean_log_of_an_exponential():
    x = np.random.default_rng(0).standard_normal((64, 1024))
    expected = np.log(1 - 1.25 * FADE) - np.euler_gamma
    assert views(x).levels.mean() == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(("length", "period"), [(1024, 100), (12_000, 900)])
def test_both_autocorrelations_peak_at_the_period(length, period):
    seen = views(knocks(period, length))
    for view in seen.rhythm, seen.impacts:
        assert first_peak(view, length, beyond=period / 2) == pytest.approx(period, rel=0.05)


def test_changing_the_speed_matches_a_machine_that_runs_faster():
    slow, fast = views(knocks(104)), views(knocks(100))
    changed = jax.jit(change_speed)(slow, np.full((1, 1), 1.04))

    def likeness(a, b):
        return np.corrcoef(a[0], b[0])[0, 1]

    assert likeness(changed.lines, fast.lines) > 0.9 > 0.6 > likeness(slow.lines, fast.lines)
    old, new, true = (each.rhythm[:, LAGS // 2 :] for each in (slow, changed, fast))
    assert likeness(new, true) > 0.95 > likeness(old, true)
    np.testing.assert_array_equal(changed.levels, slow.levels)


def test_a_change_of_speed_leaves_a_resonance_where_it_is():
    slow = views(knocks(104))
    changed = jax.jit(change_speed)(slow, np.full((1, 1), 1.1))
    before, after = (np.average(range(1024), weights=v.lines[0] ** 2) for v in (slow, changed))
    assert after == pytest.approx(before, rel=0.02)


def test_silence_gives_finite_views():
    assert all(np.isfinite(view).all() for view in views(np.zeros((1, 1024))))


@pytest.mark.parametrize("length", [16, 17, 1000, 1025, 4096, 50_001])
def test_every_length_gives_views_that_split_again(length):
    def both(x):
        return look_at(x), Views.split(jax.numpy.hstack(look_at(x)))

    whole, split = jax.eval_shape(both, np.zeros((2, length), np.float32))
    assert [view.shape for view in whole] == [view.shape for view in split]
