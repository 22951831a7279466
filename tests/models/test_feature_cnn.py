import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbearing.models.feature_cnn import FeatureCNN


class Plain(nn.Module):
    @nn.compact
    def __call__(self, x):
        x = nn.relu(nn.Conv(16, (3,), name="conv1")(x[..., None]))
        x = nn.max_pool(nn.relu(nn.Conv(32, (3,), name="conv2")(x)), (2,), (2,))
        return nn.Dense(4, name="output")(nn.relu(nn.Dense(32, name="dense")(x.reshape(5, -1))))


@pytest.mark.parametrize("features", [8, 7])
def test_it_equals_plain_layers_in_outputs_and_gradients(features):
    rng = np.random.default_rng(0)
    x = jnp.array(rng.normal(size=(5, features)), jnp.float32)
    shapes = jax.eval_shape(Plain().init, jax.random.key(0), x)
    variables = jax.tree.map(lambda s: 0.3 * rng.normal(size=s.shape).astype(np.float32), shapes)

    def measure(model):
        both = jax.value_and_grad(lambda v: (model.apply(v, x) ** 2).mean())
        return jax.tree.leaves(jax.jit(both)(variables))

    for ours, theirs in zip(measure(FeatureCNN(4)), measure(Plain()), strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-5 * np.abs(theirs).max())
