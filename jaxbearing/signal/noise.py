"""Adding noise at a chosen signal-to-noise ratio, and hiding how much was added."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, ArrayLike, Float, PRNGKeyArray

from jaxbearing.signal.scaling import as_windows, centre, divide, rms, root, split_peak


@jax.jit
def add_noise(
    key: PRNGKeyArray, x: ArrayLike, snr_db: ArrayLike, reference: ArrayLike | None = None
) -> Float[Array, "... n"]:
    """Add white Gaussian noise whose power is `snr_db` below each window's mean square.

    Given `reference`, the noise is that far below this fixed power instead (1 is 0 dBW).
    `snr_db` and `reference` are one number, or one per window. An infinite `snr_db` adds nothing.
    """
    x = as_windows(x)
    if reference is None:
        unit, peak = split_peak(x)
        level = peak * rms(unit)
    else:
        level = root(_per_window(reference, x))
    gain = 10 ** (-_per_window(snr_db, x) / 20)
    return x + gain * level * jax.random.normal(key, x.shape, x.dtype)


@jax.jit
def unit_variance(x: ArrayLike) -> Float[Array, "... n"]:
    """Each window minus its mean, over its standard deviation. A constant window gives zeros.

    >>> unit_variance(jnp.array([1, 5, 1, 5])).tolist()
    [-1.0, 1.0, -1.0, 1.0]
    """
    x = centre(split_peak(as_windows(x))[0])
    return divide(x, rms(x))


def _per_window(value: ArrayLike, x: Float[Array, "... n"]) -> Float[Array, "... 1"]:
    return jnp.broadcast_to(jnp.asarray(value, x.dtype), x.shape[:-1])[..., None]
