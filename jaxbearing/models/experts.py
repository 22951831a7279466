"""Two dense networks: one that sees through noise, and one that carries over to other speeds."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from jaxbearing.models.mlp import MLP
from jaxbearing.signal.views import Views


class Lesson(NamedTuple):
    """A training batch as each expert sees it, and which of its windows got little noise."""

    fine: Views
    broad: Views
    clear: Bool[Array, " n"]


class Experts(nn.Module):
    """A fine expert, a broad one, and a gate that tells whether a window is clear of noise.

    Given `views`, it returns the log-probabilities of their mixture. Given a `Lesson`, it returns
    the sum of their own log-probabilities, so that each one learns as if it were alone.
    """

    classes: int
    widths: tuple[int, ...] = (64, 64)
    trust: float = 0.75

    @nn.compact
    def __call__(self, x: Float[Array, "n values"] | Lesson) -> Float[Array, "n classes"]:
        near, far = x[:2] if isinstance(x, Lesson) else (Views.split(x),) * 2

        def ask(name: str, outputs: int, *inputs: Array) -> Array:
            return nn.log_softmax(MLP(outputs, self.widths, name=name)(jnp.hstack(inputs)))

        fine = ask("fine", self.classes, near.lines - 1.2, near.levels / 2 + 0.75, 8 * near.rhythm)
        broad = ask("broad", self.classes, far.levels / 2 + 0.75, 4 * far.rhythm)
        noisy, clear = jnp.hsplit(ask("gate", 2, near.levels / 2 + 0.75), 2)
        if isinstance(x, Lesson):
            return fine + jnp.where(x.clear[:, None], clear + broad, noisy)
        share = self.trust * jnp.exp(clear)
        return jnp.logaddexp(jnp.log(share) + broad, jnp.log1p(-share) + fine)
