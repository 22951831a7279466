"""The network with wide first-layer kernels of Zhang et al. (2017), doi:10.3390/s17020425."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxbearing.models.products import apart, widen
from jaxbearing.models.time_conv import TimeConv, halve

STRIDE, WIDE_KERNEL = 16, 64
WIDTHS = (16, 32, 64, 64, 64)
HIDDEN = 100
MOMENTUM = 0.9
_GRAIN = STRIDE << len(WIDTHS)  # samples for each step in time that the last pooling leaves


class WDCNN(nn.Module):
    """Five stages of convolution, batch normalisation, ReLU and pooling, then a dense layer.

    Windows are filled up with zeros to a multiple of 512 samples, and to at least 1024.
    """

    classes: int

    @nn.compact
    def __call__(self, x: Float[Array, "n length"], train: bool) -> Float[Array, "n classes"]:
        def normalise(x: Array, name: str) -> Array:
            return nn.BatchNorm(not train, axis=0, momentum=MOMENTUM, name=name)(x)

        batch, length = x.shape
        margin, spare = (WIDE_KERNEL - STRIDE) // 2, max(-length % _GRAIN, 2 * _GRAIN - length)
        x = apart(jnp.pad(widen(x), ((0, 0), (margin, margin + spare))))
        # A stride of 16 over one channel is a stride of 1 over 16 channels.
        x = x.reshape(batch, -1, STRIDE).T
        for stage, width in enumerate(WIDTHS, start=1):
            size, padding = (WIDE_KERNEL // STRIDE, 0) if stage == 1 else (3, stage < len(WIDTHS))
            x = TimeConv(width, size, padding, use_bias=False, name=f"conv{stage}")(x)
            x = nn.relu(halve(normalise(x.reshape(width, -1), f"norm{stage}").reshape(x.shape)))
        x = nn.Dense(HIDDEN, use_bias=False, name="dense")(x.reshape(-1, batch).T)
        return nn.Dense(self.classes, name="output")(nn.relu(normalise(x.T, "norm").T))
