"""A network that weighs the lines of every fault by the same rule."""

import flax.linen as nn
from jaxtyping import Array, Float


class SharedEvidence(nn.Module):
    """One set of weights scores each fault order, and the logits are linear in those scores.

    What one mode's bearings teach about lines thus holds for the others, and there are too few
    weights to remember a bearing by.
    """

    classes: int

    @nn.compact
    def __call__(self, x: Float[Array, "n faults features"]) -> Float[Array, "n classes"]:
        evidence = nn.Dense(1, use_bias=False, kernel_init=nn.initializers.constant(0.1))(x)
        return nn.Dense(self.classes, kernel_init=nn.initializers.zeros)(evidence[..., 0])
