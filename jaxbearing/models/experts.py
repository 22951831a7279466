"""Two dense networks: one that sees through noise, and one that carries over to other speeds."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from jaxbearing.models.mlp import MLP
from jaxbearing.models.products import apart
from jaxbearing.signal.views import Views


class Lesson(NamedTuple):
    """A training batch: some windows for the fine expert, and the rest for the broad one.

    Attributes:
        clear: Which of the fine expert's windows got little noise.
    """

    fine: Views
    broad: Views
    clear: Bool[Array, " n"]


class Experts(nn.Module):
    """A fine expert, a broad one, and a gate that tells whether a window is clear of noise.

    Given joined `Views`, it returns the log-probabilities of their mixture. Given a `Lesson`, it
    returns each one's own for its own windows, so that none learns to lean on another.

    Attributes:
        trust: The broad expert's share in a clear window. Where it cannot tell two classes
            apart, the fine expert's share decides.
    """

    classes: int
    widths: tuple[int, ...] = (64, 64)
    trust: float = 0.7

    @nn.compact
    def __call__(self, x: Float[Array, "n values"] | Lesson) -> Float[Array, "n classes"]:
        near, far = x[:2] if isinstance(x, Lesson) else (Views.split(x),) * 2

        def ask(name: str, outputs: int, *inputs: Array) -> Array:
            joined = apart(jnp.hstack(inputs))
            return nn.log_softmax(MLP(outputs, self.widths, name=name)(joined))

        levels = _centred(near.levels)
        fine = ask("fine", self.classes, (near.lines - 0.9) / 2, levels, 8 * near.rhythm)
        broad = ask("broad", self.classes, _centred(far.levels), 8 * far.impacts)
        noisy, clear = jnp.hsplit(ask("gate", 2, levels), 2)
        if isinstance(x, Lesson):
            return jnp.vstack([fine + jnp.where(x.clear[:, None], clear, noisy), broad])
        share = jnp.log(self.trust) + clear
        return jnp.logaddexp(share + broad, jnp.log1p(-jnp.exp(share)) + fine)


def _centred(levels: Array) -> Array:
    return (levels + 1.5) / 2
