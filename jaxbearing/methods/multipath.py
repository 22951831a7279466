"""The method of the scalogram paper, and the same network without the wavelet stages."""

from dataclasses import dataclass, replace
from functools import partial
from math import ceil, sqrt

import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float, Int

from jaxbearing.data.windows import Windows
from jaxbearing.methods.method import Method
from jaxbearing.methods.network import Network
from jaxbearing.models.multipath import STRIDE, MultiPath
from jaxbearing.signal.colour import to_rgb
from jaxbearing.signal.denoising import denoise
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.scaling import root
from jaxbearing.signal.scalogram import scalogram


@dataclass(frozen=True)
class ScalogramImages:
    """Each window's Morlet scalogram as an RGB image, on a colour scale that all windows share.

    The colour follows the square root of the magnitude, so that faint rows show too.

    Attributes:
        brightest: The magnitude of the last colour, in multiples of the window's RMS.
    """

    denoised: bool = True
    brightest: float = 2.25

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n 64 64 3"]:
        x = denoise(windows.samples) if self.denoised else windows.samples
        magnitudes = scalogram(unit_variance(x), windows.fs)
        return to_rgb(root(magnitudes / self.brightest), limits=(0, 1))


@dataclass(frozen=True)
class RawImages:
    """Each window at unit variance, folded row by row into a square of one channel.

    Where the length does not allow a square that the network takes, zeros fill the last rows.
    """

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n rows columns 1"]:
        x = unit_variance(windows.samples)
        count, length = x.shape
        columns = STRIDE * ceil(sqrt(length) / STRIDE)
        x = jnp.pad(x, ((0, 0), (0, -length % (STRIDE * columns))))
        return x.reshape(count, -1, columns, 1)


def settling_adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam at a rate that warms up, then halves every epoch, down to a tenth.

    On little data an epoch is too short for that, so a halving takes at least 150 steps.
    """
    factor = optax.warmup_exponential_decay_schedule(
        0, 1, warmup_steps=30, transition_steps=max(steps, 150), decay_rate=0.5, end_value=0.1
    )
    return optax.adam(lambda step: learning_rate * factor(step))


def smoothed_cross_entropy(logits: Float[Array, "n classes"], labels: Int[Array, " n"]) -> Array:
    """Cross-entropy with 5% of each label spread over all classes, which curbs overfitting."""
    targets = optax.smooth_labels(jax.nn.one_hot(labels, logits.shape[-1]), 0.05)
    return optax.softmax_cross_entropy(logits, targets)


_NETWORK = (
    "four parallel paths of five convolution and pooling stages with channel attention, trained "
    "by Adam on overlapping windows until the loss on a held-out part of them stops falling"
)
_RECIPE = Network(
    MultiPath,
    epochs=200,
    batch_size=16,
    learning_rate=0.004,
    optimizer=settling_adam,
    loss=smoothed_cross_entropy,
    validation=0.12,
    patience=3,
)


def multipath() -> Method:
    """The paper's method: denoising, the scalogram in colour, and the multi-path network."""
    summary = (
        "Each window is denoised by a 3-level wavelet packet tree. Its 64 x 64 Morlet scalogram, "
        f"as a standardised RGB image, goes to {_NETWORK}. A weighted sum of the image over time "
        "joins the paths in the hidden layer."
    )
    return Method("multipath", ScalogramImages(), _RECIPE, summary, scaling="centred", overlap=0.75)


def multipath_raw() -> Method:
    """The same paths and recipe on the samples themselves.

    A row's mean is only noise here, so the weighted sum would do harm. The image is a quarter the
    size, so four times the windows cost no more.
    """
    summary = f"Each window, standardised and folded into a square, goes to {_NETWORK}."
    learner = replace(_RECIPE, module=partial(MultiPath, summation=False))
    return Method("multipath-raw", RawImages(), learner, summary, scaling="all", overlap=0.9375)
