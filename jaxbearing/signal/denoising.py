"""Removing a white noise floor by thresholding a wavelet packet tree."""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.filterbank import merge, split
from jaxbearing.signal.scaling import split_peak

# The variance of Gaussian noise over the geometric mean of its squares.
_GAUSSIAN_RATIO = float(2 * np.exp(np.euler_gamma))


def denoise(x: ArrayLike, wavelet: str = "db20", level: int = 3) -> Float[Array, "... n"]:
    """Decompose each window, shrink its coefficients by the BayesShrink rule, and reconstruct.

    White noise is in every band, so its variance is estimated in the quietest one, from a
    geometric mean, which impacts barely move. Each band is soft-thresholded at that variance over
    the standard deviation of what else the band holds: a band of noise alone is removed, and one
    that vibrates is barely touched.

    The usual rule (`sigma * sqrt(2 log n)`, with sigma from the upper half of the spectrum) would
    take a bearing's resonances for noise, since they are broadband and lie in that half.
    """
    return map_windows(_denoise, x, wavelet, level)


def _denoise(x: Float[Array, "window n"], wavelet: str, level: int) -> Float[Array, "window n"]:
    x, peak = split_peak(x)
    bands = split(x, wavelet, level)
    squares = bands**2 + jnp.finfo(x.dtype).eps ** 2
    noise = _GAUSSIAN_RATIO * jnp.exp(jnp.log(squares).mean(2, keepdims=True).min(1, keepdims=True))
    vibration_to_noise = squares.mean(2, keepdims=True) / noise - 1
    threshold = jnp.sqrt(noise / jnp.maximum(vibration_to_noise, 1e-4))
    return peak * merge(bands - jnp.clip(bands, -threshold, threshold), wavelet)
