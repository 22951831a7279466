"""A small convolutional network on a short vector of features."""

import flax.linen as nn
from jaxtyping import Array, Float

WIDTHS = (16, 32)
HIDDEN = 32


class FeatureCNN(nn.Module):
    """Two convolutions of size 3 along the vector, max pooling, a dense layer and the logits."""

    classes: int

    @nn.compact
    def __call__(self, features: Float[Array, "n features"]) -> Float[Array, "n classes"]:
        init = nn.initializers.he_uniform()
        x = features[..., None]
        for stage, width in enumerate(WIDTHS, start=1):
            x = nn.relu(nn.Conv(width, (3,), kernel_init=init, name=f"conv{stage}")(x))
        x = nn.max_pool(x, (2,), (2,)).reshape(len(x), -1)
        x = nn.relu(nn.Dense(HIDDEN, kernel_init=init, name="dense")(x))
        return nn.Dense(self.classes, kernel_init=nn.initializers.zeros, name="output")(x)
