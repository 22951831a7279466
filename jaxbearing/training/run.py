"""One network trained on one split, as pure functions. `train_many` maps them over runs."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
from jaxtyping import Array, ArrayLike, PRNGKeyArray, PyTree

from jaxbearing.errors import InputError
from jaxbearing.training.batches import Batches

Optimizer: TypeAlias = optax.GradientTransformation | Callable[..., optax.GradientTransformation]
Loss = Callable[[Array, Array], Array]
Precision = Literal["float32", "bfloat16"]


class Own(NamedTuple):
    """What one run has that the others do not."""

    seed: Array | np.ndarray
    hyperparams: Mapping[str, Array | np.ndarray]
    data: tuple[PyTree, PyTree]  # for training, and for validation


class Best(NamedTuple):
    """The epoch with the lowest validation loss so far."""

    variables: PyTree
    loss: Array
    epoch: Array


class State(NamedTuple):
    """A run between two epochs. `history` has a NaN for each epoch still to come."""

    variables: PyTree
    optimizer: optax.OptState
    epoch: Array
    stopped: Array
    first_loss: Array
    best: Best | None
    history: dict[str, Array]


def cross_entropy(logits: Array, labels: Array) -> Array:
    """The loss of each example, for labels that count from 0. Any other label gives NaN."""
    if labels.shape != logits.shape[:-1]:
        raise InputError(
            f"A batch has outputs of shape {logits.shape} and labels of shape {labels.shape}. "
            "Give one class number for each example, or a loss of your own."
        )
    classes, labels = logits.shape[-1], labels.astype(int) if labels.dtype == bool else labels
    losses = optax.softmax_cross_entropy(logits, jax.nn.one_hot(labels, classes))
    return jnp.where((labels >= 0) & (labels < classes), losses, jnp.nan)


def mode_arguments(model: nn.Module, *, training: bool) -> dict[str, Any]:
    """Tell a module whether it is training, under whichever usual name it asks."""
    flags = dict.fromkeys(["train", "training", "is_training"], training)
    flags |= dict.fromkeys(["deterministic", "use_running_average"], not training)
    asked = inspect.signature(model.__call__).parameters
    return {name: value for name, value in flags.items() if name in asked}


@dataclass(frozen=True)
class Run:
    """What all runs have in common. `train_many` describes the fields."""

    model: nn.Module
    optimizer: Optimizer
    batches: Batches
    validation: Batches | None
    loss: Loss
    epochs: int
    patience: int
    precision: Precision

    def start(self, own: Own, shared: PyTree) -> State:
        """Draw the initial weights."""
        key = self._key(own, self.epochs)
        ticket = jax.tree.map(lambda t: t[0], self.batches.tickets(key, own.data[0]))
        x, _ = self.batches.draw(ticket, shared[0], own.data[0])
        made = self.model.init(key, x, **mode_arguments(self.model, training=False))
        variables = {
            name: kept for name, kept in made.items() if name == "params" or not _is_sown(kept)
        }
        curves = ["loss", "accuracy", "learning_rate"]
        curves += ["validation_loss", "validation_accuracy"] if self.validation else []
        zero = jnp.zeros((), jnp.int32)
        return State(
            variables=variables,
            optimizer=self._optimizer(own).init(variables["params"]),
            epoch=zero,
            stopped=jnp.array(False),
            first_loss=jnp.float32(jnp.nan),
            best=Best(variables, jnp.float32(jnp.inf), zero) if self.validation else None,
            history={name: jnp.full(self.epochs, jnp.nan, jnp.float32) for name in curves},
        )

    def advance(self, state: State, own: Own, shared: PyTree, until: Array) -> State:
        """Train up to epoch `until`. How the epochs are divided among calls changes nothing."""
        return jax.lax.while_loop(
            lambda state: (state.epoch < until) & ~state.stopped,
            lambda state: self._epoch(state, own, shared),
            state,
        )

    def _epoch(self, state: State, own: Own, shared: PyTree) -> State:
        optimizer = self._optimizer(own)
        order_key, dropout_key = jax.random.split(self._key(own, state.epoch))

        def step(carry: PyTree, inputs: PyTree) -> PyTree:
            (variables, optimizer_state), (ticket, key) = carry, inputs
            x, y = self.batches.draw(ticket, shared[0], own.data[0])
            params = variables["params"]

            def measure(params: PyTree) -> PyTree:
                outputs, changed = self._apply(variables | {"params": params}, x, key)
                return self._mean_loss(outputs, y), (_accuracy(outputs, y), changed)

            (loss, (accuracy, changed)), grad = jax.value_and_grad(measure, has_aux=True)(params)
            offered = {"value": loss, "grad": grad, "value_fn": lambda params: measure(params)[0]}
            updates, optimizer_state = optimizer.update(grad, optimizer_state, params, **offered)
            variables = variables | changed | {"params": optax.apply_updates(params, updates)}
            return (variables, optimizer_state), (loss, accuracy)

        tickets = self.batches.tickets(order_key, own.data[0])
        keys = jax.random.split(dropout_key, self.batches.steps)
        (variables, optimizer_state), (losses, accuracies) = jax.lax.scan(
            step, (state.variables, state.optimizer), (tickets, keys)
        )
        measured = {
            "loss": losses.mean(),
            "accuracy": accuracies.mean(),
            "learning_rate": _learning_rate(state.optimizer, own),
        }
        best, stopped = state.best, ~jnp.isfinite(measured["loss"])
        if self.validation and best:
            loss, accuracy = self._validate(self.validation, variables, own, shared)
            measured |= {"validation_loss": loss, "validation_accuracy": accuracy}
            best = optax.tree.where(loss < best.loss, Best(variables, loss, state.epoch), best)
            stopped |= state.epoch - best.epoch >= self.patience
        return State(
            variables=variables,
            optimizer=optimizer_state,
            epoch=state.epoch + 1,
            stopped=stopped,
            first_loss=jnp.where(state.epoch == 0, losses[0], state.first_loss),
            best=best,
            history={
                name: curve.at[state.epoch].set(measured[name].astype(curve.dtype))
                for name, curve in state.history.items()
            },
        )

    def _validate(self, batches: Batches, variables: PyTree, own: Own, shared: PyTree) -> PyTree:
        def answer(ticket: PyTree) -> tuple[PyTree, PyTree]:
            x, y = batches.draw(ticket, shared[1], own.data[1])
            return self._apply(variables, x, key=None)[0], y

        def join(parts: Array) -> Array:
            return (
                jax.lax.collapse(parts, 0, 2)[: batches.count] if parts.ndim > 1 else parts.mean()
            )

        tickets = batches.tickets(self._key(own, self.epochs + 1), own.data[1])
        outputs, y = jax.tree.map(join, jax.lax.map(answer, tickets))
        return self._mean_loss(outputs, y), _accuracy(outputs, y)

    def _apply(self, variables: PyTree, x: PyTree, key: PRNGKeyArray | None) -> PyTree:
        """A batch's outputs, and the new model state. With no key, not training."""
        training = key is not None
        if self.precision != "float32":
            params, x = _cast((variables["params"], x), self.precision)
            variables = variables | {"params": params}
        outputs, changed = self.model.apply(
            variables,
            x,
            **mode_arguments(self.model, training=training),
            rngs=None if key is None else {"params": key, "dropout": key},
            mutable=[name for name in variables if training and name != "params"],
        )
        return outputs if self.precision == "float32" else _cast(outputs, "float32"), dict(changed)

    def _mean_loss(self, outputs: PyTree, labels: PyTree) -> Array:
        return self.loss(outputs, labels).mean().astype(jnp.float32)

    def _optimizer(self, own: Own) -> optax.GradientTransformationExtraArgs:
        made = self.optimizer(**own.hyperparams) if callable(self.optimizer) else self.optimizer
        if isinstance(made, optax.MultiSteps):  # It takes `value`, though its type does not say so.
            return optax.GradientTransformationExtraArgs(made.init, made.update)
        return optax.with_extra_args_support(made)

    def _key(self, own: Own, purpose: int | Array) -> PRNGKeyArray:
        return jax.random.fold_in(jax.random.key(own.seed), purpose)


def _is_sown(collection: PyTree) -> bool:
    """`Module.sow` appends to tuples, which would grow with every step and are not model state."""
    entries = jax.tree.leaves(collection, is_leaf=lambda entry: isinstance(entry, tuple))
    return bool(entries) and all(type(entry) is tuple for entry in entries)


def _accuracy(outputs: PyTree, labels: PyTree) -> Array:
    """NaN unless they are logits and class numbers."""
    plain = isinstance(outputs, jax.Array) and isinstance(labels, jax.Array)
    if plain and labels.dtype.kind in "iub" and labels.shape == outputs.shape[:-1]:
        return (outputs.argmax(-1) == labels).mean()
    return jnp.float32(jnp.nan)


def _cast(tree: PyTree, dtype: str) -> PyTree:
    return jax.tree.map(
        lambda leaf: leaf.astype(dtype) if jnp.issubdtype(leaf.dtype, jnp.floating) else leaf, tree
    )


def _learning_rate(optimizer_state: optax.OptState, own: Own) -> Array:
    """The base rate, as far as the optimiser shows it, times the loss-ratio rule's scale."""

    def find(name: str, default: ArrayLike) -> Array:
        found = optax.tree.get_all_with_path(
            optimizer_state, name, lambda _, value: isinstance(value, jax.Array)
        )
        return jnp.asarray(found[0][1] if found else default)

    return find("learning_rate", own.hyperparams.get("learning_rate", jnp.nan)) * find(
        "rate_scale", 1.0
    )
