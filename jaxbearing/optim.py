"""The loss-ratio rule: a learning rate that shrinks by the relative change of the loss.

This module needs JAX and Optax and nothing else, not even the rest of this package.
"""

from numbers import Real
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax.typing import ArrayLike


class LossRatioState(NamedTuple):
    """What `scale_by_loss_ratio` remembers. Every field is a scalar.

    Attributes:
        rate_scale: The current multiplier of the learning rate.
        previous_loss: Mean loss of the latest period that had one; zero before that.
        period_loss: Mean of the finite losses of this period so far.
        period_losses: How many those are.
        period_steps: Steps taken in this period, whatever their loss.
    """

    rate_scale: jax.Array
    previous_loss: jax.Array
    period_loss: jax.Array
    period_losses: jax.Array
    period_steps: jax.Array


def scale_by_loss_ratio(
    accumulation_size: ArrayLike, min_factor: ArrayLike = 0.1
) -> optax.GradientTransformationExtraArgs:
    """Scale updates by a multiplier that shrinks whenever the loss moves, up or down.

    The multiplier starts at 1. On the step that completes a period, from the second on::

        change = (loss - previous_loss) / previous_loss
        rate_scale *= max(1 - abs(change), min_factor)

    where the losses are means over a period. That step already uses the new multiplier.
    Non-finite losses are left out of the mean, and a change relative to zero counts as none.

    Chain this after the optimiser, since Adam would normalise away a scale placed before it,
    and pass the loss to `update` as `value`.

    Args:
        accumulation_size: Steps in a period, normally the steps in an epoch. It has no default
            because the noise between single batches would drive the rate to zero at once.
        min_factor: The least that one period can multiply the rate by, in (0, 1]. Without it,
            a loss that doubled would stop training, and one that tripled would reverse it.

    Example:
        >>> rule = scale_by_loss_ratio(accumulation_size=2)
        >>> state = rule.init(jnp.zeros(()))
        >>> for loss in [5.0, 3.0, 3.5, 2.5]:  # the mean falls by a quarter, from 4 to 3
        ...     update, state = rule.update(jnp.ones(()), state, value=loss)
        ...     print(update)
        1.0
        1.0
        1.0
        0.75
    """
    # Arrays go unchecked, because under `inject_hyperparams` or `vmap` they have no value yet.
    if isinstance(accumulation_size, Real) and not float(accumulation_size) >= 1:
        raise ValueError(
            f"accumulation_size must be at least 1, not {accumulation_size}. "
            "Pass the number of steps in an epoch."
        )
    if isinstance(min_factor, Real) and not 0 < float(min_factor) <= 1:
        raise ValueError(f"min_factor must be above 0 and at most 1, not {min_factor}.")

    def init(params: optax.Params) -> LossRatioState:
        # Never the type of the parameters: bfloat16 cannot hold a mean over a long period.
        return LossRatioState(
            rate_scale=jnp.ones((), float),
            previous_loss=jnp.zeros((), float),
            period_loss=jnp.zeros((), float),
            period_losses=jnp.zeros((), jnp.int32),
            period_steps=jnp.zeros((), jnp.int32),
        )

    def update(
        updates: optax.Updates,
        state: LossRatioState,
        params: optax.Params | None = None,
        *,
        value: ArrayLike,
        **extra_args: Any,
    ) -> tuple[optax.Updates, LossRatioState]:
        state = _record_loss(state, value)
        is_complete = state.period_steps >= accumulation_size
        state = optax.tree.where(is_complete, _close_period(state, min_factor), state)
        scaled = jax.tree.map(lambda leaf: leaf * state.rate_scale, updates)
        return optax.tree.cast_like(scaled, updates), state

    return optax.GradientTransformationExtraArgs(init, update)


def loss_ratio_adam(
    learning_rate: optax.ScalarOrSchedule,
    accumulation_size: ArrayLike,
    min_factor: ArrayLike = 0.1,
    b1: ArrayLike = 0.9,
    b2: ArrayLike = 0.999,
    eps: ArrayLike = 1e-8,
) -> optax.GradientTransformationExtraArgs:
    """`optax.adam`, followed by `scale_by_loss_ratio`. Pass the loss to `update` as `value`.

    Example:
        >>> optimiser = loss_ratio_adam(0.005, accumulation_size=50)
        >>> params = jnp.ones(3)
        >>> loss, grads = jax.value_and_grad(lambda p: jnp.sum(p**2))(params)
        >>> updates, state = optimiser.update(grads, optimiser.init(params), value=loss)
        >>> float(optax.tree.get(state, "rate_scale"))
        1.0
    """
    return optax.chain(
        optax.adam(learning_rate, b1=b1, b2=b2, eps=eps),
        scale_by_loss_ratio(accumulation_size, min_factor),
    )


def _record_loss(state: LossRatioState, value: ArrayLike) -> LossRatioState:
    """Count one step, and fold its loss into the period's mean if that stays finite."""
    loss = jnp.asarray(value, state.period_loss.dtype)
    if loss.shape:
        raise ValueError(f"value has shape {loss.shape}. Pass the batch's mean loss, a scalar.")
    mean = state.period_loss + (loss - state.period_loss) / (state.period_losses + 1)
    is_finite = jnp.isfinite(mean)
    return state._replace(
        period_loss=jnp.where(is_finite, mean, state.period_loss),
        period_losses=state.period_losses + is_finite,
        period_steps=state.period_steps + 1,
    )


def _close_period(state: LossRatioState, min_factor: ArrayLike) -> LossRatioState:
    """Apply the rule to the period's mean loss, and start an empty period."""
    previous = state.previous_loss
    loss = jnp.where(state.period_losses > 0, state.period_loss, previous)
    change = (loss - previous) / jnp.where(previous == 0, jnp.inf, previous)
    # `inject_hyperparams` gives `min_factor` the type of the parameters, which may be complex.
    factor = jnp.maximum(1 - jnp.abs(change), jnp.real(min_factor))
    rate_scale = (state.rate_scale * factor).astype(state.rate_scale.dtype)
    return optax.tree.zeros_like(state)._replace(rate_scale=rate_scale, previous_loss=loss)
