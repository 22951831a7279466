"""Telling hum and test signals from vibration, which always has some noise in it."""

from functools import lru_cache

import numpy as np
from jaxtyping import Bool, Float, Real

TONE_BINS = 64  # about eight tones under the taper
LEAST_NOISE = 1e-6  # of the power


def only_tones(x: Real[np.ndarray, "... n"]) -> Bool[np.ndarray, "..."]:
    """Whether each window, which has no offset, is silent or nothing but a few tones.

    Whitening would blow the rounding errors of such a signal up into a rhythm.

    >>> hum = np.sin(0.03 * np.arange(1024))
    >>> noise = np.random.default_rng(0).standard_normal(1024)
    >>> only_tones(np.array([hum, hum + 0.01 * noise])).tolist()
    [True, False]
    """
    return lacks_noise(tapered_power(x, steep_taper(x.shape[-1], x.dtype)))


def lacks_noise(power: Float[np.ndarray, "... bins"]) -> Bool[np.ndarray, "..."]:
    """`only_tones`, from the power spectrum under the `steep_taper`."""
    power = np.sort(power)
    rest = power.shape[-1] - min(TONE_BINS, power.shape[-1] // 8)
    return power[..., :rest].sum(-1) <= LEAST_NOISE * power.sum(-1)


def tapered_power(x: Real[np.ndarray, "... n"], taper: np.ndarray) -> Float[np.ndarray, "... bins"]:
    """The power spectrum of each window, scaled to a peak of 1 so that no square overflows."""
    scaled = x / (np.abs(x).max(-1, keepdims=True) + np.finfo(x.dtype).tiny)
    return np.abs(np.fft.rfft(scaled * taper)) ** 2


@lru_cache(maxsize=4)
def steep_taper(n: int, dtype: np.dtype) -> np.ndarray:
    """One under which a tone leaks less than `LEAST_NOISE`."""
    return np.kaiser(n, 12).astype(dtype)
