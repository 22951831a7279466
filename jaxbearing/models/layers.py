"""A convolution and its max pooling as one matrix product.

XLA's own convolution is slow on small images, above all on a CPU and under `vmap`. A `k x k`
convolution followed by 2 x 2 pooling reads one `(k + 1) x (k + 1)` patch per pooled pixel. So
the kernel is placed in each of that patch's four corners, all four are multiplied with all
patches at once, and the largest result is kept.

Images are held as (channel, height, width, batch), which makes every copy a long contiguous one.
"""

from functools import partial

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int, Real

from jaxbearing.models.products import apart, multiply_patches, widen


def batch_last(images: Float[Array, "n h w c"]) -> Float[Array, "c h w n"]:
    """Go from Flax's layout to that of `ConvPool`, or back."""
    return jnp.swapaxes(images, 0, 3)


class ConvPool(nn.Module):
    """`nn.Conv(padding="SAME")`, then 2 x 2 `nn.max_pool`, on images laid out by `batch_last`.

    The parameters are those of `nn.Conv`, in name and shape. The kernel is square, and the
    image's sides are even. It multiplies in the kernel's type, and returns float32 or more.
    """

    features: int
    kernel_size: int
    kernel_init: nn.initializers.Initializer = nn.initializers.lecun_normal()

    @nn.compact
    def __call__(self, x: Float[Array, "c h w n"]) -> Float[Array, "features h/2 w/2 n"]:
        channels, height, width, batch = x.shape
        shape = (self.kernel_size, self.kernel_size, channels, self.features)
        kernel = self.param("kernel", self.kernel_init, shape)
        bias = self.param("bias", nn.initializers.zeros, (self.features,))
        cut = partial(_patches, size=self.kernel_size)
        corners = multiply_patches(_in_four_corners(widen(kernel)), cut, x, kernel.dtype)
        pooled = _largest(corners.reshape(4, self.features, -1)) + bias[:, None]
        return apart(pooled).reshape(-1, height // 2, width // 2, batch)


def _in_four_corners(kernel: Float[Array, "k k c f"]) -> Float[Array, "patch four_f"]:
    size, _, _, features = kernel.shape
    padded = jnp.pad(apart(kernel), ((1, 1), (1, 1), (0, 0), (0, 0)))
    corners = [padded[i : i + size + 1, j : j + size + 1] for i in (1, 0) for j in (1, 0)]
    return jnp.stack(corners, axis=3).reshape(-1, 4 * features)


def _patches(x: Real[Array, "c h w n"], size: int) -> Real[Array, "patch pixels"]:
    """One column per pooled pixel. With odd and even pixels apart, each shift is a plain slice."""
    channels, height, width, batch = x.shape
    rows, columns = height // 2, width // 2
    reach = (size - 1) // 2
    before, after = (reach + 1) // 2, (size - reach) // 2
    shifts = [divmod(2 * before - reach + tap, 2) for tap in range(size + 1)]

    x = apart(x).reshape(channels, rows, 2, columns, 2, batch)
    x = apart(x.transpose(4, 2, 0, 1, 3, 5)).reshape(2, 2, channels, rows, -1)
    margins = ((0, 0),) * 3 + ((before, after), (before * batch, after * batch))
    x = apart(jnp.pad(x, margins))

    across = [x[odd, ..., j * batch : (j + columns) * batch] for j, odd in shifts]
    x = apart(jnp.stack(across, axis=1)).reshape(2, (size + 1) * channels, -1)
    row = columns * batch
    down = [x[odd, :, i * row : (i + rows) * row] for i, odd in shifts]
    return jnp.stack(down).reshape(-1, rows * row)


@jax.custom_jvp
def _largest(corners: Float[Array, "4 f pixels"]) -> Float[Array, "f pixels"]:
    a, b, c, d = corners
    return jnp.maximum(jnp.maximum(a, b), jnp.maximum(c, d))


@_largest.defjvp
def _largest_jvp(primals: tuple[Array], tangents: tuple[Array]) -> tuple[Array, Array]:
    """Among equals the first takes the whole gradient, as in `nn.max_pool`."""
    (corners,), (tangent,) = primals, tangents
    largest = _largest(corners)
    a, b, c, _ = (corner == largest for corner in corners)
    winner: Int[Array, "f pixels"] = jnp.where(a, 0, jnp.where(b, 1, jnp.where(c, 2, 3)))
    won = apart(winner)[None] == jnp.arange(4)[:, None, None]
    return largest, jnp.where(won, tangent, 0).sum(axis=0)
