"""`robust`: mode and severity for a known machine, under noise and changing load."""

import jax
import optax
from jaxtyping import Array, Float, Int

from jaxbearing.data.windows import Windows
from jaxbearing.methods.augmentation import Augmentation
from jaxbearing.methods.fresh import FreshNetwork
from jaxbearing.methods.method import Method
from jaxbearing.models.experts import Experts
from jaxbearing.signal.views import views


def window_views(windows: Windows) -> Float[Array, "n values"]:
    """The lines, levels and rhythm of each window."""
    return views(windows.samples)


def annealed_adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam at a rate that falls to zero along half a cosine."""
    return optax.adam(optax.cosine_decay_schedule(learning_rate, steps * epochs))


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
