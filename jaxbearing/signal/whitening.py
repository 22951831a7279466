"""Removing what is not random from a spectrum: its colour, and the lines of shafts and gears.

Bearings slip, so their impacts spread over all frequencies and survive both steps.
"""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Complex, Float

from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.scaling import divide, root

FLOOR_BLOCKS = 128
LINE_LIMIT = 3.0  # times the floor, which noise exceeds in one bin of 20
DYNAMIC_RANGE = 1e-9  # Power this far below the mean is rounding error, and is left small.


@jax.jit
def whiten(x: ArrayLike) -> Float[Array, "... n"]:
    """Each window with a flat spectrum and its lines cut down to the noise, at unit variance."""
    unit = unit_variance(x)
    return unit_variance(jnp.fft.irfft(white_spectrum(unit), unit.shape[-1]))


def white_spectrum(x: Float[Array, "... n"]) -> Complex[Array, "... bins"]:
    """The Fourier transform of `whiten(x)`, up to a factor."""
    spectrum = faded_spectrum(x, x.shape[-1])
    return flatten(spectrum, spectral_floor(spectrum), LINE_LIMIT)


def faded_spectrum(x: Float[Array, "... n"], length: ArrayLike) -> Complex[Array, "... bins"]:
    """The transform of the first `length` samples, faded so that their ends are not impacts."""
    return jnp.fft.rfft(x * fade(x, length, 0.05))


def fade(like: Float[Array, "... n"], length: ArrayLike, share: float) -> Float[Array, "... n"]:
    """A Tukey window over the first `length` samples. With `share=0.5` it is a Hann window."""
    place = (jnp.arange(like.shape[-1], dtype=like.dtype) + 0.5) / length
    rise = jnp.clip(jnp.minimum(place, 1 - place) / share, 0, 1)
    return jnp.broadcast_to(jnp.sin(jnp.pi / 2 * rise) ** 2, like.shape)


def power(z: Complex[Array, "..."]) -> Float[Array, "..."]:
    """The squared magnitude, with no square root to undo."""
    return z.real**2 + z.imag**2


def spectral_floor(spectrum: Complex[Array, "... bins"]) -> Float[Array, "... bins"]:
    """The smooth power of the noise between the lines.

    Lines hardly move a geometric mean, and that of noise is its mean over exp(Euler's constant).
    """
    powers = power(spectrum)
    *batch, bins = powers.shape
    width = min(bins, max(32, bins // FLOOR_BLOCKS))
    blocks = bins // width
    tiny = DYNAMIC_RANGE * powers.mean(-1, keepdims=True) + jnp.finfo(powers.dtype).tiny
    levels = jnp.log(powers + tiny)[..., : blocks * width].reshape(*batch, blocks, width).mean(-1)
    place = jnp.clip((jnp.arange(bins, dtype=powers.dtype) + 0.5) / width - 0.5, 0, blocks - 1)
    left = place.astype(int)
    weight = jnp.broadcast_to(place - left, powers.shape)
    right = jnp.minimum(left + 1, blocks - 1)
    return jnp.exp((1 - weight) * levels[..., left] + weight * levels[..., right] + np.euler_gamma)


def flatten(
    spectrum: Complex[Array, "... bins"], floor: Float[Array, "... bins"], limit: ArrayLike
) -> Complex[Array, "... bins"]:
    """The spectrum in units of its floor, with no bin's power above `limit`."""
    scale = root(jnp.maximum(floor, power(spectrum) / limit))
    return spectrum * divide(jnp.ones_like(scale), scale)
