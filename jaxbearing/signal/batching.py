"""Applying a transform to any number of windows, in chunks that stay in the processor's cache."""

import math
from collections.abc import Callable, Hashable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax.core import Tracer
from jaxtyping import Array, ArrayLike

from jaxbearing.signal.scaling import as_windows, check_windows

_CPU_SAMPLES = 2**17
_ACCELERATOR_SAMPLES = 2**23
_ALIGNMENT = 64  # bytes

Transform = Callable[..., Array]


def map_windows(transform: Transform, x: ArrayLike, *settings: Hashable) -> Array:
    """Compile `transform(windows, *settings)`, written for one batch axis, and apply it to `x`.

    Memory beyond the input and the result does not grow with the number of windows. Called
    outside `jit` on a CPU, a new number of windows reuses one of a few compiled programs.
    """
    x = x if isinstance(x, jax.Array) else np.asarray(x)
    check_windows(x)
    if isinstance(x, Tracer) or x.size <= x.shape[-1] or jax.default_backend() != "cpu":
        return _compiled(transform, x, settings)
    return _from_host(transform, np.asarray(x), settings)


@partial(jax.jit, static_argnums=(0, 2))
def _compiled(transform: Transform, x: Array, settings: tuple[Hashable, ...]) -> Array:
    windows = as_windows(x).reshape(-1, x.shape[-1])
    count, n = windows.shape
    chunks = -(-count // _chunk(n))
    if count == 0:
        result = transform(jnp.zeros((1, n), windows.dtype), *settings)
    elif chunks == 1:
        result = transform(windows, *settings)
    else:
        windows = jnp.pad(windows, ((0, -count % chunks), (0, 0))).reshape(chunks, -1, n)
        result = jax.lax.map(lambda chunk: transform(chunk, *settings), windows)
        result = result.reshape(-1, *result.shape[2:])
    return result[:count].reshape(*x.shape[:-1], *result.shape[1:])


def _from_host(transform: Transform, x: np.ndarray, settings: tuple[Hashable, ...]) -> Array:
    windows = x.reshape(-1, x.shape[-1])
    count, n = windows.shape
    size = min(_chunk(n), 8 ** math.ceil(math.log2(count) / 3))

    def launch(start: int) -> Array:
        chunk = windows[start : start + size]
        chunk = chunk if len(chunk) == size else np.pad(chunk, ((0, size - len(chunk)), (0, 0)))
        return _compiled(transform, chunk, settings)

    running = launch(0)
    if isinstance(running, Tracer):  # x is a constant of a function being compiled
        return _compiled(transform, x, settings)
    result = _aligned((count, *running.shape[1:]), running.dtype)
    for start in range(0, count, size):
        finished = running
        if start + size < count:
            running = launch(start + size)
        result[start : start + size] = np.asarray(finished)[: count - start]
    return jax.device_put(result.reshape(*x.shape[:-1], *result.shape[1:]), may_alias=True)


def _chunk(n: int) -> int:
    return max(1, (_CPU_SAMPLES if jax.default_backend() == "cpu" else _ACCELERATOR_SAMPLES) // n)


def _aligned(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """An empty array that JAX can adopt without copying it."""
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + _ALIGNMENT, np.uint8)
    return memory[-memory.ctypes.data % _ALIGNMENT :][:size].view(dtype).reshape(shape)
