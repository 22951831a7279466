"""Noise, changes of speed and changes of level, drawn on the device for `robust`."""

from dataclasses import dataclass, replace

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.ndimage import map_coordinates
from jaxtyping import Array, Float, PRNGKeyArray

from jaxbearing.data.windows import Windows
from jaxbearing.methods.method import Features
from jaxbearing.models.experts import Lesson
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.views import LAGS_PER_OCTAVE, Views

NOISE_BLOCK = 1024


@dataclass(frozen=True)
class Augmentation:
    """What is done to each training window."""

    snr_db: tuple[float, float] = (-10.0, 40.0)
    clear_db: float = 12.0
    small_change: float = 0.04
    small_share: float = 0.2
    octaves: float = 1.1
    jitter: float = 1.5

    def __call__(self, key: PRNGKeyArray, windows: Windows, features: Features) -> Lesson:
        x, keys = unit_variance(windows.samples), jax.random.split(key, 3)
        level, changed, small, large = jax.random.uniform(keys[0], (4, len(x), 1))
        snr_db = self.snr_db[0] + (self.snr_db[1] - self.snr_db[0]) * level**2.5
        noisy = x + 10 ** (-snr_db / 20) * white_noise(keys[1], *x.shape)
        seen = Views.split(jnp.asarray(features(replace(windows, samples=noisy))))
        small = (changed < self.small_share) * self.small_change * (2 * small - 1)
        broad = change_speed(seen, 2 ** (self.octaves * (2 * large - 1)))
        levels = broad.levels + self.jitter * white_noise(keys[2], *broad.levels.shape)
        clear = snr_db[:, 0] > self.clear_db
        return Lesson(change_speed(seen, 1 + small), broad._replace(levels=levels), clear)


def change_speed(seen: Views, factor: Float[Array, "n 1"]) -> Views:
    """The views at `factor` times the speed: lines and rhythm move, and resonances stay."""
    bins, lags = (jnp.arange(view.shape[1])[None] for view in (seen.lines, seen.rhythm))
    lines = jax.vmap(lambda row, at: map_coordinates(row, [at], 0, "mirror"))
    rhythm = jax.vmap(lambda row, at: map_coordinates(row, [at], 1, "nearest"))
    return seen._replace(
        lines=lines(seen.lines, (bins + 1) / factor - 1),
        rhythm=rhythm(seen.rhythm, lags + LAGS_PER_OCTAVE * jnp.log2(factor)),
    )


def white_noise(key: PRNGKeyArray, rows: int, length: int) -> Float[Array, "rows length"]:
    """Standard normal noise at the cost of one row of random bits: a fixed block in fresh signs."""
    width = min(length, NOISE_BLOCK)
    block = np.random.default_rng(0).standard_normal((rows, 1, width), np.float32)
    signs = jax.random.rademacher(key, (1, -(-length // width), width), jnp.float32)
    return (block * signs).reshape(rows, -1)[:, :length]
