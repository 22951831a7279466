import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from jaxbearing.optim import loss_ratio_adam, scale_by_loss_ratio

NAN, INF = float("nan"), float("inf")


def scan(optimiser, losses, dtype=jnp.float32):
    """The last state and every update, when each gradient is 1."""
    one = jnp.ones((), dtype)

    def step(state, loss):
        update, state = optimiser.update(one, state, one, value=loss)
        return state, update

    return jax.lax.scan(step, optimiser.init(one), jnp.asarray(losses))


@jax.jit
def scan_rule(losses, accumulation_size, min_factor=0.1):
    return scan(scale_by_loss_ratio(accumulation_size, min_factor), losses)


def equations_14_and_15(losses, accumulation_size, min_factor=0.1):
    means = np.reshape(losses, (-1, accumulation_size)).mean(axis=1)
    change = np.diff(means) / means[:-1]
    factors = np.where(change <= 0, 1 + change, 1 - change).clip(min_factor)
    by_periods_done = np.cumprod([1, 1, *factors])
    return by_periods_done[np.arange(1, len(losses) + 1) // accumulation_size]


@given(st.lists(st.floats(0.5, 2), min_size=12, max_size=12), st.sampled_from([1, 2, 3, 4, 6]))
def test_follows_the_equations(losses, size):
    _, scales = scan_rule(np.float32(losses), size)
    assert_allclose(scales, equations_14_and_15(losses, size), rtol=1e-4)


@pytest.mark.parametrize(
    ("losses", "expected"),
    [
        pytest.param([4, 4, 2, 2, 1, 1], [1, 1, 1, 0.5, 0.5, 0.25], id="falling"),
        pytest.param([4, 4, 5, 5, 5, 5], [1, 1, 1, 0.75, 0.75, 0.75], id="rising"),
        pytest.param([1, 1, 9, 9, 0, 0], [1, 1, 1, 0.1, 0.1, 0.01], id="floored"),
        pytest.param([0, 0, 4, 4, 2, 2], [1, 1, 1, 1, 1, 0.5], id="from zero"),
        pytest.param([0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 1], id="all zero"),
        pytest.param([-4, -4, -5, -5, 1, 1], [1, 1, 1, 0.75, 0.75, 0.075], id="negative"),
        pytest.param([4, NAN, INF, 2, -INF, 1], [1, 1, 1, 0.5, 0.5, 0.25], id="some lost"),
        pytest.param([4, 4, NAN, NAN, 2, 2], [1, 1, 1, 1, 1, 0.5], id="a period lost"),
        pytest.param([NAN, INF, 4, 4, 2, 2], [1, 1, 1, 1, 1, 0.5], id="first period lost"),
    ],
)
def test_worked_examples(losses, expected):
    assert_allclose(scan_rule(np.float32(losses), 2)[1], expected, rtol=1e-6)


@given(st.lists(st.floats(width=32), min_size=12, max_size=12), st.integers(1, 4))
def test_no_loss_corrupts_the_state(losses, size):
    state, scales = scan_rule(np.float32(losses), size)
    assert np.isfinite(state).all()
    factors = np.asarray(scales) / np.r_[1, scales[:-1]]
    assert ((factors > 0.0999) & (factors <= 1)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", [jnp.bfloat16, jnp.float16, jnp.complex64])
def test_updates_keep_their_type_when_settings_take_it_too(dtype):
    _, updates = scan(optax.inject_hyperparams(scale_by_loss_ratio)(1), [4.0, 3.0], dtype)
    assert updates.dtype == dtype
    assert updates.tolist() == [1, 0.75]


def test_a_long_period_in_bfloat16_keeps_its_precision():
    size = 40_000
    losses = np.tile([3.0, 5.0], size) * np.repeat([1, 0.75], size)
    state, updates = scan(scale_by_loss_ratio(size), losses.astype(jnp.bfloat16), jnp.bfloat16)
    assert updates.tolist()[-2:] == [1, 0.75]
    assert_allclose(state.rate_scale, 0.75, rtol=1e-4)


def test_double_precision_is_used_where_enabled():
    with jax.enable_x64():
        _, scales = scan(scale_by_loss_ratio(1), [1, 1 - 1e-12], jnp.float64)
        assert_allclose(scales, [1, 1 - 1e-12], rtol=1e-15)
        assert scan(scale_by_loss_ratio(1), [1.0], jnp.float32)[1].dtype == jnp.float32


def test_each_leaf_keeps_its_type():
    tree = {"a": jnp.ones(2, jnp.bfloat16), "b": [jnp.ones((2, 3)), None]}
    rule = scale_by_loss_ratio(1)
    updates, _ = rule.update(tree, rule.init(tree), value=1, meant_for_another=0)
    assert jax.tree.map(jax.typeof, updates) == jax.tree.map(jax.typeof, tree)


def test_vmapped_runs_have_their_own_losses_and_settings():
    losses = np.random.default_rng(0).uniform(1, 3, (3, 12))
    sizes, floors = np.array([1, 2, 3]), np.array([0.1, 0.9, 0.5])
    _, scales = jax.vmap(scan_rule)(losses, sizes, floors)
    assert_allclose(scales, list(map(equations_14_and_15, losses, sizes, floors)), rtol=1e-4)


@pytest.mark.parametrize("factory", [loss_ratio_adam, optax.inject_hyperparams(loss_ratio_adam)])
def test_adam_is_scaled_after_it_normalises(factory):
    losses = [4.0, 4.0, 2.0, 2.0, 3.0, 2.0]
    _, plain = scan(optax.with_extra_args_support(optax.adam(0.01, b1=0.5)), losses)
    _, scaled = scan(factory(0.01, 2, b1=0.5), losses)
    assert_allclose(scaled, plain * equations_14_and_15(losses, 2), rtol=1e-4)


def test_state_names_clash_with_no_neighbour_in_a_chain():
    chain = optax.chain(
        optax.clip(0.5),
        optax.scale_by_adam(),
        optax.contrib.reduce_on_plateau(),
        scale_by_loss_ratio(1),
    )
    state, _ = scan(chain, [2.0, 1.0])
    assert optax.tree.get(state, "rate_scale") == 0.5
    assert optax.tree.get(state, "scale") == 1


def test_multi_steps_shows_the_rule_only_the_last_value_of_each_update():
    optimiser = optax.MultiSteps(scale_by_loss_ratio(2), every_k_schedule=2)
    _, updates = scan(optimiser, [99.0, 4, 99, 4, 99, 3, 99, 3])
    assert_allclose(updates, [0, 1, 0, 1, 0, 1, 0, 0.75])


@pytest.mark.parametrize("settings", [(0,), (-1,), (NAN,), (5, 0), (5, 1.5), (5, NAN)])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(ValueError, match="must be"):
        scale_by_loss_ratio(*settings)


def test_losses_per_example_are_refused():
    with pytest.raises(ValueError, match="mean loss"):
        scan(scale_by_loss_ratio(2), np.ones((4, 10)))


def test_importing_loads_nothing_heavy():
    code = "import sys, jaxbearing.optim; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"flax", "matplotlib", "pandas"} & set(modules)
