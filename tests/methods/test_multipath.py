from dataclasses import replace
from functools import partial

import jax
import numpy as np
import pytest
from matplotlib import colormaps

import jaxbearing
from jaxbearing.data.windows import Windows
from jaxbearing.methods.multipath import RawImages, ScalogramImages, multipath, settling_adam
from jaxbearing.models.multipath import MultiPath
from jaxbearing.signal.scalogram import scalogram_frequencies

FS = 12_000.0


def windows(samples):
    count = len(samples)
    return Windows(np.float32(samples), np.full(count, np.nan), np.full((count, 4), np.nan), FS)


def test_a_tone_has_the_colour_of_its_share_of_the_rms_and_silence_the_darkest():
    low, high = np.sin(2 * np.pi * scalogram_frequencies(FS)[[25, 50], None] * np.arange(1024) / FS)
    features = ScalogramImages()
    alone, shared, silent = np.asarray(features(windows([7 * high, high + low, 0 * high])))
    for image, amplitude in (alone, np.sqrt(2)), (shared, 1.0), (silent, 0.0):
        colour = colormaps["viridis"](np.sqrt(amplitude / features.brightest))[:3]
        np.testing.assert_allclose(image[50, 32], colour, atol=0.02)


def test_denoising_darkens_the_rows_that_hold_only_noise():
    tone = np.sin(2 * np.pi * 300 * np.arange(1024) / FS)
    noisy = windows(tone + np.random.default_rng(0).normal(0, 0.3, (3, 1024)))
    cleaned, kept = (np.asarray(ScalogramImages(each)(noisy)) for each in (True, False))
    assert cleaned[:, 50:, :, 1].mean() < 0.6 * kept[:, 50:, :, 1].mean()


@pytest.mark.parametrize(
    ("length", "shape"),
    [(16, (32, 32)), (1000, (32, 32)), (1024, (32, 32)), (2048, (32, 64)), (4096, (64, 64))],
)
def test_a_raw_image_holds_every_sample_in_order(length, shape):
    samples = np.random.default_rng(0).normal(3, 5, length)
    (image,) = np.asarray(RawImages()(windows([samples])))
    assert image.shape == (*shape, 1)
    expected = (samples - samples.mean()) / samples.std()
    np.testing.assert_allclose(image.ravel()[:length], expected, atol=1e-5)
    assert not image.ravel()[length:].any()


@pytest.mark.parametrize(("steps", "half_life"), [(10, 150), (400, 400)])
def test_the_rate_warms_up_then_halves_down_to_a_tenth(steps, half_life):
    """Under a constant gradient, Adam's step is its rate."""
    optimizer = settling_adam(0.5, steps, epochs=200)

    def step(state, _):
        return optimizer.update(-1.0, state)[::-1]

    rates = np.asarray(jax.lax.scan(step, optimizer.init(0.0), length=2000)[1])
    at = [0, 15, 30, 30 + half_life, 1999]
    np.testing.assert_allclose(rates[at], [0, 0.25, 0.5, 0.25, 0.05], rtol=1e-3)


def test_the_loss_is_least_short_of_certainty():
    loss, label = multipath().learner.loss, np.array([0])
    sure, calm = np.log([[1 - 1e-6, 1e-6]]), np.log([[0.975, 0.025]])
    assert loss(calm, label) < loss(sure, label)
    np.testing.assert_allclose(jax.grad(lambda x: loss(x, label).sum())(calm), 0, atol=1e-6)


def test_it_learns_where_each_class_resonates(ringing):
    method = multipath()
    small = replace(method.learner, module=partial(MultiPath, kernel_sizes=(2,)), epochs=6)
    recordings = [ringing(*label, samples=40_000) for label in ringing.classes]
    options = {"protocol": "blocked", "splits": 1}
    (result,) = jaxbearing.benchmark(recordings, method=replace(method, learner=small), **options)
    assert result.mean > 0.95
    assert result.windows["train"] == 4 * (4 * 19 - 3)
    assert np.isfinite(result.curves["class"]["validation_loss"][0, :3]).all()
