from functools import partial

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbearing.errors import InputError
from jaxbearing.models.multipath import ROW_GAIN, SUM_GAIN, ChannelAttention, MultiPath


def shapes(module, images):
    return jax.eval_shape(module.init, jax.random.key(0), images)["params"]


def random_params(module, images):
    """No weight is left at zero, so that every layer shows in the result."""
    rng = np.random.default_rng(0)

    def draw(leaf):
        scale = 1.5 / np.sqrt(np.prod(leaf.shape[:-1])) if leaf.ndim > 1 else 0.1
        return rng.normal(0, scale, leaf.shape).astype(np.float32)

    return jax.tree.map(draw, shapes(module, images))


def dense(params, x):
    return nn.Dense(len(params["bias"])).apply({"params": params}, x)


def plain_path(module, params, name, x):
    for stage in range(1, 6):
        weights = params[f"{name}_conv{stage}"]
        *size, _, width = weights["kernel"].shape
        x = nn.Conv(width, size).apply({"params": weights}, x)
        if module.row_bias:
            rows = jnp.repeat(params[f"{name}_rows{stage}"]["bias"].T, 2, axis=0)
            x = x + ROW_GAIN * rows[None, :, None]
        x = nn.max_pool(nn.relu(x), (2, 2), (2, 2))
    if module.attention:
        weights = params[f"{name}_attention"]
        squeezed = nn.relu(dense(weights["squeeze"], x.mean((1, 2))))
        x = jnp.einsum("nrtc,nc->nrtc", x, nn.sigmoid(dense(weights["excite"], squeezed)))
    if module.large_pooling:
        x = nn.max_pool(x, (1, x.shape[2]))
    return x.reshape(len(x), -1)


def plain(module, params, images):
    names = [f"path{i + 1}" for i in range(len(module.kernel_sizes))]
    joined = jnp.hstack([plain_path(module, params, name, images) for name in names])
    hidden = dense(params["dense"], joined)
    if module.summation:
        _, rows, columns, channels = images.shape
        weights = params["sum"]["weights"].reshape(rows, channels, -1)
        hidden += SUM_GAIN / columns * jnp.einsum("nrtc,rch->nh", images, weights)
    return dense(params["output"], nn.relu(hidden))


def fast(module, params, images):
    return module.apply({"params": params}, images)


IMAGES = jnp.array(np.random.default_rng(1).standard_normal((2, 64, 96, 3), np.float32))
BARE = {"row_bias": False, "attention": False, "large_pooling": False, "summation": False}


@pytest.mark.parametrize(
    "module", [MultiPath(4, (2, 3)), MultiPath(4, (3,), **BARE)], ids=["all", "bare"]
)
def test_the_logits_are_those_of_plain_flax_layers(module):
    params = random_params(module, IMAGES)
    ours, expected = (jax.jit(partial(f, module))(params, IMAGES) for f in (fast, plain))
    np.testing.assert_allclose(ours, expected, rtol=1e-4, atol=1e-4)


def test_the_gradients_are_those_of_plain_flax_layers():
    module = MultiPath(4, (2,))
    params = random_params(module, IMAGES)

    def gradients(forward):
        return jax.jit(jax.grad(lambda params: forward(module, params, IMAGES).std()))(params)

    ours, expected = (jax.tree.leaves(gradients(forward)) for forward in (fast, plain))
    for one, other in zip(ours, expected, strict=True):
        assert np.abs(other).max() > 0
        np.testing.assert_allclose(one, other, atol=1e-3 * np.abs(other).max())


def test_four_paths_differ_in_their_kernel_size_alone():
    params = shapes(MultiPath(10), IMAGES)
    for path, size in enumerate((2, 3, 4, 5), start=1):
        kernels = [params[f"path{path}_conv{stage}"]["kernel"].shape for stage in range(1, 6)]
        widths = [(3, 8), (8, 8), (8, 16), (16, 16), (16, 32)]
        assert kernels == [(size, size, *pair) for pair in widths]
    assert params["dense"]["kernel"].shape == (4 * 2 * 32, 64)


def test_large_pooling_makes_it_blind_to_when_an_event_occurs():
    images = np.zeros((2, 32, 512, 1), np.float32)
    images[0, 9, 170] = images[1, 9, 330] = 50  # five strides apart, and far from both ends

    def change(**options):
        module = MultiPath(4, (2,), **options)
        first, second = jax.jit(partial(fast, module))(random_params(module, images), images)
        return np.abs(first - second).max()

    assert change() < 1e-4 < 0.01 < change(large_pooling=False)


def test_attention_scales_each_channel_by_one_factor_below_1():
    maps = np.random.default_rng(2).uniform(1, 2, (3, 2, 2, 8)).astype(np.float32)
    module = ChannelAttention()
    factors = np.asarray(jax.jit(partial(fast, module))(random_params(module, maps), maps)) / maps
    assert 0 < factors.min() < factors.max() < 1
    np.testing.assert_allclose(factors.std(axis=(1, 2)), 0, atol=1e-6)


@pytest.mark.parametrize("shape", [(2, 48, 64, 3), (2, 64, 16, 3), (2, 64, 64)])
def test_an_image_that_cannot_be_pooled_is_refused(shape):
    with pytest.raises(InputError, match="multiples of 32"):
        shapes(MultiPath(4), np.zeros(shape, np.float32))
