from functools import partial

import chex
import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbearing.models.wdcnn import WDCNN


class Plain(nn.Module):
    """The paper's table, in Flax's own layers."""

    @nn.compact
    def __call__(self, x, train):
        norm = partial(nn.BatchNorm, not train, momentum=0.9)
        conv = partial(nn.Conv, use_bias=False)
        layers = [
            conv(16, 64, 16, name="conv1"),
            conv(32, 3, name="conv2"),
            conv(64, 3, name="conv3"),
            conv(64, 3, name="conv4"),
            conv(64, 3, padding="VALID", name="conv5"),
        ]
        x = x[..., None]
        for stage, layer in enumerate(layers, start=1):
            x = nn.max_pool(nn.relu(norm(name=f"norm{stage}")(layer(x))), (2,), (2,))
        x = nn.Dense(100, use_bias=False, name="dense")(x.mT.reshape(len(x), -1))
        return nn.Dense(3, name="output")(nn.relu(norm(name="norm")(x)))


def with_strided_kernel(variables):
    """16 channels and a kernel of 4 are one channel and a kernel of 64."""
    first = {"conv1": {"kernel": variables["params"]["conv1"]["kernel"].reshape(64, 1, 16)}}
    return variables | {"params": variables["params"] | first}


def shapes(length):
    x = jnp.zeros((2, length))
    return jax.eval_shape(lambda: WDCNN(3).init_with_output(jax.random.key(0), x, False))


def test_outputs_gradients_and_statistics_equal_those_of_plain_layers():
    rng = np.random.default_rng(0)
    x = jnp.array(rng.standard_normal((6, 2048), np.float32))

    def fill(path, leaf):
        centred = path[-1].key in ("kernel", "bias", "mean")
        return np.float32(rng.uniform(-0.2, 0.2, leaf.shape) + (not centred))

    @partial(jax.jit, static_argnums=0, compiler_options={"xla_backend_optimization_level": 0})
    def step(model, variables):
        def loss(params):
            logits, state = model.apply(variables | {"params": params}, x, True, mutable=True)
            return (logits**2).mean(), state["batch_stats"]

        gradients, statistics = jax.grad(loss, has_aux=True)(variables["params"])
        tested = model.apply(variables, x, False)
        return {"params": gradients, "statistics": statistics, "tested": tested}

    variables = jax.tree.map_with_path(fill, shapes(2048)[1])
    ours, plain = step(WDCNN(3), variables), step(Plain(), with_strided_kernel(variables))
    chex.assert_trees_all_close(with_strided_kernel(ours), plain, rtol=2e-3, atol=2e-4)


@pytest.mark.parametrize(("length", "steps"), [(16, 1), (1024, 1), (2048, 3), (12_000, 23)])
def test_any_length_of_window_reaches_the_dense_layer(length, steps):
    logits, variables = shapes(length)
    assert logits.shape == (2, 3)
    assert variables["params"]["dense"]["kernel"].shape == (64 * steps, 100)
