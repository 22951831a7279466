"""From places in recordings to features, with noise added on the way if asked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import jax
import numpy as np
from jaxtyping import Array, ArrayLike, PRNGKeyArray

from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Places, cut_windows
from jaxbearing.errors import InputError
from jaxbearing.methods.chunks import in_chunks
from jaxbearing.methods.method import Method
from jaxbearing.signal.noise import add_noise, unit_variance

SAMPLES_PER_CHUNK = 2**18

NoiseReference = Literal["window", "fixed"]


class Noise(NamedTuple):
    """White Gaussian noise, relative to each `window`'s own power or to a `fixed` power of 1.

    The noisy window is scaled to unit variance, or the noise's level would reveal its class.
    """

    snr_db: float
    reference: NoiseReference
    seed: int

    def add(self, key: PRNGKeyArray, samples: ArrayLike) -> Array:
        """The windows with one draw of this noise, at unit variance."""
        power = 1.0 if self.reference == "fixed" else None
        return unit_variance(add_noise(key, samples, self.snr_db, power))


def extract(
    method: Method,
    recordings: Sequence[Recording],
    places: Places,
    window: int,
    noise: Noise | None = None,
) -> np.ndarray:
    """The features of each window. A window gets the same noise whichever method asks."""
    require_orders(method, recordings)

    def features(places: Places) -> ArrayLike:
        windows = cut_windows(recordings, places, window)
        if noise:
            noisy = _add_noise(windows.samples, places, noise.snr_db, noise.seed, noise.reference)
            windows = replace(windows, samples=noisy)
        return np.asarray(method.features(windows), np.float32)

    return in_chunks(features, places, max(1, SAMPLES_PER_CHUNK // window))


def distinct(groups: Sequence[Places]) -> tuple[Places, list[np.ndarray]]:
    """The windows that occur in any group, and each group as rows of those."""
    keys = [group[:, 0] << 40 | group[:, 1] for group in groups]
    unique = np.unique(np.concatenate(keys))
    places = np.column_stack([unique >> 40, unique & (2**40 - 1)])
    return places, [np.searchsorted(unique, group) for group in keys]


@partial(jax.jit, static_argnames="reference")
def _add_noise(
    samples: Array, places: Array, snr_db: float, seed: int, reference: NoiseReference
) -> Array:
    def one(window: Array, place: Array) -> Array:
        key = jax.random.fold_in(jax.random.fold_in(jax.random.key(seed), place[0]), place[1])
        return Noise(snr_db, reference, seed).add(key, window)

    return jax.vmap(one)(samples, places)


def require_orders(method: Method, recordings: Sequence[Recording]) -> None:
    """Refuse a recording with no rpm or no fault orders, if the method needs those."""
    for recording in recordings:
        if method.needs_orders and (recording.rpm is None or recording.orders is None):
            raise InputError(
                f"{recording.source}: the method {method.name} needs the shaft speed and the fault "
                "orders. Give --rpm and --bearing (or --orders), or those columns in the manifest."
            )
