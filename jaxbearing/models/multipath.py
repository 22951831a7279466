"""The multi-path attention network of the scalogram paper."""

import flax.linen as nn
import jax.numpy as jnp
from jaxtyping import Array, Float

from jaxbearing.errors import InputError
from jaxbearing.models.layers import ConvPool, batch_last

KERNEL_SIZES = (2, 3, 4, 5)
WIDTHS = (8, 8, 16, 16, 32)
STRIDE = 2 ** len(WIDTHS)  # pixels of the image to one of a path's last map
HIDDEN = 64
SQUEEZE = 4  # how many times narrower the attention is in its middle
ROW_GAIN = 10  # Adam moves all weights alike, and a row's bias has further to go than a kernel
SUM_GAIN = 8  # a row's mean varies far less than its pixels

# He's rule. Uniform weights compile far faster than truncated normal ones.
_INIT = nn.initializers.he_uniform()

Maps = Float[Array, "n rows columns channels"]


class MultiPath(nn.Module):
    """Parallel convolution paths, concatenated, then a hidden layer and the logits.

    A path is five stages of convolution, ReLU and 2 x 2 max pooling, then channel attention.
    The image's sides are multiples of 32. Its rows are frequencies and its columns are times.
    The hidden layer is sown as `hidden` in the collection `intermediates`.

    Attributes:
        kernel_sizes: One for each path.
        row_bias: Whether each stage has a `RowBias`, which the paper does not mention.
        attention: Whether a path ends in `ChannelAttention`.
        large_pooling: Keep each channel's maximum over all time, wherever it occurred.
        summation: Add a `WeightedSum` of the image to the hidden layer.
    """

    classes: int
    kernel_sizes: tuple[int, ...] = KERNEL_SIZES
    row_bias: bool = True
    attention: bool = True
    large_pooling: bool = True
    summation: bool = True

    @nn.compact
    def __call__(self, images: Float[Array, "n *image"]) -> Float[Array, "n classes"]:
        if images.ndim != 4 or images.shape[1] % STRIDE or images.shape[2] % STRIDE:
            raise InputError(
                f"images has shape {images.shape}, which five poolings cannot halve. Give "
                f"(batch, rows, columns, channels), with sides that are multiples of {STRIDE}."
            )
        x = batch_last(images)
        paths = [self._path(x, size, f"path{i}") for i, size in enumerate(self.kernel_sizes, 1)]
        x = nn.Dense(HIDDEN, kernel_init=_INIT, name="dense")(jnp.concatenate(paths, axis=1))
        x = nn.relu(x + WeightedSum(HIDDEN, name="sum")(images) if self.summation else x)
        self.sow("intermediates", "hidden", x)
        return nn.Dense(self.classes, kernel_init=nn.initializers.zeros, name="output")(x)

    @nn.nowrap
    def _path(self, x: Float[Array, "c h w n"], size: int, name: str) -> Float[Array, "n values"]:
        for stage, width in enumerate(WIDTHS, start=1):
            x = ConvPool(width, size, _INIT, name=f"{name}_conv{stage}")(x)
            x = nn.relu(RowBias(name=f"{name}_rows{stage}")(x) if self.row_bias else x)
        x = batch_last(x)
        if self.attention:
            x = ChannelAttention(name=f"{name}_attention")(x)
        if self.large_pooling:
            # The gradient of `x.max` looks for equal values, and misses them where XLA has
            # computed `x` twice with different rounding.
            x = jnp.take_along_axis(x, x.argmax(axis=2, keepdims=True), axis=2)
        return x.reshape(len(x), -1)


class RowBias(nn.Module):
    """A learned offset for each channel in each row.

    A convolution treats all rows alike, but a resonance means something else at another frequency.
    Ahead of a ReLU, this lets a channel answer in some rows only. All times stay alike.
    """

    @nn.compact
    def __call__(self, x: Float[Array, "c h w n"]) -> Float[Array, "c h w n"]:
        bias = self.param("bias", nn.initializers.zeros, x.shape[:2])
        return x + ROW_GAIN * bias[:, :, None, None]


class ChannelAttention(nn.Module):
    """Squeeze and excitation: each channel is scaled by 0 to 1, judged from all channels' means."""

    @nn.compact
    def __call__(self, x: Maps) -> Maps:
        channels = x.shape[-1]
        squeezed = nn.Dense(channels // SQUEEZE, kernel_init=_INIT, name="squeeze")(x.mean((1, 2)))
        gates = nn.Dense(channels, kernel_init=nn.initializers.zeros, name="excite")
        return x * nn.sigmoid(gates(nn.relu(squeezed)))[:, None, None]


class WeightedSum(nn.Module):
    """Sums over the whole image, with weights that vary by row and channel but not with time."""

    features: int

    @nn.compact
    def __call__(self, x: Maps) -> Float[Array, "n features"]:
        means = x.mean(axis=2).reshape(len(x), -1)
        return SUM_GAIN * means @ self.param("weights", _INIT, (means.shape[1], self.features))
