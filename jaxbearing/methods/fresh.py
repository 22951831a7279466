"""A network that trains on windows cut afresh, on the device, at every step."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import jax
import numpy as np
import optax
from jaxtyping import Array, ArrayLike, Float, Int, PRNGKeyArray, PyTree

from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Spans, Windows, cut_windows
from jaxbearing.errors import InputError
from jaxbearing.methods.method import Table, Task
from jaxbearing.methods.network import Network, stack
from jaxbearing.signal.scaling import centre
from jaxbearing.training.batches import Batches

SAMPLES_PER_BATCH = 2**19
FEWEST_PER_BATCH = 8
SAMPLES_PER_BLOCK = 2**20  # Signals of about the same length share a compiled program.
MOST_SAMPLES = 2 * 10**9  # Places in the signal are 32-bit numbers on the device.

Augment = Callable[[PRNGKeyArray, Windows], PyTree]


def annealed_adam(learning_rate: float, steps: int, epochs: int) -> optax.GradientTransformation:
    """Adam at a rate that falls to zero along half a cosine."""
    return optax.adam(optax.cosine_decay_schedule(learning_rate, steps * epochs))


class Choices(NamedTuple):
    """For each span of a run: where in the shared signal a window may start, and its odds."""

    first: Int[ArrayLike, " spans"]
    last: Int[ArrayLike, " spans"]
    recording: Int[ArrayLike, " spans"]
    label: Int[ArrayLike, " spans"]
    weight: Float[ArrayLike, " spans"]


@dataclass(frozen=True)
class FreshNetwork(Network):
    """A `Network` whose windows start anywhere in the training spans, all classes equally often.

    The method's features are computed on the device, so they must be written in JAX. Long
    windows come in batches smaller than `batch_size`, which bounds the work of a step.

    Attributes:
        steps: Batches in an epoch, however much data there is.
        augment: `(key, windows) -> inputs`, which in training takes the features' place.
    """

    steps: int = 100
    augment: Augment | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.validation:
            raise InputError(
                "A FreshNetwork draws from all of its training data, so none is left for "
                "validation. Set validation to 0."
            )

    def shape(self, task: Task) -> Hashable:
        """The amount of data does not shape the program."""
        return task.outputs, task.noise and task.noise.reference

    def batches(self, table: Table, tasks: Sequence[Task]) -> Batches:
        """Windows cut from one copy of the signals, which all runs share."""
        recordings, window = table.dataset.recordings, table.window
        size = min(self.batch_size, max(FEWEST_PER_BATCH, SAMPLES_PER_BATCH // window))
        signal, origins = _join(recordings, np.concatenate([task.spans for task in tasks]))
        known = cut_windows(recordings, np.outer(range(len(recordings)), [1, 0]), 1)
        most, noise = max(len(task.spans) for task in tasks), tasks[0].noise
        per_run = stack(
            [
                (_choices(table, t, origins, most), t.scaler, t.noise and t.noise.snr_db)
                for t in tasks
            ]
        )

        def deal(key: PRNGKeyArray, own: PyTree) -> PyTree:
            choices, keys = own[0], jax.random.split(key, 2 + self.steps)
            span = jax.random.choice(keys[0], most, (self.steps, size), p=choices.weight)
            first, last = choices.first[span], choices.last[span]
            return span, jax.random.randint(keys[1], span.shape, first, last + 1), keys[2:]

        def draw(ticket: PyTree, shared: PyTree, own: PyTree) -> tuple[PyTree, Array]:
            (span, starts, key), (signal, known), (choices, scaler, snr_db) = ticket, shared, own
            cut = jax.vmap(lambda start: jax.lax.dynamic_slice_in_dim(signal, start, window))
            samples, recording = centre(cut(starts)), choices.recording[span]
            windows = Windows(samples, known.rpm[recording], known.orders[recording], known.fs)
            if self.augment:
                return self.augment(key, windows), choices.label[span]
            if noise:
                windows = replace(windows, samples=noise._replace(snr_db=snr_db).add(key, samples))
            features = (table.extract(windows) - scaler.mean[None]) / scaler.scale[None]
            return features, choices.label[span]

        return Batches(draw, self.steps, (signal, known), per_run, deal)


def _join(recordings: Sequence[Recording], spans: Spans) -> tuple[np.ndarray, np.ndarray]:
    """The recordings that the spans lie in, end to end, and where each one begins.

    Offsets go first, since a large one would use up the digits of a float32.
    """
    used = spans[np.unique(spans[:, 0], return_index=True)[1]]
    origins, total = np.zeros(len(recordings), int), 0
    for index in used[:, 0]:
        origins[index], total = total, total + len(recordings[index].samples)
    if total > MOST_SAMPLES:
        raise InputError(
            f"The training recordings hold {total:,} samples, and this method takes at most "
            f"{MOST_SAMPLES:,}. Train on fewer or shorter recordings."
        )
    signal = np.zeros(total + -total % SAMPLES_PER_BLOCK, np.float32)
    for index, start, _ in used:
        samples = recordings[index].samples
        signal[origins[index] :][: len(samples)] = samples - np.float64(samples[start])
    return signal, origins


def _choices(table: Table, task: Task, origins: np.ndarray, count: int) -> Choices:
    """A run's spans, filled up to `count` with ones that are never chosen."""
    recording, start, stop = task.spans[task.spans[:, 2] - task.spans[:, 1] >= table.window].T
    label_of = np.zeros(len(origins), np.int32)
    label_of[table.places[task.rows, 0]] = task.labels
    label, origin, length = label_of[recording], origins[recording], stop - start
    weight = length / np.bincount(label, length)[label]
    columns = origin + start, origin + stop - table.window, recording, label, weight
    return Choices(*(np.pad(column, (0, count - len(column))) for column in columns))
