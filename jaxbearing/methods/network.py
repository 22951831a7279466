"""A Flax module as a method's learner."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import flax.linen as nn
import jax
import numpy as np
import optax

from jaxbearing.errors import InputError
from jaxbearing.methods.chunks import in_chunks
from jaxbearing.methods.method import Learned, Scaler, Table, Task
from jaxbearing.training.batches import Batches, shuffled
from jaxbearing.training.devices import compile_for
from jaxbearing.training.loop import train_many
from jaxbearing.training.run import Loss, Precision, cross_entropy, mode_arguments

VALUES_PER_CHUNK = 2**14
VALUES_PER_BLOCK = 2**22


def adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam at a fixed rate."""
    return optax.adam(learning_rate)


@dataclass(frozen=True)
class Network:
    """A Flax module and its training recipe.

    Attributes:
        module: Makes the module from its number of outputs.
        head_rates: Learning rates for heads that do not use `learning_rate`.
        optimizer: Makes the optimiser from the rate, the steps in an epoch and the epochs.
        validation: The fraction of each class's training windows kept back to pick an epoch.
        patience: Stop after this many epochs with no better validation loss.
    """

    module: Callable[[int], nn.Module]
    epochs: int = 50
    batch_size: int = 32
    learning_rate: float = 1e-3
    head_rates: Mapping[str, float] = field(default_factory=dict)
    optimizer: Callable[..., optax.GradientTransformation] = adam
    loss: Loss = cross_entropy
    validation: float = 0.0
    patience: int | None = None
    precision: Precision = "float32"

    def __post_init__(self) -> None:
        if isinstance(self.module, nn.Module):
            raise InputError(
                "Network needs a function from the number of outputs to the module. Give the "
                "module's class, or: lambda outputs: Mine(outputs, ...)."
            )
        # Optax's own would take the steps and the epochs for its decay rates.
        maker = getattr(self.optimizer, "func", self.optimizer)
        if not callable(maker) or maker.__module__.startswith(("optax.", "jaxbearing.optim")):
            raise InputError(
                "Network needs a function from the rate, the steps in an epoch and the epochs to "
                "the optimiser, such as: lambda rate, steps, epochs: optax.adamw(rate)."
            )

    def fit(self, table: Table, tasks: Sequence[Task]) -> list[Learned]:
        """Train all runs, those of one shape together."""
        parts = [self._hold_out(table, task) for task in tasks]
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for index, (task, held) in enumerate(parts):
            groups[self.shape(task), len(held.rows)].append(index)
        learned: dict[int, Learned] = {}
        for members in groups.values():
            runs = self._train(table, *zip(*(parts[index] for index in members), strict=True))
            learned.update(zip(members, runs, strict=True))
        return [learned[index] for index in range(len(tasks))]

    def logits(self, state: Any, features: np.ndarray, outputs: int) -> np.ndarray:
        """The module's outputs."""
        state = jax.device_put(state) if len(features) > 1 else state  # once for all chunks
        forward = partial(_forward(self.module, outputs), state)
        return in_chunks(forward, features, max(16, VALUES_PER_CHUNK // features[0].size))

    def shape(self, task: Task) -> Hashable:
        """Runs that agree in this share one compiled program."""
        return task.outputs, len(task.rows)

    def batches(self, table: Table, tasks: Sequence[Task]) -> Batches:
        """The batches of runs of one shape. Override it to augment on the device."""
        return self._shuffled(table, tasks)

    def _shuffled(self, table: Table, tasks: Sequence[Task]) -> Batches:
        rows, labels, scaler = stack([(task.rows, task.labels, task.scaler) for task in tasks])
        features = _in_whole_blocks(table.features)
        return shuffled(features, labels, self.batch_size, rows=rows, scaler=Scaler(*scaler))

    def _train(self, table: Table, tasks: Sequence[Task], held: Sequence[Task]) -> list[Learned]:
        batches = self.batches(table, tasks)
        validation = self._shuffled(table, held) if len(held[0].rows) else None
        rates = [t.learning_rate or self.head_rates.get(t.head, self.learning_rate) for t in tasks]
        trained = train_many(
            self.module(tasks[0].outputs),
            lambda learning_rate: self.optimizer(learning_rate, batches.steps, self.epochs),
            batches,
            seeds=[task.seed for task in tasks],
            epochs=self.epochs,
            hyperparams={"learning_rate": np.array(rates, np.float32)},
            loss=self.loss,
            validation=validation,
            patience=self.patience if validation else None,
            precision=self.precision,
        )
        runs = (trained[index] for index in range(len(tasks)))
        return [Learned(run.variables, run.history, bool(run.diverged)) for run in runs]

    def _hold_out(self, table: Table, task: Task) -> tuple[Task, Task]:
        """Keep back the last windows of each recording, less those that overlap training ones."""
        if not self.validation:
            return task, task._replace(rows=task.rows[:0], labels=task.labels[:0])
        recording, start = table.places[task.rows].T
        train, held = np.ones(len(start), bool), np.zeros(len(start), bool)
        for index in np.unique(recording):
            mine = recording == index
            starts = np.sort(start[mine])
            last = starts[-1 - int(self.validation * len(starts))]
            train[mine], held[mine] = start[mine] <= last, start[mine] >= last + table.window
        first, second = (
            task._replace(rows=task.rows[side], labels=task.labels[side]) for side in (train, held)
        )
        return first, second


def stack(trees: Sequence[Any]) -> Any:
    """Join one tree of arrays per run into one tree, with the runs along a new first axis."""
    return jax.tree.map(lambda *leaves: np.stack(leaves), *trees)


def applying(module: nn.Module) -> Callable[..., Any]:
    """`(state, features) -> logits`, as the module works once it is trained."""
    return partial(module.apply, **mode_arguments(module, training=False))


def _in_whole_blocks(features: np.ndarray) -> np.ndarray:
    """Add rows that no run reads, so that tables of different lengths share a compiled program."""
    spare = -len(features) % max(1, VALUES_PER_BLOCK // features[0].size)
    return np.pad(features, [(0, spare)] + [(0, 0)] * (features.ndim - 1))


@lru_cache(maxsize=32)
def _forward(make: Callable[[int], nn.Module], outputs: int) -> Callable[..., Any]:
    return compile_for(jax.local_devices()[0], applying(make(outputs)))
