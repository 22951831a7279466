"""`envelope`: the mode of a bearing that training has not seen, on any rig."""

from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, Float

from jaxbearing.data.windows import Windows
from jaxbearing.methods.fresh import annealed_adam
from jaxbearing.methods.method import Method
from jaxbearing.methods.primed import PrimedNetwork
from jaxbearing.models.evidence import SharedEvidence
from jaxbearing.signal.envelope import ORDERS, envelope_spectra

SLIP_STEPS = 13
WEIGHT_DECAY = 0.003


@dataclass(frozen=True)
class FaultLines:
    """How far the lines of each fault order stand above the floor of the envelope spectrum.

    For each of the inner, outer, ball and cage orders there are four logarithms: of its first
    harmonic, its second, its higher ones, and the strongest line at any order, which tells a
    bearing's own fault from a neighbour's. None depends on gain, speed, rate or geometry.

    Attributes:
        slip: The fraction by which an order may be off. Its harmonics all move together.
        span: The orders between which the floor and the strongest line are measured.
        faint: A depth of modulation that healthy bearings show too. The floor is never lower.
    """

    harmonics: int = 4
    slip: float = 0.015
    span: tuple[float, float] = (1.5, 16.0)
    faint: float = 0.2

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n 4 4"]:
        spectra = envelope_spectra(windows.samples, windows.fs, windows.rpm, levels=1)[:, 0]
        return jax.vmap(self._of_spectrum)(spectra, jnp.asarray(windows.orders))

    def _of_spectrum(
        self, spectrum: Float[Array, " steps"], orders: Float[Array, "4"]
    ) -> Float[Array, "4 4"]:
        within = slice(*np.searchsorted(ORDERS, self.span))
        heights = jnp.log1p(spectrum / jnp.hypot(jnp.median(spectrum[within]), self.faint))
        slips = 1 + np.linspace(-self.slip, self.slip, SLIP_STEPS)
        combs = orders[:, None, None] * np.outer(slips, np.arange(1, self.harmonics + 1))[None]
        tried = jnp.interp(combs, ORDERS, heights)
        lines = tried[np.arange(len(orders)), (tried.sum(-1) + tried[..., 0]).argmax(-1)]
        # All four rows repeat it. Halved, it counts once in the distance between two windows.
        strongest = jnp.full(len(orders), heights[within].max() / 2)
        return jnp.column_stack([lines[:, :2], lines[:, 2:].mean(-1), strongest])


def decayed_adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam with a penalty on the squared weights, at a rate that falls to zero."""
    annealed = annealed_adam(learning_rate, steps, epochs)
    return optax.chain(optax.add_decayed_weights(WEIGHT_DECAY), annealed)


def envelope() -> Method:
    """A few weights on the lines at the fault orders, shared between the faults."""
    learner = PrimedNetwork(
        SharedEvidence, epochs=20, batch_size=256, learning_rate=0.05, optimizer=decayed_adam
    )
    return Method(
        "envelope",
        FaultLines(),
        learner,
        "The heights of each fault order's harmonics in the whitened envelope spectrum are scored "
        "by weights that all faults share, and a linear layer names the mode. Three quarters of "
        "the training examples of each standard mode are simulated.",
        scaling="all",
        window_seconds=1.0,
        modes_only=True,
        needs_orders=True,
        any_rig=True,
    )
