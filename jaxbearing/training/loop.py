"""`train_many`: any Flax module, any Optax optimiser, many runs at once."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import flax.linen as nn
import jax
import numpy as np
from jaxtyping import ArrayLike, PyTree

from jaxbearing import progress
from jaxbearing.errors import InputError
from jaxbearing.training.batches import Batches, shuffled
from jaxbearing.training.devices import ALL, EACH, Layout
from jaxbearing.training.processes import gather, my_share
from jaxbearing.training.run import Loss, Optimizer, Own, Precision, Run, State, cross_entropy

SECONDS_PER_CALL = 0.5  # how long a progress bar or Ctrl-C waits for compiled code
BLOW_UP = 100  # a finite loss has diverged when it ends this many times above its start

Data = Batches | tuple[ArrayLike, ArrayLike]


@dataclass(frozen=True)
class Trained:
    """Finished runs. Every array has the runs along its first axis.

    Attributes:
        variables: Parameters and model state: the last epoch's or, with validation, the best's.
        history: `loss`, `accuracy` and `learning_rate` by epoch, and with validation
            `validation_loss` and `validation_accuracy`. NaN after a run has stopped.
        diverged: Whether the loss blew up or a number stopped being finite. Such a run's
            variables mean nothing.
    """

    variables: PyTree
    history: dict[str, np.ndarray]
    diverged: np.ndarray

    @property
    def params(self) -> PyTree:
        """The parameters alone."""
        return self.variables["params"]

    def __getitem__(self, run: int) -> "Trained":
        """One run, without the first axis."""
        fields = self.variables, self.history, self.diverged
        return Trained(*jax.tree.map(lambda leaf: leaf[run], fields))


def train_many(
    model: nn.Module,
    optimizer: Optimizer,
    data: Data,
    *,
    seeds: Sequence[int] | np.ndarray,
    epochs: int,
    batch_size: int = 32,
    hyperparams: Mapping[str, ArrayLike] | None = None,
    loss: Loss = cross_entropy,
    validation: Data | None = None,
    patience: int | None = None,
    precision: Precision = "float32",
    devices: Sequence[jax.Device] | None = None,
    together: int | None = None,
) -> Trained:
    """Train one network for each seed, on all devices.

    Args:
        model: Called on a batch of inputs. If it takes `train`, `training`, `is_training`,
            `deterministic` or `use_running_average`, that is set. Dropout gets its keys, and
            batch statistics are carried.
        optimizer: An Optax optimiser, or a function that makes one from `hyperparams`.
            Its `update` is offered the batch's loss as `value`, and `grad` and `value_fn`.
        data: `(inputs, labels)` to shuffle into batches of `batch_size`, or `Batches`.
        seeds: A run's seed fixes its initial weights, its batches and its dropout.
        hyperparams: Arguments for `optimizer`, each one value or one per run. The history has
            the learning rate if it is among these or under `optax.inject_hyperparams`. A rate
            closed over by a finished optimiser cannot be seen, and reads NaN.
        loss: `(outputs, labels) -> losses`, which are averaged.
        validation: Scored after each epoch. Each run returns its best epoch.
        patience: A run stops after this many epochs with no better validation loss.
        precision: With `bfloat16`, the model computes in that. Weights and loss stay float32.
        devices: By default all of them, and under `jax.distributed` those of all processes,
            each of which must then make the same call.
        together: How many runs a device vmaps at once. By default, what suits the device. It is
            halved for as long as they do not fit its memory.

    Example:
        >>> import optax
        >>> x = np.linspace(-1, 1, 64)[:, None]
        >>> trained = train_many(
        ...     nn.Dense(2), optax.adam, (x, (x[:, 0] > 0).astype(int)),
        ...     seeds=range(3), epochs=40, hyperparams={"learning_rate": [0.1, 0.2, 0.4]},
        ... )
        >>> trained.history["loss"].shape, trained.params["kernel"].shape
        ((3, 40), (3, 1, 2))
        >>> trained.diverged.tolist()
        [False, False, False]
    """
    runs = len(seeds) if np.ndim(seeds) == 1 else 0
    if runs < 1 or epochs < 1:
        raise InputError("Give at least one seed, in a list of integers, and epochs of 1 or more.")
    if patience is not None and validation is None:
        raise InputError("patience watches the validation loss, so it needs validation data.")
    if hyperparams and not callable(optimizer):
        raise InputError("With hyperparams, give a function as optimizer: optax.adam, not called.")

    def as_batches(data: Data) -> Batches:
        if isinstance(data, Batches):
            return data
        inputs, labels = map(np.asarray, data)
        return shuffled(inputs, labels, batch_size)

    batches, checks = as_batches(data), as_batches(validation) if validation else None
    run = Run(model, optimizer, batches, checks, loss, epochs, patience or epochs, precision)
    own = Own(
        seed=np.asarray(seeds).astype(np.uint32),
        hyperparams={
            name: np.full(runs, value) if np.ndim(value) == 0 else np.asarray(value)
            for name, value in (hyperparams or {}).items()
        },
        data=jax.tree.map(np.asarray, (batches.per_run, checks and checks.per_run)),
    )
    _check_entries(own, runs)
    share = np.arange(runs) if devices else my_share(runs)
    layout = Layout.choose(len(share), devices, together)
    outcome = _train(run, layout, share, own, (batches.shared, checks and checks.shared))
    return Trained(*outcome if devices else gather(outcome, runs))


def _check_entries(own: Own, runs: int) -> None:
    import chex  # Prediction imports this module, and has no use for it.

    try:
        chex.assert_tree_shape_prefix(own, (runs,))
    except AssertionError as error:
        raise InputError(
            f"hyperparams and per_run need one entry for each of the {runs} seeds. {error}"
        ) from None


def _train(run: Run, layout: Layout, share: np.ndarray, own: Own, shared: PyTree) -> PyTree:
    shared = layout.put(shared, ALL)
    while True:
        try:
            outcomes = list(_waves(run, layout, share[layout.waves(len(share))], own, shared))
            return jax.tree.map(lambda *parts: np.concatenate(parts)[: len(share)], *outcomes)
        except jax.errors.JaxRuntimeError as error:
            if layout.together == 1 or "RESOURCE_EXHAUSTED" not in str(error):
                raise
            layout = replace(layout, together=-(-layout.together // 2))


def _waves(
    run: Run, layout: Layout, waves: np.ndarray, own: Own, shared: PyTree
) -> Iterator[PyTree]:
    start = layout.map(run.start, light=True)
    advance = layout.map(lambda own, common: run.advance(*own, *common))
    stride = 1
    with progress.task("Training", len(waves) * run.epochs) as report:
        for members in waves:
            mine = layout.put(jax.tree.map(lambda leaf, at=members: leaf[at], own), EACH)
            state, done = start(mine, shared), 0
            while done < run.epochs:
                began, until = time.perf_counter(), min(done + stride, run.epochs)
                state = advance((state, mine), (shared, np.int32(until)))
                if np.asarray(state.stopped).all():
                    until = run.epochs
                else:
                    pace = (until - done) / (time.perf_counter() - began)
                    stride = max(1, round(pace * SECONDS_PER_CALL))
                report(until - done)
                done = until
            yield _outcome(state)


def _outcome(state: State) -> PyTree:
    variables, history, epochs, first_loss = jax.device_get(
        ((state.best or state).variables, state.history, state.epoch, state.first_loss)
    )
    last_loss = history["loss"][np.arange(len(epochs)), epochs - 1]
    sound = last_loss <= BLOW_UP * np.maximum(np.abs(first_loss), 1)
    best_loss = state.best and jax.device_get(state.best.loss)  # infinite if no epoch was picked
    for leaf in jax.tree.leaves((last_loss, best_loss, variables)):
        sound &= np.isfinite(leaf).reshape(len(sound), -1).all(axis=1)
    return variables, history, ~sound
