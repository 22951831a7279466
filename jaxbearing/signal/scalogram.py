"""The Morlet scalogram: an image of which frequencies a window holds, and when."""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.errors import InputError
from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.morlet import TOP, morlet_power
from jaxbearing.signal.scaling import root, split_peak

SIZE = 64
_CYCLES = 8  # per window, in the lowest row


def scalogram(x: ArrayLike, fs: float) -> Float[Array, "... 64 64"]:
    """The magnitude of the Morlet transform: rows from low to high frequency, columns in time.

    A tone reads as its amplitude. A column is the root mean square over instants in its 64th of
    the window, which lie close enough that an impact counts alike wherever it falls. The window's
    ends do not wrap around, and its offset is ignored. `scalogram_frequencies` names the rows,
    which are fixed fractions of `fs`.

    >>> tone = 3 * np.sin(2 * np.pi * scalogram_frequencies(12_000)[40] * np.arange(1024) / 12_000)
    >>> round(float(scalogram(tone, 12_000)[40, 32]), 2)
    3.0
    """
    if not isinstance(fs, Array):
        _check_rate(fs)
    return map_windows(_scalogram, x)


def scalogram_frequencies(fs: float, n: int = 1024) -> Float[np.ndarray, " 64"]:
    """Each row's frequency in Hz: evenly in octaves, from 8 cycles per window to `fs / 2.56`.

    >>> scalogram_frequencies(12_000)[[0, -1]].tolist()
    [93.75, 4687.5]
    """
    _check_rate(fs)
    return fs * np.geomspace(min(_CYCLES / n, TOP / 4), TOP, SIZE)


def _scalogram(x: Float[Array, "window n"]) -> Float[Array, "window 64 64"]:
    x, peak = split_peak(x)
    power = morlet_power(x - _offset(x), scalogram_frequencies(1, x.shape[1]), SIZE)
    return peak[..., None] * root(power)


def _offset(x: Float[Array, "window n"]) -> Float[Array, "window 1"]:
    """The median of the means of three thirds, which unlike the mean ignores a lone impact."""
    n = x.shape[1]
    a, b, c = (x[:, i * n // 3 : ((i + 1) * n + 2) // 3].mean(1, keepdims=True) for i in range(3))
    return jnp.clip(a, jnp.minimum(b, c), jnp.maximum(b, c))


def _check_rate(fs: float) -> None:
    if fs is None or not 0 < fs < np.inf:
        raise InputError(f"fs={fs} is not a sample rate. Give a positive number of Hz.")
