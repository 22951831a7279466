"""The orthogonal filter tree behind wavelet packets, several levels to one matrix product.

Some levels of the tree together are one linear map that commutes with shifts. Its matrix is found
once, by passing unit impulses through PyWavelets, and its transpose is its inverse.
"""

from functools import cache

import jax.numpy as jnp
import numpy as np
import pywt
from jaxtyping import Array, Float

from jaxbearing.errors import InputError
from jaxbearing.signal.frames import frames

_BLOCK = 32  # outputs per frame: wide enough for a fast product, with few zeros in its matrix
_VECTOR = 8  # samples; frames of whole vectors are copied faster
_SHORT = 128  # the longest filter of a stage, and the longest band that needs no frames


def split(
    x: Float[Array, "window n"], wavelet: str, level: int
) -> Float[Array, "window band time"]:
    """The coefficients, with the bands in the order of the tree."""
    bands = x
    for depth in _depths(x.shape[-1], wavelet, level):
        mixed = _stage(bands, wavelet, depth, inverse=False)
        time = mixed.shape[-1] >> depth
        bands = mixed.reshape(-1, time, 2**depth).swapaxes(1, 2).reshape(-1, time)
    return bands.reshape(len(x), 2**level, -1)


def merge(bands: Float[Array, "window band time"], wavelet: str) -> Float[Array, "window n"]:
    """The inverse of `split`."""
    _, count, time = bands.shape
    x = bands.reshape(-1, time)
    for depth in reversed(_depths(count * time, wavelet, count.bit_length() - 1)):
        time = x.shape[-1]
        mixed = x.reshape(-1, 2**depth, time).swapaxes(1, 2).reshape(-1, time << depth)
        x = _stage(mixed, wavelet, depth, inverse=True)
    return x


def by_frequency(level: int) -> np.ndarray:
    """Where each band, from low to high, lies in the tree: halving a high band mirrors it."""
    rank = np.arange(2**level)
    return rank ^ (rank >> 1)


def _depths(n: int, wavelet: str, level: int) -> list[int]:
    """How many levels each stage takes."""
    if wavelet not in pywt.wavelist(kind="discrete") or not pywt.Wavelet(wavelet).orthogonal:
        raise InputError(
            f"wavelet={wavelet!r} is not an orthogonal wavelet of PyWavelets. "
            "Choose one such as 'haar', 'db20', 'sym8' or 'coif5'."
        )
    if level < 0:
        raise InputError(f"level={level} is negative. Choose 0 or more.")
    if level >= n.bit_length() or n % 2**level:
        raise InputError(
            f"x has {n} samples per window, which cannot be halved {level} times. "
            f"Use a multiple of 2**{level} samples, or a lower level."
        )
    taps = pywt.Wavelet(wavelet).dec_len
    deepest = max(depth for depth in range(1, 5) if (taps - 1) * (2**depth - 1) < _SHORT)
    depths = []
    while level:
        depths.append(level if n <= _SHORT else min(level, deepest))
        level, n = level - depths[-1], n >> depths[-1]
    return depths


def _stage(x: Float[Array, "row n"], wavelet: str, depth: int, inverse: bool) -> Array:
    """Samples to coefficients, with the bands interleaved, or back."""
    n = x.shape[-1]
    matrix = _matrix(wavelet, depth, n if n <= _SHORT else 4 * _SHORT)
    matrix = matrix.T if inverse else matrix
    if n > _SHORT:
        middle = len(matrix) // 2
        block = matrix[:, middle : middle + _BLOCK]
        first, last = np.flatnonzero(block.any(1))[[0, -1]].tolist()
        matrix = block[first : last + 1 + (first - last - 1) % _VECTOR]
        x = frames(x, first - middle, _BLOCK, -(-n // _BLOCK), len(matrix), wrap=True)
    return jnp.matmul(x, matrix.astype(x.dtype), precision="highest").reshape(len(x), -1)[:, :n]


@cache
def _matrix(wavelet: str, depth: int, n: int) -> Float[np.ndarray, "n n"]:
    bands = np.eye(n)[:, None]
    for _ in range(depth):
        halves = pywt.dwt(bands, wavelet, "periodization")
        bands = np.stack(halves, 2).reshape(n, 2 * bands.shape[1], -1)
    return bands.swapaxes(1, 2).reshape(n, n)
