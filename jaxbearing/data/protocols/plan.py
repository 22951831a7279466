"""What a protocol returns: the splits, and how to read the scores they give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.windows import Spans, place_windows, spans_of
from jaxbearing.errors import InputError


class ImpossibleError(InputError):
    """The data does not allow a protocol. The message says what scores then cannot show."""


class Split(NamedTuple):
    """Stretches to train on, and one or more sets of stretches to test on.

    Splits with the same `repeat` are averaged into one score. `seed` starts their runs.
    """

    train: Spans
    tests: tuple[Spans, ...]
    repeat: int
    seed: int


@dataclass(frozen=True)
class Plan:
    """A protocol applied to a data set.

    Attributes:
        summary: The rule, in a sentence for a paper's methods section.
        modes_only: Whether severities are left out of training and scoring.
        notes: Where the rule had to bend for this data.
    """

    splits: tuple[Split, ...]
    summary: str
    modes_only: bool = False
    metric: Literal["accuracy", "auroc"] = "accuracy"
    notes: tuple[str, ...] = ()


def repeats(count: int, seed: int) -> Iterator[tuple[int, np.random.Generator]]:
    """A generator for each repeat. More repeats leave the first as they were."""
    return ((repeat, np.random.default_rng([seed, repeat])) for repeat in range(count))


def new_seed(rng: np.random.Generator) -> int:
    """A seed for a split's runs."""
    return int(rng.integers(2**31))


def limit_training(plan: Plan, dataset: Dataset, window: int, per_class: int) -> Plan:
    """Keep at most `per_class` training windows of each class, chosen at random."""
    labelled = dataset.without_severities() if plan.modes_only else dataset

    def limit(split: Split) -> Split:
        places = np.random.default_rng(split.seed).permutation(place_windows(split.train, window))
        targets = labelled.targets[places[:, 0]]
        kept = [places[targets == target][:per_class] for target in np.unique(targets)]
        return split._replace(train=spans_of(np.concatenate(kept), window))

    summary = f"{plan.summary} Training was limited to {per_class} windows per class."
    return replace(plan, splits=tuple(map(limit, plan.splits)), summary=summary)
