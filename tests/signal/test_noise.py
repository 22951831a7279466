import jax
import numpy as np

from jaxbearing.signal.noise import add_noise, unit_variance

KEY = jax.random.key(0)
X = np.array([[1e-3], [1.0], [1e25]]) * np.sqrt(2) * np.sin(np.arange(20_000))


def decibels(x):
    return 10 * np.log10(np.mean(np.asarray(x, float) ** 2, -1))


def test_noise_follows_the_power_and_the_ratio_of_each_window():
    snr_db = np.array([-8.0, 0.0, 12.0])
    noise = np.asarray(add_noise(KEY, X, snr_db)) - X
    np.testing.assert_allclose(decibels(X) - decibels(noise), snr_db, atol=0.15)


def test_a_reference_fixes_the_power_of_the_noise():
    noise = np.asarray(add_noise(KEY, X[:2], 10, reference=100)) - X[:2]
    np.testing.assert_allclose(decibels(noise), 10, atol=0.15)
    assert abs(np.corrcoef(noise)[0, 1]) < 0.03


def test_an_infinite_ratio_adds_nothing():
    np.testing.assert_array_equal(add_noise(KEY, X, np.full(3, np.inf)), X.astype("float32"))


def test_unit_variance_is_the_z_score_and_zero_for_a_constant():
    x = np.stack([3 * X[1] + 5, np.full(20_000, 0.1)])
    expected = [(x[0] - x[0].mean()) / x[0].std(), 0 * x[1]]
    np.testing.assert_allclose(unit_variance(x), expected, atol=1e-5)
