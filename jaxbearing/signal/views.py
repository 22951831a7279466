"""Views of a window, each of which answers a change of speed in its own simple way.

The lines of the spectrum stretch, its broad levels stay, and the rhythm of the impacts slides
along its logarithmic axis. None needs the sample rate or the shaft speed.
"""

from functools import cache, partial, reduce
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.lax import optimization_barrier
from jax.scipy.ndimage import map_coordinates
from jaxtyping import Array, Complex, Float

from jaxbearing.signal.scaling import divide
from jaxbearing.signal.whitening import fade, power

LINES = 1024
LEVELS = 128
RESONANCES = 32  # bands, too wide to follow a line
POINTS = 512  # of an envelope
LAGS_PER_OCTAVE = 12
LAGS = 8 * LAGS_PER_OCTAVE
FADE = 0.02
FLOOR = 1e-5  # of the mean power

_product = partial(jnp.matmul, precision="highest")


class Views(NamedTuple):
    """What `look_at` finds in each window, whatever its length.

    Attributes:
        lines: The amplitude spectrum.
        levels: The mean log power in overlapping bands, which single lines hardly move.
        rhythm: The autocorrelation of the squared signal, at lags that grow in equal ratios up
            to the window's length. Loud bands dominate it, so it stands up to noise.
        impacts: The same for the envelope of the whitened signal. With the ringing gone, it shows
            a roller entering a defect and leaving it.
    """

    lines: Float[Array, "n lines"]
    levels: Float[Array, "n levels"]
    rhythm: Float[Array, "n lags"]
    impacts: Float[Array, "n lags"]

    @classmethod
    def split(cls, joined: Float[Array, "n values"]) -> "Views":
        """Take apart views that lie side by side."""
        return cls(*jnp.split(joined, np.cumsum([LINES, LEVELS, LAGS]), axis=1))


def look_at(x: Float[Array, "n length"]) -> Views:
    """The views of windows at unit variance. Under `jit`, those that go unused cost nothing."""
    length = x.shape[1]
    bins = max(LINES, 1 << (length - 1).bit_length() - 1)
    spectrum = _transform(x * optimization_barrier(fade(x[:1], length, FADE) / length**0.5), bins)
    logs = optimization_barrier(_pool(jnp.log(power(spectrum) + FLOOR), LINES))
    white = spectrum * jnp.repeat(jnp.exp(-0.5 * _smooth(logs)), bins // LINES, axis=1)
    return Views(
        lines=jnp.sqrt(_pool(power(spectrum), LINES)),
        levels=_in_bands(logs, LEVELS),
        rhythm=_autocorrelation(x**2),
        impacts=_autocorrelation(jnp.abs(jnp.fft.ifft(white)[:, : length // 2])),
    )


def change_speed(views: Views, factor: Float[Array, "n 1"]) -> Views:
    """The views at `factor` times the speed. Lines and impacts move, and resonances stay."""
    resonances = _smooth(views.lines)
    bins = (jnp.arange(LINES)[None] + 1) / factor - 1
    lags = jnp.arange(LAGS)[None] + LAGS_PER_OCTAVE * jnp.log2(factor)
    nearest = jax.vmap(lambda row, at: map_coordinates(row, [at], 0, "nearest"))
    between = jax.vmap(lambda row, at: map_coordinates(row, [at], 1, "nearest"))
    return views._replace(
        lines=resonances * nearest(divide(views.lines, resonances), bins),
        rhythm=between(views.rhythm, lags),
        impacts=between(views.impacts, lags),
    )


def _autocorrelation(envelope: Float[Array, "n time"]) -> Float[Array, "n lags"]:
    swing = _pool(envelope - envelope.mean(axis=1, keepdims=True), POINTS)
    powers = power(_transform(swing, POINTS))
    return divide(_product(powers, _cosines()), powers.sum(axis=1, keepdims=True))


def _transform(x: Float[Array, "n time"], bins: int) -> Complex[Array, "n bins"]:
    """The barrier keeps XLA from fusing the padding into a loop that it cannot vectorise."""
    return jnp.fft.rfft(optimization_barrier(x), 2 * bins)[:, 1:]


def _pool(x: Float[Array, "n more"], count: int) -> Float[Array, "n count"]:
    """The means of `count` equal runs, once zeros have made the length a multiple of that."""
    runs = jnp.pad(x, ((0, 0), (0, -x.shape[1] % count))).reshape(len(x), count, -1)
    size = runs.shape[2]  # XLA is slow to reduce a short last axis.
    return reduce(jnp.add, jnp.unstack(runs, axis=2)) / size if size <= 8 else runs.mean(axis=2)


def _in_bands(x: Float[Array, "n lines"], count: int) -> Float[Array, "n count"]:
    return _product(x, _triangles(count) / _triangles(count).sum(axis=0))


def _smooth(x: Float[Array, "n lines"]) -> Float[Array, "n lines"]:
    return _product(_in_bands(x, RESONANCES), _triangles(RESONANCES).T)


@cache
def _triangles(count: int) -> Float[np.ndarray, "lines count"]:
    """Bands that overlap by half, and add up to 1 at every frequency."""
    place = np.clip((np.arange(LINES) + 0.5) / LINES * count - 0.5, 0, count - 1)
    return np.maximum(0, 1 - abs(place[:, None] - np.arange(count))).astype(np.float32)


@cache
def _cosines() -> Float[np.ndarray, "points lags"]:
    """Turns a power spectrum into its autocorrelation, blurred over the step between lags."""
    lags = 2 ** (np.arange(-LAGS, 0) / LAGS_PER_OCTAVE)
    phases = np.pi * np.outer(np.arange(1, POINTS + 1), lags)
    blur = np.exp(-0.5 * (0.6 * np.log(2) / LAGS_PER_OCTAVE * phases) ** 2)
    return np.where(blur > 1e-6, blur * np.cos(phases), 0).astype(np.float32)
