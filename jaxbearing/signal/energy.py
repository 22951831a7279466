"""How a window's energy is shared among the bands of a wavelet packet tree."""

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.filterbank import by_frequency, split
from jaxbearing.signal.scaling import split_peak


def band_energies(x: ArrayLike, wavelet: str = "db20", level: int = 8) -> Float[Array, "... band"]:
    """Each of the `2**level` bands' share of the energy, from low to high frequency.

    The shares sum to 1 whatever the amplitude. A silent window gives every band the same share.

    >>> band_energies(np.array([1, -1, 1, -1]), "haar", level=2).round(3).tolist()
    [0.0, 0.0, 0.0, 1.0]
    """
    return map_windows(_shares, x, wavelet, level)


def energy_matrix(
    x: ArrayLike, wavelet: str = "db20", level: int = 8
) -> Float[Array, "... row column"]:
    """The `band_energies` laid out row by row: a square, or twice as wide at an odd level.

    >>> energy_matrix(np.ones((5, 1024))).shape
    (5, 16, 16)
    """
    return map_windows(_matrix, x, wavelet, level)


def band_edges(fs: float, level: int = 8) -> Float[np.ndarray, " edge"]:
    """The `2**level + 1` frequencies in Hz between which the bands lie.

    >>> band_edges(12_000, level=2).tolist()
    [0.0, 1500.0, 3000.0, 4500.0, 6000.0]
    """
    return np.linspace(0, fs / 2, 2**level + 1)


def _shares(x: Float[Array, "window n"], wavelet: str, level: int) -> Float[Array, "window band"]:
    bands = split(split_peak(x)[0], wavelet, level)
    energy = (bands**2).sum(-1)[:, by_frequency(level)]
    energy = jnp.where(energy.sum(-1, keepdims=True) == 0, 1, energy)
    return energy / energy.sum(-1, keepdims=True)


def _matrix(x: Float[Array, "window n"], wavelet: str, level: int) -> Array:
    return _shares(x, wavelet, level).reshape(len(x), 2 ** (level // 2), -1)
