"""`robust`: mode and severity for a known machine, under noise and changing load."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from jaxbearing.data.windows import Windows
from jaxbearing.methods.augmentation import Augmentation
from jaxbearing.methods.fresh import FreshNetwork, annealed_adam
from jaxbearing.methods.method import Method
from jaxbearing.models.experts import Experts
from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.views import look_at


def window_views(windows: Windows) -> Float[Array, "n values"]:
    """The `Views` of each window, side by side."""
    return map_windows(_joined_views, windows.samples)


def _joined_views(x: Float[Array, "n length"]) -> Float[Array, "n values"]:
    return jnp.hstack(look_at(unit_variance(x)))


def surprise(log_probabilities: Float[Array, "n classes"], labels: Int[Array, " n"]) -> Array:
    """Cross-entropy, for outputs that are log-probabilities already."""
    return -(log_probabilities * jax.nn.one_hot(labels, log_probabilities.shape[1])).sum(axis=1)


def robust() -> Method:
    """Two experts on the spectrum and the rhythm, trained on fresh windows with fresh noise."""
    learner = FreshNetwork(
        Experts,
        epochs=10,
        batch_size=128,
        learning_rate=0.004,
        optimizer=annealed_adam,
        loss=surprise,
        augment=Augmentation(),
    )
    summary = (
        "The lines and broad levels of each window's spectrum and the autocorrelation of its "
        "envelope go to two dense networks, mixed by a gate that judges the noise. They train on "
        "windows, white noise and speed changes drawn afresh at every step."
    )
    return Method("robust", window_views, learner, summary, scaling="none", own_noise=True)
