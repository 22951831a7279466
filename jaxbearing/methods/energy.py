"""The methods of the energy-matrix paper, and the baselines it compares them with."""

from dataclasses import dataclass, replace
from functools import partial

import flax.linen as nn
import jax
import jax.numpy as jnp
import optax
from jaxtyping import Array, Float

from jaxbearing.data.windows import Windows
from jaxbearing.errors import InputError
from jaxbearing.methods.estimator import Estimator
from jaxbearing.methods.method import Method
from jaxbearing.methods.network import Network, adam
from jaxbearing.models.energy_cnn import EnergyCNN
from jaxbearing.models.mlp import MLP
from jaxbearing.optim import loss_ratio_adam
from jaxbearing.signal.energy import energy_matrix


@dataclass(frozen=True)
class EnergyFeatures:
    """The energy matrix of each window: `log(energy + floor)` or, with no floor, as it is.

    Samples beyond the last whole multiple of `2**level` are left out.
    """

    wavelet: str = "db20"
    level: int = 8
    floor: float | None = 1e-5

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n rows columns"]:
        samples, bands = jnp.asarray(windows.samples), 2**self.level
        fitting = samples.shape[1] // bands * bands
        if not fitting:
            raise InputError(
                f"A window of {samples.shape[1]} samples is too short for {bands} bands. "
                f"Give a --window of {bands} or more."
            )
        matrices = energy_matrix(samples[:, :fitting], self.wavelet, self.level)
        return matrices if self.floor is None else jnp.log(matrices + self.floor)


def adaptive_adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam under the loss-ratio rule, applied once an epoch."""
    return loss_ratio_adam(learning_rate, accumulation_size=steps)


_INPUT = "The standardised log energies of 256 wavelet-packet bands"
_HIERARCHY = "one for the mode, and one for the severity of each faulty mode"
_RECIPE = Network(
    EnergyCNN,
    epochs=150,
    batch_size=10,
    learning_rate=0.004,
    head_rates={"mode": 0.0035, "ball": 0.0075},
    optimizer=adaptive_adam,
)


def ahdcnn() -> Method:
    """The paper's method: a hierarchy of CNNs, with the loss-ratio rule."""
    summary = f"{_INPUT} go to CNNs ({_HIERARCHY}), trained by Adam under the loss-ratio rule."
    return Method("ahdcnn", EnergyFeatures(), _RECIPE, summary, hierarchical=True, scaling="all")


def ahdcnn_literal() -> Method:
    """`ahdcnn` with the energies as they are, ReLU throughout and He's initial weights."""
    plain = partial(EnergyCNN, input_gain=1, weight_scale=2, output_scale=2, activation=nn.relu)
    return Method(
        "ahdcnn-literal",
        EnergyFeatures(floor=None),
        replace(_RECIPE, module=plain),
        f"The energies of 256 wavelet-packet bands go unscaled to CNNs ({_HIERARCHY}), trained by "
        "Adam under the loss-ratio rule.",
        hierarchical=True,
        scaling="none",
    )


def hdcnn() -> Method:
    """`ahdcnn` at fixed learning rates."""
    summary = f"{_INPUT} go to CNNs ({_HIERARCHY}), trained by Adam at fixed rates."
    learner = replace(_RECIPE, optimizer=adam)
    return replace(ahdcnn(), name="hdcnn", learner=learner, summary=summary)


def wpe_cnn() -> Method:
    """One CNN for all classes, at a fixed rate."""
    summary = f"{_INPUT} go to one CNN for all classes, trained by Adam at a fixed rate."
    return replace(hdcnn(), name="wpe-cnn", hierarchical=False, summary=summary)


def wpe_dnn() -> Method:
    """Fully connected networks in the same hierarchy."""
    summary = f"{_INPUT} go to dense ReLU networks ({_HIERARCHY}), trained by Adam at a fixed rate."
    learner = Network(MLP, epochs=150, batch_size=10, learning_rate=0.001)
    return replace(ahdcnn(), name="wpe-dnn", learner=learner, summary=summary)


def wpe_svm() -> Method:
    """Support vector machines in the same hierarchy."""
    from sklearn.svm import SVC

    summary = f"{_INPUT} go to support vector machines with a Gaussian kernel ({_HIERARCHY})."
    learner = Estimator(SVC(C=10, class_weight="balanced"))
    return replace(ahdcnn(), name="wpe-svm", learner=learner, summary=summary)
