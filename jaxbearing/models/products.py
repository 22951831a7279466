"""The matrix product at the heart of a convolution, in the form that suits the device."""

from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
from jax.lax import bitcast_convert_type, optimization_barrier
from jaxtyping import Array, Float, UInt16

Cut = Callable[[Array], Array]


def apart(x: Array) -> Array:
    """`x` itself. On a CPU, what makes it is not fused with what uses it.

    XLA would fuse a row of copies into one loop that it cannot vectorise. An accelerator does not
    mind such a loop, and would have to launch a kernel for each copy.
    """
    return optimization_barrier(x) if jax.default_backend() == "cpu" else x


def widen(x: Array) -> Array:
    """`x` in float32 or more. A CPU is slow at all but products in bfloat16, even at copies."""
    return x.astype(jnp.promote_types(x.dtype, jnp.float32))


def multiply_patches(
    weights: Float[Array, "patch features"], cut: Cut, x: Array, dtype: jnp.dtype
) -> Float[Array, "features patches"]:
    """`weights.T @ cut(x)`, where `cut` only copies values and adds zeros.

    With a `dtype` of bfloat16, the factors are rounded to that and their products summed in
    float32, for the gradients too.
    """
    if dtype == jnp.bfloat16:
        return _in_bfloat16(widen(weights), cut, widen(x))
    return weights.T @ apart(cut(x))


@partial(jax.custom_vjp, nondiff_argnums=(1,))
def _in_bfloat16(weights: Array, cut: Cut, x: Array) -> Array:
    return _forward(weights, cut, x)[0]


def _forward(weights: Array, cut: Cut, x: Array) -> tuple[Array, tuple[Array, Array, Array]]:
    patches = _as_factor(cut(_bits(x)))
    # On a CPU, XLA has no bfloat16 product for a transposed first factor, so it must not see one.
    transposed = _as_factor(_bits(apart(weights.T.ravel()))).reshape(weights.shape[::-1])
    return _product("fp,pn->fn", transposed, patches), (weights, patches, x)


def _backward(cut: Cut, kept: tuple[Array, Array, Array], cotangent: Array) -> tuple[Array, Array]:
    (weights, patches, x), cotangent = kept, _as_factor(_bits(cotangent))
    to_patches = _product("pf,fn->pn", _as_factor(_bits(weights)), cotangent)
    (to_x,) = jax.linear_transpose(cut, x)(to_patches)
    return _product("pn,fn->pf", patches, cotangent), to_x


_in_bfloat16.defvjp(_forward, _backward)
_product = partial(jnp.einsum, preferred_element_type=jnp.float32)


def _bits(x: Float[Array, "*shape"]) -> UInt16[Array, "*shape"]:
    """The nearest bfloat16 to a float32, as an integer, which is quick to copy."""
    half = jnp.where(jnp.isnan(x), 0, jnp.uint32(2**15))  # which would carry a GPU's NaN over to -0
    return ((bitcast_convert_type(x, jnp.uint32) + half) >> 16).astype(jnp.uint16)


def _as_factor(bits: UInt16[Array, "*shape"]) -> Float[Array, "*shape"]:
    return apart(bitcast_convert_type(bits, jnp.bfloat16))
