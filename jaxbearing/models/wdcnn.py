"""The network with wide first-layer kernels of Zhang et al. (2017), doi:10.3390/s17020425.

Signals are held as (channel, time, batch), so a shift in time is a contiguous slice, and each
convolution is one matrix product.
"""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxbearing.models.products import apart, multiply_patches, widen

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
            x = Conv(width, size, padding, name=f"conv{stage}")(x)
            pairs = normalise(x.reshape(width, -1), f"norm{stage}").reshape(width, -1, 2, batch)
            x = nn.relu(jnp.maximum(pairs[:, :, 0], pairs[:, :, 1]))
        x = nn.Dense(HIDDEN, use_bias=False, name="dense")(x.reshape(-1, batch).T)
        return nn.Dense(self.classes, name="output")(nn.relu(normalise(x.T, "norm").T))


class Conv(nn.Module):
    """`nn.Conv` along time, with no bias, which batch normalisation would take away again."""

    features: int
    kernel_size: int
    padding: int

    @nn.compact
    def __call__(self, x: Float[Array, "c time n"]) -> Float[Array, "features steps n"]:
        channels, time, batch = x.shape
        shape = (self.kernel_size, channels, self.features)
        kernel = self.param("kernel", nn.initializers.lecun_uniform(), shape)
        columns = (time + 2 * self.padding - self.kernel_size + 1) * batch

        def shifted(x: Array) -> Array:
            x = apart(jnp.pad(x, ((0, 0), (self.padding * batch,) * 2)))
            return jnp.concatenate([x[:, tap * batch :][:, :columns] for tap in range(shape[0])])

        weights, x = kernel.reshape(-1, self.features), apart(x).reshape(channels, -1)
        product = multiply_patches(weights, shifted, x, kernel.dtype)
        return apart(product).reshape(self.features, -1, batch)
