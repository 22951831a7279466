"""A convolution along time as one matrix product.

Signals are held as (channel, time, batch), so a shift in time is a contiguous slice.
"""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxbearing.models.products import apart, multiply_patches


class TimeConv(nn.Module):
    """`nn.Conv` with `padding` zeros at each end, and with the same parameters."""

    features: int
    kernel_size: int
    padding: int
    use_bias: bool = True
    kernel_init: nn.initializers.Initializer = nn.initializers.lecun_uniform()

    @nn.compact
    def __call__(self, x: Float[Array, "c time n"]) -> Float[Array, "features steps n"]:
        channels, time, batch = x.shape
        shape = (self.kernel_size, channels, self.features)
        kernel = self.param("kernel", self.kernel_init, shape)
        columns = (time + 2 * self.padding - self.kernel_size + 1) * batch

        def shifted(x: Array) -> Array:
            x = apart(jnp.pad(x, ((0, 0), (self.padding * batch,) * 2)))
            return jnp.concatenate([x[:, tap * batch :][:, :columns] for tap in range(shape[0])])

        weights, x = kernel.reshape(-1, self.features), apart(x).reshape(channels, -1)
        product = multiply_patches(weights, shifted, x, kernel.dtype)
        if self.use_bias:
            product += self.param("bias", nn.initializers.zeros, (self.features,))[:, None]
        return apart(product).reshape(self.features, -1, batch)


def halve(x: Float[Array, "c time n"]) -> Float[Array, "c time//2 n"]:
    """Max pooling over pairs of steps. An odd one at the end is dropped."""
    channels, time, batch = x.shape
    pairs = x[:, : time - time % 2].reshape(channels, -1, 2, batch)
    return jnp.maximum(pairs[:, :, 0], pairs[:, :, 1])
