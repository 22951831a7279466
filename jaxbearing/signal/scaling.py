"""Bringing windows of any type and amplitude into the range where arithmetic is safe."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.errors import InputError


def check_windows(x: Array | np.ndarray) -> None:
    """Refuse anything but real samples along the last axis."""
    if x.ndim == 0 or x.shape[-1] == 0 or x.dtype.kind in "cOSUMm":
        raise InputError(
            f"x is {x.dtype} with shape {x.shape}. Give real samples along its last axis."
        )


def as_windows(x: ArrayLike) -> Float[Array, "... n"]:
    """The samples as float32, or as float64 if they are that already."""
    x = jnp.asarray(x)
    check_windows(x)
    return x.astype(jnp.promote_types(x.dtype, jnp.float32))


def split_peak(x: Float[Array, "... n"]) -> tuple[Float[Array, "... n"], Float[Array, "... 1"]]:
    """Each window over its peak, and that peak, so that squares neither overflow nor vanish."""
    peak = jax.lax.stop_gradient(jnp.abs(x).max(-1, keepdims=True))
    peak = jnp.where(peak == 0, 1, jnp.minimum(peak, 1 / jnp.finfo(x.dtype).tiny))
    return x / peak, peak


def divide(top: Array, bottom: Array) -> Array:
    """The ratio, or 0 with a gradient of 0 where `bottom` is 0."""
    empty = bottom == 0
    return jnp.where(empty, 0, top / jnp.where(empty, 1, bottom))


def root(x: Array) -> Array:
    """The square root, with a gradient of 0 at 0."""
    empty = x == 0
    return jnp.where(empty, 0, jnp.sqrt(jnp.where(empty, 1, x)))


def rms(x: Float[Array, "... n"]) -> Float[Array, "... 1"]:
    """The root mean square of each window."""
    return root(jnp.mean(x**2, -1, keepdims=True))


def centre(x: Float[Array, "... n"]) -> Float[Array, "... n"]:
    """Each window minus its mean. A constant window gives exact zeros, not rounding error."""
    x = x - x[..., :1]
    return x - x.mean(-1, keepdims=True)
