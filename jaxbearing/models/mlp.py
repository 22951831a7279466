"""A plain fully connected network."""

import flax.linen as nn
from jaxtyping import Array, Float


class MLP(nn.Module):
    """Dense layers with ReLU on the flattened input, then the logits."""

    classes: int
    widths: tuple[int, ...] = (64, 32)

    @nn.compact
    def __call__(self, x: Float[Array, "n ..."]) -> Float[Array, "n classes"]:
        x = x.reshape(len(x), -1)
        for width in self.widths:
            x = nn.relu(nn.Dense(width)(x))
        return nn.Dense(self.classes)(x)
