"""The scalogram paper's "eight characteristics", which it never lists, in both likely readings."""

from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxbearing.data.windows import Windows
from jaxbearing.methods.method import Method
from jaxbearing.methods.multipath import settling_adam
from jaxbearing.methods.network import Network
from jaxbearing.models.feature_cnn import FeatureCNN
from jaxbearing.signal.denoising import denoise
from jaxbearing.signal.energy import band_energies
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.statistics import time_statistics


@dataclass(frozen=True)
class EightEnergies:
    """`log(share + floor)` of the denoised window's energy, in each band of a 3-level tree."""

    floor: float = 1e-5

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n 8"]:
        return jnp.log(band_energies(denoise(windows.samples), level=3) + self.floor)


@dataclass(frozen=True)
class EightStatistics:
    """The `time_statistics` of the denoised window, with their long tails drawn in by `arcsinh`.

    The RMS and the peak are relative to the RMS before denoising, so sensor gain cannot show.
    """

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n 8"]:
        return jnp.arcsinh(time_statistics(denoise(unit_variance(windows.samples))))


_RECIPE = Network(
    FeatureCNN,
    epochs=200,
    learning_rate=0.01,
    optimizer=settling_adam,
    validation=0.12,
    patience=10,
)
_SUMMARY = (
    "Each window is denoised by a 3-level wavelet packet tree. Its {} go standardised to a small "
    "CNN, trained by Adam on overlapping windows until the loss on a held-out part stops falling."
)


def eight_features() -> Method:
    """The characteristics as the energies of the tree's eight bands."""
    summary = _SUMMARY.format("log energies in the 8 bands")
    return Method("eight-features", EightEnergies(), _RECIPE, summary, overlap=0.75)


def eight_statistics() -> Method:
    """The characteristics as eight time-domain statistics."""
    summary = _SUMMARY.format("8 time-domain statistics")
    return Method("eight-statistics", EightStatistics(), _RECIPE, summary, overlap=0.75)
