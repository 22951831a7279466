"""The power of the Morlet transform, an octave at a time, each at the sample rate it needs.

Times are in samples of the window, and frequencies in cycles per sample.
"""

import math
from functools import reduce
from itertools import groupby
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from jaxbearing.signal.frames import frames

OMEGA = 6.0  # radians that the wavelet turns through in one standard deviation of its envelope
TOP = 1 / 2.56  # the usable bandwidth of a sampled signal; the wavelet here lasts 4 samples

_REACH = 3.6  # standard deviations on each side after which the envelope is cut off
_VECTOR = 16  # samples that a processor moves at once
_LOW_PASS = np.sinc((np.arange(32) - 15.5) / 2) * np.kaiser(32, 8)  # flat to 1/6, -80 dB from 1/3


class _Signal(NamedTuple):
    """Samples taken at the times `origin`, `origin + step` and so on."""

    samples: Float[Array, "window time"]
    origin: float = 0.0
    step: int = 1


def morlet_power(
    x: Float[Array, "window n"], frequencies: Float[np.ndarray, " row"], columns: int
) -> Float[Array, "window row column"]:
    """The mean squared magnitude at each of the rising `frequencies`, in equal spans of time."""
    n = x.shape[1]
    widest = 1 << (max(1, n // columns).bit_length() - 1)
    signal, rows = _Signal(x), []
    for octave, group in groupby(frequencies[::-1], lambda f: math.floor(math.log2(TOP / f))):
        hop = min(2 ** (octave + 2), widest)  # at most the wavelet's half-power duration
        while signal.step < min(2 ** (octave - 1), widest):
            signal = _halve(signal)
        cell = min(_VECTOR * signal.step, widest)
        power = _cell_power(signal, np.array([*group][::-1]), hop, cell, -(-n // cell))
        rows.append(power if cell * columns == n else _regroup(power, n / cell, columns))
    return jnp.concatenate(rows[::-1]).swapaxes(0, 1)


def _halve(signal: _Signal) -> _Signal:
    """The lowest third of the spectrum at half the rate, with the filter's tails at both ends."""
    x, origin, step = signal
    tail, block = len(_LOW_PASS) - 2, 2 * _VECTOR
    taps = _LOW_PASS / _LOW_PASS.sum()
    matrix = np.stack([np.pad(taps, (2 * i, 2 * (block - i))) for i in range(block)], 1)
    cut = frames(x, -tail, 2 * block, -(-(x.shape[1] + tail) // (2 * block)), len(matrix))
    halved = jnp.matmul(cut, matrix.astype(x.dtype), precision="highest").reshape(len(x), -1)
    return _Signal(halved, origin + step * ((len(taps) - 1) / 2 - tail), 2 * step)


def _cell_power(
    signal: _Signal, frequencies: Float[np.ndarray, " row"], hop: int, cell: int, count: int
) -> Float[Array, "row window count"]:
    """The mean power in `count` cells of time, from instants `hop` apart within each."""
    x, origin, step = signal
    instants = np.arange(hop / 2, cell, hop) - 0.5
    sigma = OMEGA / (2 * np.pi * frequencies[:, None])
    size = _VECTOR * math.ceil((cell - hop + 2 * _REACH * sigma.max()) / step / _VECTOR)
    first = round((instants.mean() - origin) / step - (size - 1) / 2)
    lag = origin + step * (first + np.arange(size)) - instants[:, None, None]
    wavelets = np.exp(1j * OMEGA * lag / sigma - (lag / sigma) ** 2 / 2)
    wavelets *= 2 * step / (sigma * np.sqrt(2 * np.pi * len(instants)))
    matrix = np.concatenate([wavelets.real, wavelets.imag]).reshape(-1, size).astype(x.dtype)
    cut = frames(x, first, cell // step, count, size).reshape(-1, size)
    parts = jnp.einsum("pk,nk->pn", matrix, cut, precision="highest")
    # Written out, the sum joins the one loop that fills the image.
    return reduce(jnp.add, jnp.unstack(parts.reshape(-1, len(frequencies), len(x), count) ** 2))


def _regroup(
    power: Float[Array, "row window cell"], cells: float, columns: int
) -> Float[Array, "row window column"]:
    """Average cells into columns, sharing those that straddle two. The last cell may be cut."""
    edges = np.linspace(0, cells, columns + 1)
    overlap = np.diff(np.clip(edges - np.arange(power.shape[-1])[:, None], 0, 1))
    return jnp.matmul(power, (overlap * columns / cells).astype(power.dtype), precision="highest")
