"""How a window's energy is shared among the bands of a wavelet packet tree."""

from functools import partial

import jax
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.packets import decompose
from jaxbearing.signal.scaling import divide, split_peak


@partial(jax.jit, static_argnames=("wavelet", "level"))
def band_energies(x: ArrayLike, wavelet: str = "db20", level: int = 8) -> Float[Array, "... band"]:
    """Each of the `2**level` bands' share of the energy, from low to high frequency."""
    energy = (decompose(split_peak(x)[0], wavelet, level) ** 2).sum(-1)
    total = energy.sum(-1, keepdims=True)
    return divide(energy, total) + (total == 0) / 2**level


@partial(jax.jit, static_argnames=("wavelet", "level"))
def energy_matrix(
    x: ArrayLike, wavelet: str = "db20", level: int = 8
) -> Float[Array, "... row column"]:
    """The band energies laid out row by row."""
    energy = band_energies(x, wavelet, level)
    return energy.reshape(*energy.shape[:-1], 2 ** (level // 2), 2 ** (level - level // 2))


def band_edges(fs: float, level: int = 8) -> Float[np.ndarray, " edge"]:
    """The `2**level + 1` frequencies in Hz between which the bands lie."""
    return np.linspace(0, fs / 2, 2**level + 1)
