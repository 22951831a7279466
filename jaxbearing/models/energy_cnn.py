"""The convolutional network of the energy-matrix paper."""

from collections.abc import Callable

import flax.linen as nn
from jaxtyping import Array, Float

from jaxbearing.models.layers import ConvPool, batch_last

STAGES = ((8, 8), (16, 4), (16, 2))  # channels and kernel size, from the paper's table 1
HIDDEN = 10


class EnergyCNN(nn.Module):
    """Three stages of convolution and pooling, a dense layer of 10, and the logits.

    Attributes:
        input_gain: Multiplies the input. At 1, Adam's first steps at the paper's rates can
            saturate the dense layer, and the loss-ratio rule then freezes the run there.
        weight_scale: The variance of the initial weights times their fan-in. He's rule is 2.
        output_scale: The same for the last layer.
        activation: That of the dense layer. The convolutions use ReLU.
    """

    classes: int
    input_gain: float = 0.3
    weight_scale: float = 1.0
    output_scale: float = 8.0
    activation: Callable[[Array], Array] = nn.tanh

    @nn.compact
    def __call__(self, matrices: Float[Array, "n h w"]) -> Float[Array, "n classes"]:
        init, last = (
            nn.initializers.variance_scaling(scale, "fan_in", "uniform")
            for scale in (self.weight_scale, self.output_scale)
        )
        x = batch_last(self.input_gain * matrices[..., None])
        for stage, (channels, size) in enumerate(STAGES, start=1):
            x = nn.relu(ConvPool(channels, size, init, name=f"conv{stage}")(x))
        x = batch_last(x).reshape(len(matrices), -1)
        x = self.activation(nn.Dense(HIDDEN, kernel_init=init, name="dense")(x))
        return nn.Dense(self.classes, kernel_init=last, name="output")(x)
