"""Turning a scalogram into the colour image that an image network expects."""

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.scaling import as_windows, divide

# Seventeen evenly spaced colours of viridis (van der Walt, Smith and Firing; CC0).
_VIRIDIS = bytes.fromhex(
    "440154 48186a 472d7b 424086 3b528b 33638d 2c728e 26828e 21918c "
    "1fa088 28ae80 3fbc73 5ec962 84d44b addc30 d8e219 fde725"
)
_COLOURS = np.array([*_VIRIDIS]).reshape(-1, 3) / 255


@jax.jit
def to_rgb(
    image: ArrayLike, limits: tuple[float, float] | None = None
) -> Float[Array, "... row column 3"]:
    """Viridis in channels of 0 to 1, from the least value of each image to its greatest.

    With `limits`, the colours span that range in every image, and values beyond it saturate.

    >>> (255 * to_rgb(jnp.array([[0, 5]]))).round().tolist()
    [[[68.0, 1.0, 84.0], [253.0, 231.0, 37.0]]]
    >>> (255 * to_rgb(jnp.array([[5, 99]]), limits=(0, 10))).round().tolist()
    [[[33.0, 145.0, 140.0], [253.0, 231.0, 37.0]]]
    """
    image = as_windows(image)
    low, high = limits or (image.min((-2, -1), keepdims=True), image.max((-2, -1), keepdims=True))
    place = divide(image - low, jnp.asarray(high - low)) * (len(_COLOURS) - 1)
    # A sum of ramps vectorises, where looking colours up pixel by pixel does not.
    ramps = [jnp.clip(place - i, 0, 1) for i in range(len(_COLOURS) - 1)]
    channels = [
        channel[0]
        + sum(rise * ramp for rise, ramp in zip(np.diff(channel).tolist(), ramps, strict=True))
        for channel in _COLOURS.T.tolist()
    ]
    return jnp.stack(channels, -1)
