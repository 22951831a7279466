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
from jaxbearing.threads import in_threads

_CPU_CHUNK = 2**14  # samples; XLA splits larger products between cores, which only slows them
_ACCELERATOR_CHUNK = 2**23
_CHUNKS_PER_CALL = 16
_ALIGNMENT = 64  # bytes

Transform = Callable[..., Array]


def map_windows(transform: Transform, x: ArrayLike, *settings: Hashable, least: int = 1) -> Array:
    """Compile `transform(windows, *settings)`, written for one batch axis, and apply it to `x`.

    Working memory does not grow with the number of windows. Outside `jit` on a CPU, the chunks
    are shared among the cores, and a few compiled programs serve every number of windows. A chunk
    has room for `least` windows however long they are, since FFTs run faster side by side.
    """
    if not isinstance(x, jax.Array):
        x = np.asarray(x)
        x = x.astype(float) if x.dtype == np.int64 else x  # JAX would wrap it to 32 bits
    check_windows(x)
    if isinstance(x, Tracer) or x.size <= x.shape[-1] or jax.default_backend() != "cpu":
        return _compiled(transform, x, settings, least)
    return _on_cores(transform, np.asarray(x), settings, least)


@partial(jax.jit, static_argnums=(0, 2, 3))
def _compiled(transform: Transform, x: Array, settings: tuple[Hashable, ...], least: int) -> Array:
    windows = as_windows(x).reshape(-1, x.shape[-1])
    count, n = windows.shape
    chunks = -(-count // max(least, _windows_per_chunk(n)))
    if chunks <= 1:
        result = transform(jnp.pad(windows, ((0, 1 - chunks), (0, 0))), *settings)  # never empty
    else:
        windows = jnp.pad(windows, ((0, -count % chunks), (0, 0))).reshape(chunks, -1, n)
        result = jnp.concatenate(jax.lax.map(lambda chunk: transform(chunk, *settings), windows))
    return result[:count].reshape(*x.shape[:-1], *result.shape[1:])


def _on_cores(
    transform: Transform, x: np.ndarray, settings: tuple[Hashable, ...], least: int
) -> Array:
    windows = x.reshape(-1, x.shape[-1])
    count, n = windows.shape
    size = min(_CHUNKS_PER_CALL * _windows_per_chunk(n), 4 ** math.ceil(math.log2(count) / 2))
    x64 = jax.enable_x64.value

    def compute(start: int) -> Array:
        part = windows[start : start + size]
        part = part if len(part) == size else np.pad(part, ((0, size - len(part)), (0, 0)))
        with jax.enable_x64(x64):  # a new thread does not inherit it
            return _compiled(transform, part, settings, least)

    def store(start: int) -> None:
        part = first if start == 0 else compute(start)
        result[start : start + size] = np.asarray(part)[: count - start]

    first = compute(0)
    if isinstance(first, Tracer):  # x is a constant inside a function being compiled
        return _compiled(transform, x, settings, least)
    result = _aligned((count, *first.shape[1:]), first.dtype)
    in_threads(store, range(0, count, size))
    return jax.device_put(result.reshape(*x.shape[:-1], *result.shape[1:]), may_alias=True)


def _windows_per_chunk(n: int) -> int:
    return max(1, (_CPU_CHUNK if jax.default_backend() == "cpu" else _ACCELERATOR_CHUNK) // n)


def _aligned(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """An empty array that JAX can adopt without copying it."""
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + _ALIGNMENT, np.uint8)
    return memory[-memory.ctypes.data % _ALIGNMENT :][:size].view(dtype).reshape(shape)
