"""What every per-window transform promises, and the chunking that they share."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbearing.errors import InputError
from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.denoising import denoise
from jaxbearing.signal.energy import energy_matrix
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.scalogram import scalogram
from jaxbearing.signal.statistics import time_statistics

# Each transform, and the power of the gain by which its result scales.
TRANSFORMS = {
    "energy_matrix": (partial(energy_matrix, wavelet="db4", level=4), 0),
    "denoise": (denoise, 1),
    "scalogram": (partial(scalogram, fs=1000), 1),
    "time_statistics": (time_statistics, np.array([1, 1, 0, 0, 0, 0, 0, 0])),
    "unit_variance": (unit_variance, 0),
}
each_transform = pytest.mark.parametrize(
    ("transform", "power"), TRANSFORMS.values(), ids=TRANSFORMS
)
X = np.random.default_rng(0).normal(size=256).cumsum().astype("float32")


@each_transform
def test_amplitude_only_scales_the_result(transform, power):
    gains = [1, 1e-30, 1e30, 1e36]
    results = np.asarray(transform(np.outer(gains, X)), float)
    for gain, result in zip(gains, results, strict=True):
        np.testing.assert_allclose(result / gain**power, results[0], atol=1e-3, equal_nan=False)


@each_transform
def test_gradients_are_right_and_survive_silence(transform, power):
    def score(x):
        return jnp.sin(transform(x) + 1).sum()

    direction = np.random.default_rng(1).normal(size=256)
    x = np.stack([X, X + 1e-7 * direction, X - 1e-7 * direction, 0 * X, 0 * X + 3])
    with jax.enable_x64():
        values, gradients = jax.device_get(jax.jit(jax.vmap(jax.value_and_grad(score)))(x))
    assert np.isfinite(values).all() and np.isfinite(gradients).all()
    assert gradients[0] @ direction == pytest.approx((values[1] - values[2]) / 2e-7, rel=1e-3)


@each_transform
def test_products_ask_for_full_precision_on_accelerators(transform, power):
    program = jax.export.export(jax.jit(transform), platforms=["cuda", "tpu"])(X).mlir_module()
    assert program.count("stablehlo.dot_general") == program.count("precision = [HIGHEST, HIGHEST]")


def ends(x):
    return jnp.stack([x[:, 0], x[:, -1]], 1)


@pytest.mark.parametrize("batch", [(), (0,), (2, 35), (601,)])
def test_every_window_keeps_its_place(batch):
    x = np.random.default_rng(0).normal(size=(*batch, 1024)).astype("float32")
    plain = partial(map_windows, ends)
    for result in (
        plain(x),
        plain(jax.device_put(x)),
        jax.jit(plain)(x),
        jax.jit(lambda: plain(x))(),
    ):
        assert isinstance(result, jax.Array)
        np.testing.assert_array_equal(result, x[..., [0, -1]])


def test_float64_reaches_every_thread():
    x = np.random.default_rng(0).normal(size=(600, 1024))
    with jax.enable_x64():
        np.testing.assert_array_equal(map_windows(ends, x), x[:, [0, -1]])


@pytest.mark.parametrize("x", [np.int16([-32768, 32767]), np.uint8([255, 1]), [2**40, -1]])
def test_integers_do_not_overflow(x):
    np.testing.assert_allclose(map_windows(jnp.square, x), np.square(np.array(x, float)), 1e-6)


def test_new_numbers_of_windows_reuse_a_few_programs():
    traced = []

    def transform(x):
        traced.append(x.shape)
        return x[:, 0]

    for count in range(1, 700, 7):
        map_windows(transform, np.zeros((count, 1024), "float32"))
    assert len(traced) <= 5


@pytest.mark.parametrize("x", [1.0, np.ones((3, 0)), np.ones(4, complex), ["a"], None])
def test_what_is_not_samples_is_refused(x):
    with pytest.raises(InputError, match="real samples"):
        map_windows(ends, x)
