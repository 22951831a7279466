import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbearing.models.energy_cnn import EnergyCNN
from jaxbearing.models.layers import ConvPool, batch_last
from jaxbearing.models.products import multiply_patches


def plain_stage(params, images):
    size, _, _, features = params["kernel"].shape
    convolved = nn.Conv(features, (size, size), precision="highest").apply(
        {"params": params}, images
    )
    return nn.max_pool(convolved, (2, 2), (2, 2))


def assert_same_outputs_and_gradients(fast, plain, params, x):
    def with_gradients(function):
        def both(params, x):
            y, pull_back = jax.vjp(function, params, x)
            return y, pull_back(jnp.cos(jnp.arange(y.size, dtype=y.dtype)).reshape(y.shape))

        with jax.default_matmul_precision("highest"):
            return jax.tree.leaves(jax.jit(both)(params, x))

    for ours, theirs in zip(with_gradients(fast), with_gradients(plain), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-5 * np.abs(theirs).max())


@pytest.mark.parametrize(
    ("size", "shape", "ties"),
    [
        (1, (1, 2, 2, 1), False),
        (2, (3, 4, 6, 5), False),
        (3, (2, 8, 4, 3), True),
        (5, (2, 2, 6, 2), False),
        (8, (3, 16, 16, 1), True),
    ],
)
def test_conv_pool_equals_plain_layers(size, shape, ties):
    rng = np.random.default_rng(size)
    images = np.ones(shape, np.float32) if ties else rng.normal(size=shape).astype(np.float32)
    params = {
        "kernel": rng.integers(-4, 5, (size, size, shape[-1], 3)).astype(np.float32),
        "bias": rng.normal(size=3).astype(np.float32),
    }

    def fast(params, images):
        return batch_last(ConvPool(3, size).apply({"params": params}, batch_last(images)))

    assert_same_outputs_and_gradients(fast, plain_stage, params, images)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_conv_pool_in_bfloat16_is_exact_for_values_that_fit_it(backend, monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: backend)
    rng = np.random.default_rng(0)
    images, kernel, pull = (
        rng.integers(-2, 3, shape).astype(np.float32)
        for shape in [(2, 4, 6, 3), (3, 3, 3, 5), (2, 2, 3, 5)]
    )

    def fast(kernel, images):
        params = {"kernel": kernel.astype(jnp.bfloat16), "bias": jnp.zeros(5, jnp.bfloat16)}
        rounded_away = images * (1 - 2**-10)
        return batch_last(ConvPool(5, 3).apply({"params": params}, batch_last(rounded_away)))

    def plain(kernel, images):
        return plain_stage({"kernel": kernel, "bias": jnp.zeros(5)}, images)

    def with_gradients(function):
        y, pull_back = jax.vjp(function, kernel, images)
        return y, *pull_back(pull)

    ours, theirs = (jax.jit(with_gradients, static_argnums=0)(f) for f in (fast, plain))
    np.testing.assert_array_equal(ours[0], theirs[0])
    np.testing.assert_array_equal(ours[1], theirs[1])
    np.testing.assert_allclose(ours[2], theirs[2] * (1 - 2**-10), rtol=1e-6)


def test_bfloat16_keeps_a_nan_with_all_its_bits_set():
    nan = jnp.array(np.full((1, 1), 0x7FFFFFFF, np.uint32).view(np.float32))
    assert jnp.isnan(multiply_patches(jnp.ones((1, 1)), jnp.copy, nan, jnp.dtype("bfloat16")))


def test_energy_cnn_is_the_network_of_table_1():
    x = np.random.default_rng(0).normal(size=(10, 16, 16)).astype(np.float32)
    shapes = jax.eval_shape(EnergyCNN(4).init, jax.random.key(0), x)["params"]
    assert {name: layer["kernel"].shape for name, layer in shapes.items()} == {
        "conv1": (8, 8, 1, 8),
        "conv2": (4, 4, 8, 16),
        "conv3": (2, 2, 16, 16),
        "dense": (64, 10),
        "output": (10, 4),
    }
    rng = np.random.default_rng(1)
    params = jax.tree.map(lambda s: 0.1 * rng.normal(size=s.shape).astype(np.float32), shapes)

    def plain(params, x):
        x = 0.3 * x[..., None]
        for name in ("conv1", "conv2", "conv3"):
            x = nn.relu(plain_stage(params[name], x))
        x = nn.tanh(nn.Dense(10).apply({"params": params["dense"]}, x.reshape(len(x), -1)))
        return nn.Dense(4).apply({"params": params["output"]}, x)

    assert_same_outputs_and_gradients(
        lambda params, x: EnergyCNN(4).apply({"params": params}, x), plain, params, x
    )
