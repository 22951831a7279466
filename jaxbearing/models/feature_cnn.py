"""A small convolutional network on a short vector of features."""

import flax.linen as nn
from jaxtyping import Array, Float

from jaxbearing.models.time_conv import TimeConv, halve

WIDTHS = (16, 32)
HIDDEN = 32


class FeatureCNN(nn.Module):
    """Two convolutions of size 3 along the vector, max pooling, a dense layer and the logits."""

    classes: int

    @nn.compact
    def __call__(self, features: Float[Array, "n features"]) -> Float[Array, "n classes"]:
        init = nn.initializers.he_uniform()
        x = features.T[None]
        for stage, width in enumerate(WIDTHS, start=1):
            x = nn.relu(TimeConv(width, 3, 1, kernel_init=init, name=f"conv{stage}")(x))
        x = halve(x).T.reshape(len(features), -1)
        x = nn.relu(nn.Dense(HIDDEN, kernel_init=init, name="dense")(x))
        return nn.Dense(self.classes, kernel_init=nn.initializers.zeros, name="output")(x)
