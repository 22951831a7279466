"""Filtering as a matrix product starts from overlapping frames of the signal."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Real

_UNFUSED = 128  # XLA fuses the joining of shorter rows into the cutting, which slows it sixfold


def frames(
    x: Real[Array, "window n"], first: int, hop: int, count: int, size: int, wrap: bool = False
) -> Real[Array, "window count size"]:
    """`count` runs of `size` samples, `hop` apart. Beyond its ends, `x` is 0 or wraps around.

    >>> frames(jnp.array([[1, 2, 3, 4]]), first=-1, hop=2, count=2, size=3).tolist()
    [[[0, 1, 2], [2, 3, 4]]]
    """
    before, after = max(0, -first), max(0, first + (count - 1) * hop + size - x.shape[1])
    x = jnp.pad(x, ((0, 0), (before, after)), "wrap") if wrap else _pad(x, before, after)
    cut = jax.vmap(lambda start: jax.lax.dynamic_slice_in_dim(x, start, size, 1), out_axes=1)
    return cut(first + before + hop * np.arange(count))


def _pad(x: Real[Array, "window n"], before: int, after: int) -> Real[Array, "window padded"]:
    # XLA would fuse jnp.pad into the cutting, and test each copy of each sample against the ends.
    after = max(after, _UNFUSED - before - x.shape[1])
    zeros = [jnp.zeros((len(x), size), x.dtype) for size in (before, after)]
    left, right = jax.lax.optimization_barrier(zeros)
    return jnp.concatenate([left, x, right], 1)
