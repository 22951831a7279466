"""Telling hum and test signals from vibration, which always has some noise in it."""

import numpy as np
from jaxtyping import Bool, Real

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
    scaled = x / (np.abs(x).max(-1, keepdims=True) + np.finfo(x.dtype).tiny)
    spectrum = np.fft.rfft(scaled * np.kaiser(x.shape[-1], 12).astype(x.dtype))
    power = np.sort(spectrum.real**2 + spectrum.imag**2)
    rest = power.shape[-1] - min(TONE_BINS, power.shape[-1] // 8)
    return power[..., :rest].sum(-1) <= LEAST_NOISE * power.sum(-1)
