"""The wavelet packet transform, with periodic edges and bands in order of frequency."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pywt
from jaxtyping import Array, Float


def _split(x: Array, wavelet: str) -> Array:
    taps = np.array(pywt.Wavelet(wavelet).filter_bank[:2]).T
    n = x.shape[-1]
    reach = (2 * np.arange(n // 2)[:, None] + len(taps) // 2 - np.arange(len(taps))) % n
    return jnp.einsum("...tk,kb->...bt", x[..., reach], taps.astype(x.dtype), precision="highest")


@partial(jax.jit, static_argnames=("wavelet", "level"))
def decompose(x: Array, wavelet: str = "db20", level: int = 8) -> Float[Array, "... band time"]:
    """The coefficients of each band."""
    bands = x[..., None, :]
    for _ in range(level):
        bands = _split(bands, wavelet).reshape(*x.shape[:-1], -1, bands.shape[-1] // 2)
    rank = np.arange(2**level)
    return bands[..., rank ^ (rank >> 1), :]
