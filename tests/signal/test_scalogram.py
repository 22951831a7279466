import jax
import numpy as np
import pytest
from matplotlib import colormaps

from jaxbearing.errors import InputError
from jaxbearing.signal.colour import to_rgb
from jaxbearing.signal.scalogram import scalogram, scalogram_frequencies

FS = 12_000
TIME = np.arange(1024)
F = scalogram_frequencies(FS)[:, None] / FS
SIGMA = 6 / (2 * np.pi * F)
CENTRES = 16 * np.arange(64) + 7.5
INSIDE = np.minimum(CENTRES, 1023 - CENTRES) > 4 * SIGMA + 8  # clear of the window's ends


def image(x):
    return np.asarray(scalogram(x, FS))


def gaussian(z):
    return np.exp(-(z**2) / 2)


def sampled(magnitude):
    """The root mean square at 4 instants a column in the top octave, 2 in the next, else 1."""
    four, two, one = (
        np.sqrt((magnitude(np.arange(hop / 2, 1024, hop) - 0.5).reshape(64, 64, -1) ** 2).mean(-1))
        for hop in (4, 8, 16)
    )
    return np.select([F[-1:] / 2 < F, F[-1:] / 4 < F], [four, two], one)


def columns(magnitude):
    """The root mean square over each 64th of the samples, however many there are."""
    return np.sqrt(np.repeat(magnitude**2, 64, -1).reshape(64, 64, -1).mean(-1))


@pytest.mark.parametrize("hz", [130, 700, 1171, 2500, 3333])
def test_a_tone_is_a_gaussian_across_the_rows(hz):
    expected = 2 * gaussian(6 * (hz / FS / F - 1)) * np.ones(64)
    found = image(2 * np.cos(2 * np.pi * hz / FS * TIME + 1))
    np.testing.assert_allclose(found[INSIDE], expected[INSIDE], atol=2e-3)


def test_an_impulse_is_a_gaussian_across_the_columns():
    expected = sampled(lambda t: 2 / np.sqrt(2 * np.pi) / SIGMA * gaussian((t - 500) / SIGMA))
    error = abs(image(1.0 * (TIME == 500)) - expected) / expected.max(1, keepdims=True)
    assert error.max() < 1e-3


def test_a_chirp_follows_its_closed_form():
    rate, start = 2 * np.pi * 0.2 / 1024, 2 * np.pi * 0.02
    spread = 1 + (rate * SIGMA**2) ** 2
    width = np.sqrt(spread) / SIGMA
    expected = sampled(
        lambda t: gaussian((start + rate * t - 2 * np.pi * F) / width) / spread**0.25
    )
    found = image(np.cos(start * TIME + rate * TIME**2 / 2))
    np.testing.assert_allclose(found[INSIDE], expected[INSIDE], atol=1e-3)


def test_an_impact_counts_alike_wherever_it_falls():
    totals = np.sqrt((image(np.eye(1024)[500:516]) ** 2).sum(-1))
    expected = np.sqrt(2 / (np.sqrt(np.pi) * SIGMA[:, 0]) / 16)
    np.testing.assert_allclose(totals / expected, 1, atol=0.03)


def test_the_ends_do_not_wrap_around():
    assert image(1.0 * (TIME == 0))[:, 48:].max() == 0
    assert image(1.0 * (TIME == 1023))[:, :16].max() == 0


def test_an_offset_is_ignored():
    x = np.random.default_rng(0).normal(size=1024)
    np.testing.assert_allclose(image(x + 100), image(x), atol=1e-4)


@pytest.mark.parametrize("n", [1, 50, 1024, 5001])
def test_any_length_agrees_with_plain_convolution(n):
    x = np.random.default_rng(n).normal(size=n)
    x -= np.median([part.mean() for part in np.array_split(x, min(n, 3))])
    rows = []
    for frequency in scalogram_frequencies(1, n):
        sigma = 6 / (2 * np.pi * frequency)
        lag = np.arange(-int(5 * sigma), int(5 * sigma) + 1) / sigma
        wavelet = 2 / np.sqrt(2 * np.pi) / sigma * np.exp(6j * lag - lag**2 / 2)
        size = n + len(lag)
        row = np.fft.ifft(np.fft.fft(x, size) * np.fft.fft(wavelet, size))
        rows.append(abs(row[len(lag) // 2 :][:n]))
    expected = columns(np.array(rows))
    assert np.linalg.norm(image(x) - expected) <= 0.05 * np.linalg.norm(expected)


def test_the_sample_rate_may_be_traced():
    assert jax.eval_shape(scalogram, np.ones((2, 3, 100)), 12e3).shape == (2, 3, 64, 64)


@pytest.mark.parametrize("fs", [0, -1, np.nan, None])
def test_a_bad_sample_rate_is_named(fs):
    with pytest.raises(InputError, match="sample rate"):
        scalogram(TIME, fs)


def test_each_image_spans_viridis():
    ramp = np.linspace(0, 1, 256).reshape(16, 16)
    expected = colormaps["viridis"](np.stack([ramp, ramp, 0 * ramp]))[..., :3]
    found = to_rgb(np.stack([ramp, 5 * ramp - 2, 0 * ramp + 7]))
    np.testing.assert_allclose(found, expected, atol=0.025)
