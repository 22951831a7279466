"""The noise and the changes of speed that `robust` trains on, drawn on the device."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float, PRNGKeyArray

from jaxbearing.data.windows import Windows
from jaxbearing.models.experts import Lesson
from jaxbearing.models.products import apart
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.views import LAGS, LEVELS, Views, change_speed, look_at

NOISE_BLOCK = 1024
DRIFTS = 8  # slow waves along the lag axis


@dataclass(frozen=True)
class Augmentation:
    """Turns a batch of windows into a `Lesson`: a quarter for the broad expert, the rest fine.

    Attributes:
        snr_db: The range of the fine expert's noise, most of which is near the low end.
        clear_db: Above this a window counts as clear, and goes to the broad expert.
        broad_db: The broad expert's heaviest noise in training. More teaches it the wrong bands.
        small_change: The most that the fine expert's speed changes, as a fraction.
        changed_share: The fraction of its windows whose speed changes.
        octaves: The most that the broad expert's speed changes, in doublings.
        tilt: How far a doubling of speed lifts the highest level over the lowest.
        level_jitter: The spread of the noise on each level. It is larger in the lowest bands.
        impact_jitter: The spread of the noise on the impacts.
        swapped_share: The fraction of windows with another's impacts, as after a stray knock.
    """

    snr_db: tuple[float, float] = (-10.0, 60.0)
    clear_db: float = 14.0
    broad_db: float = 22.0
    small_change: float = 0.04
    changed_share: float = 0.25
    octaves: float = 1.3
    tilt: float = 1.0
    level_jitter: float = 1.5
    impact_jitter: float = 0.06
    swapped_share: float = 0.125

    def __call__(self, key: PRNGKeyArray, windows: Windows) -> Lesson:
        x, keys = unit_variance(windows.samples), jax.random.split(key, 3)
        count, (lowest, highest) = len(x) * 3 // 4, self.snr_db
        level, speed, depth = jax.random.uniform(keys[0], (3, len(x), 1))
        heavy = lowest + (highest - lowest) * level[:count] ** 4
        light = self.broad_db + (highest - self.broad_db) * level[count:]
        noise_share = 1 / (1 + 10 ** (jnp.vstack([heavy, light]) / 10))
        signal, noise = apart(jnp.sqrt(jnp.array([1 - noise_share, noise_share])))
        x = signal * x + noise * white_noise(keys[1], *x.shape)
        speed, depth = 2 * speed - 1, 2 * depth - 1
        return Lesson(
            self._fine(look_at(x[:count]), speed[:count]),
            self._broad(look_at(x[count:]), speed[count:], depth[count:], keys[2]),
            heavy[:, 0] > self.clear_db,
        )

    def _fine(self, views: Views, speed: Array) -> Views:
        count = round(self.changed_share * len(speed))
        some = jax.tree.map(lambda view: view[:count], views)
        changed = change_speed(some, 1 + self.small_change * speed[:count])
        return jax.tree.map(lambda new, old: jnp.vstack([new, old[count:]]), changed, views)

    def _broad(self, views: Views, speed: Array, depth: Array, key: PRNGKeyArray) -> Views:
        """Faster impacts are sharper. What else speed does cannot be foreseen, so it is noise."""
        octaves = self.octaves * speed
        views = change_speed(views, 2**octaves)
        noise = white_noise(key, len(speed), LEVELS + LAGS + DRIFTS)
        on_levels, on_lags, drifts = jnp.split(noise, [LEVELS, LEVELS + LAGS], axis=1)
        height = np.arange(LEVELS)[None] / LEVELS
        levels = views.levels + self.tilt * octaves * (height - 0.15)
        waves = np.cos(np.pi * np.outer(range(DRIFTS), range(LAGS)) / LAGS) / DRIFTS**0.5
        swapped = np.arange(len(speed))[:, None] < self.swapped_share * len(speed)
        impacts = jnp.where(swapped, views.impacts[::-1], views.impacts) * 2**depth
        return views._replace(
            levels=levels + self.level_jitter * (1 + 1.5 * np.exp(-8 * height)) * on_levels,
            impacts=impacts + self.impact_jitter * (on_lags + drifts @ waves),
        )


def white_noise(key: PRNGKeyArray, rows: int, length: int) -> Float[Array, "rows length"]:
    """Standard normal noise at the cost of one row of random bits: a fixed block in fresh signs."""
    width = min(length, NOISE_BLOCK)
    block = np.random.default_rng(0).standard_normal((rows, 1, width), np.float32)
    signs = jax.random.rademacher(key, (1, -(-length // width), width), jnp.float32)
    return (apart(signs) * block).reshape(rows, -1)[:, :length]
