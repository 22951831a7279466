"""Three views of a window, each of which answers a change of speed in its own simple way.

The lines of the spectrum stretch, the levels of its broad bands stay, and the rhythm of the
impacts, on its logarithmic axis, slides along. None depends on the gain.
"""

from functools import cache
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.scaling import divide
from jaxbearing.signal.whitening import fade, power

BINS = 512
LEVELS = 128
WHITENING_BANDS = 32
LAGS_PER_OCTAVE = 12
LAGS = 8 * LAGS_PER_OCTAVE
FADE = 0.05
FLOOR = 1e-5  # of the mean power


class Views(NamedTuple):
    """What `views` lays side by side.

    Attributes:
        lines: The amplitude spectrum over its own smooth level.
        levels: The mean log power in overlapping bands, which single lines hardly move.
        rhythm: The autocorrelation of the whitened signal's envelope, at lags that grow in equal
            ratios up to the window's length.
    """

    lines: Float[Array, "n bins"]
    levels: Float[Array, "n levels"]
    rhythm: Float[Array, "n lags"]

    @classmethod
    def split(cls, joined: Float[Array, "n values"]) -> "Views":
        """Take the result of `views` apart."""
        return cls(*jnp.split(joined, [BINS, BINS + LEVELS], axis=1))


def views(x: ArrayLike) -> Float[Array, "... values"]:
    """The `Views` of each window, side by side. Windows of any length give as many values."""
    return map_windows(_views, x)


def _views(x: Float[Array, "n length"]) -> Float[Array, "n values"]:
    length = x.shape[1]
    padded = max(2 * BINS, 1 << (length - 1).bit_length())
    spectrum = jnp.fft.rfft(unit_variance(x) * fade(x[:1], length, FADE), padded)[:, 1:]
    logs = _pool(jnp.log(power(spectrum) / length + FLOOR))
    wide = _triangles(WHITENING_BANDS)
    gain = jnp.exp(-0.5 * _average(logs, wide) @ wide.T) / np.sqrt(length)
    white = spectrum * jnp.repeat(gain, padded // 2 // BINS, axis=1)
    lines = jnp.sqrt(_pool(power(white)))
    rhythm = _rhythm(_pool(jnp.sqrt(power(jnp.fft.ifft(white)))))
    return jnp.concatenate(Views(lines, _average(logs, _triangles(LEVELS)), rhythm), axis=1)


def _rhythm(envelope: Float[Array, "n bins"]) -> Float[Array, "n lags"]:
    swing = envelope - envelope.mean(axis=1, keepdims=True)
    powers = power(jnp.fft.rfft(swing, 2 * BINS)[:, 1:])
    return divide(powers @ _cosines(), powers.sum(axis=1, keepdims=True))


def _pool(x: Float[Array, "n more"]) -> Float[Array, "n bins"]:
    return x.reshape(len(x), BINS, -1).mean(axis=2)


def _average(x: Float[Array, "n bins"], bands: np.ndarray) -> Float[Array, "n bands"]:
    return x @ (bands / bands.sum(axis=0))


@cache
def _triangles(count: int) -> Float[np.ndarray, "bins count"]:
    """Bands that overlap by half, and add up to 1 in every bin."""
    place = np.clip((np.arange(BINS) + 0.5) / BINS * count - 0.5, 0, count - 1)
    return np.maximum(0, 1 - abs(place[:, None] - np.arange(count))).astype(np.float32)


@cache
def _cosines() -> Float[np.ndarray, "bins lags"]:
    """Turns a power spectrum into its autocorrelation, smoothed over the step between lags."""
    lags = BINS * 2 ** (np.arange(-LAGS, 0) / LAGS_PER_OCTAVE)
    phases = np.outer(np.pi * np.arange(1, BINS + 1) / BINS, lags)
    blur = 0.6 * np.log(2) / LAGS_PER_OCTAVE
    return (np.cos(phases) * np.exp(-0.5 * (blur * phases) ** 2)).astype(np.float32)
