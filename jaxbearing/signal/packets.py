"""The wavelet packet transform, with periodic edges and bands from low to high frequency."""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.errors import InputError
from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.filterbank import by_frequency, merge, split


def decompose(x: ArrayLike, wavelet: str = "db20", level: int = 8) -> Float[Array, "... band time"]:
    """The `n / 2**level` coefficients in each of `2**level` bands, which keep the energy of `x`.

    They are those of `pywt.WaveletPacket(x, wavelet, "periodization").get_level(level, "freq")`.

    >>> decompose(np.ones((5, 1024)), "db4", level=3).shape
    (5, 8, 128)
    """
    return map_windows(_decompose, x, wavelet, level)


def reconstruct(bands: Array | np.ndarray, wavelet: str = "db20") -> Float[Array, "... n"]:
    """The inverse of `decompose`.

    >>> reconstruct(decompose(np.arange(1, 5), "haar", level=2), "haar").round().tolist()
    [1.0, 2.0, 3.0, 4.0]
    """
    if bands.ndim < 2 or bands.shape[-2].bit_count() != 1:
        raise InputError(
            f"bands has shape {bands.shape}. Give (..., 2**level, time), as decompose returns it."
        )
    *batch, count, time = bands.shape
    level = count.bit_length() - 1
    return map_windows(_reconstruct, bands.reshape(*batch, count * time), wavelet, level)


def band_signals(
    x: ArrayLike, wavelet: str = "db20", level: int = 3, count: int | None = None
) -> Float[Array, "... band n"]:
    """The part of `x` in each band, or in the lowest `count`. All of them add up to `x`.

    >>> band_signals(np.ones(1024), level=8, count=8).shape
    (8, 1024)
    """
    if count is not None and not 1 <= count <= 2**level:
        raise InputError(f"count={count} does not fit level {level}. Choose 1 to {2**level} bands.")
    return map_windows(_band_signals, x, wavelet, level, count)


def _decompose(x: Float[Array, "window n"], wavelet: str, level: int) -> Array:
    return split(x, wavelet, level)[:, by_frequency(level)]


def _reconstruct(flat: Float[Array, "window n"], wavelet: str, level: int) -> Array:
    bands = flat.reshape(len(flat), 2**level, -1)
    return merge(bands[:, np.argsort(by_frequency(level))], wavelet)


def _band_signals(
    x: Float[Array, "window n"], wavelet: str, level: int, count: int | None
) -> Array:
    bands = split(x, wavelet, level)
    chosen = by_frequency(level)[:count, None] == np.arange(2**level)
    alone = jnp.where(chosen[None, :, :, None], bands[:, None], 0)
    return merge(alone.reshape(-1, *bands.shape[1:]), wavelet).reshape(len(x), -1, x.shape[1])
