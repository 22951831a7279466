"""The eight time-domain statistics by which vibration is commonly judged."""

import jax.numpy as jnp
from jaxtyping import Array, ArrayLike, Float

from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.scaling import centre, divide, rms, root, split_peak

STATISTICS = (
    "rms",
    "peak",
    "skewness",
    "kurtosis",
    "crest factor",
    "shape factor",
    "impulse factor",
    "clearance factor",
)


def time_statistics(x: ArrayLike) -> Float[Array, "... 8"]:
    """The `STATISTICS` of each window, after its mean (the sensor's offset) is removed.

    The first two are in the unit of `x`, and the rest have none. Gaussian noise has a kurtosis
    of 3. A constant window gives zeros.

    >>> time_statistics(jnp.array([2, -2, 2, -2])).tolist()
    [2.0, 2.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]
    """
    return map_windows(_statistics, x)


def _statistics(x: Float[Array, "window n"]) -> Float[Array, "window 8"]:
    x, scale = split_peak(x)
    x = centre(x)
    size = jnp.abs(x)
    spread, peak = rms(x), size.max(-1, keepdims=True)
    columns = [
        scale * spread,
        scale * peak,
        _mean(divide(x, spread) ** 3),
        _mean(divide(x, spread) ** 4),
        divide(peak, spread),
        divide(spread, _mean(size)),
        divide(peak, _mean(size)),
        divide(peak, _mean(root(size)) ** 2),
    ]
    return jnp.concatenate(columns, -1)


def _mean(x: Float[Array, "... n"]) -> Float[Array, "... 1"]:
    return x.mean(-1, keepdims=True)
