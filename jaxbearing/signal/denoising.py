"""Removing a white noise floor by thresholding a wavelet packet tree."""

import jax.numpy as jnp
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.filterbank import merge, split
from jaxbearing.signal.scaling import divide, root, split_peak


def denoise(x: ArrayLike, wavelet: str = "db20", level: int = 3) -> Float[Array, "... n"]:
    """Decompose each window, shrink its coefficients by the BayesShrink rule, and reconstruct.

    White noise is in every band, so its variance is taken to be that of the quietest one. Each
    band is soft-thresholded at the noise's variance over the standard deviation of the rest of
    that band: a band of noise alone is removed, and a band that vibrates is barely touched.

    The usual rule (`sigma * sqrt(2 log n)`, with sigma from the upper half of the spectrum) would
    take a bearing's resonances for noise, since they are broadband and lie in that half.
    """
    return map_windows(_denoise, x, wavelet, level)


def _denoise(x: Float[Array, "window n"], wavelet: str, level: int) -> Float[Array, "window n"]:
    x, peak = split_peak(x)
    bands = split(x, wavelet, level)
    power = jnp.mean(bands**2, -1, keepdims=True)
    noise = power.min(1, keepdims=True)
    threshold = divide(noise, root(power - noise))
    shrunk = jnp.sign(bands) * jnp.maximum(jnp.abs(bands) - threshold, 0)
    return peak * merge(jnp.where(power == noise, 0, shrunk), wavelet)
