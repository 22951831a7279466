"""Fit a method to many training sets at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jaxbearing.data.dataset import Dataset, Label
from jaxbearing.data.windows import Spans, place_windows
from jaxbearing.methods.extraction import Noise, distinct, extract
from jaxbearing.methods.hierarchy import Head, LogProbabilities, choose_heads
from jaxbearing.methods.method import Learned, Method, Scaler, Table, Task

UNSEEN = -1e4  # the log-probability of a class that training did not have


class Training(NamedTuple):
    """One training set, and what else sets its runs apart from the others."""

    spans: Spans
    seed: int
    noise: Noise | None = None
    learning_rate: float | None = None


class FittedHead(NamedTuple):
    """A head, with what its run has learned."""

    head: Head
    scaler: Scaler
    learned: Learned


@dataclass(frozen=True)
class Classifier:
    """A method fitted to one training set. `seen` marks the classes that were in it."""

    method: Method
    classes: tuple[Label, ...]
    seen: np.ndarray
    heads: tuple[FittedHead, ...]

    @property
    def diverged(self) -> bool:
        """Whether any of its runs diverged."""
        return any(fitted.learned.diverged for fitted in self.heads)

    @property
    def prior(self) -> LogProbabilities:
        """One row, to which the heads add what they say."""
        return np.where(self.seen, 0.0, UNSEEN)[None]

    def log_probabilities(self, features: np.ndarray) -> LogProbabilities:
        """Each class's, from all the heads that have a say in it."""
        joint = self.prior.repeat(len(features), axis=0)
        for head, scaler, learned in self.heads:
            logits = self.method.learner.logits(learned.state, scaler(features), head.outputs)
            joint += head.say(logits)
        return joint


def fit(
    method: Method, dataset: Dataset, window: int, trainings: Sequence[Training]
) -> list[Classifier]:
    """One classifier for each training set. All their runs go to the learner together."""
    table, rows = _tabulate(method, dataset, window, trainings)
    targets = dataset.targets[table.places[:, 0]]
    outlines, tasks = [], []
    for training, mine in zip(trainings, rows, strict=True):
        seen = np.isin(np.arange(len(dataset.classes)), targets[mine])
        heads = choose_heads(dataset.classes, seen, hierarchical=method.hierarchical)
        outlines.append((seen, heads))
        tasks += [
            _task(method, table, training, mine, head, index) for index, head in enumerate(heads)
        ]
    runs = zip((task.scaler for task in tasks), method.learner.fit(table, tasks), strict=True)
    return [
        Classifier(method, dataset.classes, seen, tuple(FittedHead(h, *next(runs)) for h in heads))
        for seen, heads in outlines
    ]


def _tabulate(
    method: Method, dataset: Dataset, window: int, trainings: Sequence[Training]
) -> tuple[Table, list[np.ndarray]]:
    """A table with a block of rows for each noise level, and each training set's rows in it."""
    shift = method.shift(window)
    places, rows = distinct([place_windows(each.spans, window, shift) for each in trainings])
    noises = list(dict.fromkeys(training.noise for training in trainings))
    blocks = [extract(method, dataset.recordings, places, window, noise) for noise in noises]
    features = np.concatenate(blocks) if len(blocks) > 1 else blocks[0]
    table = Table(features, np.tile(places, (len(noises), 1)), dataset, window, method.features)
    offsets = [noises.index(training.noise) * len(places) for training in trainings]
    return table, [mine + offset for mine, offset in zip(rows, offsets, strict=True)]


def _task(
    method: Method, table: Table, training: Training, rows: np.ndarray, head: Head, index: int
) -> Task:
    label_of = head.output_of[table.dataset.targets].astype(np.int32)
    rows = rows[label_of[table.places[rows, 0]] >= 0]
    return Task(
        head=head.name,
        rows=rows.astype(np.int32),
        labels=label_of[table.places[rows, 0]],
        outputs=head.outputs,
        scaler=_fit_scaler(table.features[rows], method.scaling),
        spans=training.spans[label_of[training.spans[:, 0]] >= 0],
        seed=training.seed + index,
        learning_rate=training.learning_rate,
        noise=training.noise,
    )


def _fit_scaler(features: np.ndarray, scaling: str) -> Scaler:
    single = (1,) * (features.ndim - 1)
    if scaling == "none":
        return Scaler(np.zeros(single, np.float32), np.ones(single, np.float32))
    axis = 0 if scaling == "each" else None
    mean = features.mean(axis, keepdims=True, dtype=float)[0].astype(np.float32)
    spread = features.std(axis, keepdims=True, mean=mean[None])[0]
    scale = np.where(spread > 1e-6 * np.abs(mean), spread, 1).astype(np.float32)
    if scaling == "centred":
        mean = features.mean(0, dtype=float).astype(np.float32)
    return Scaler(mean, scale)
