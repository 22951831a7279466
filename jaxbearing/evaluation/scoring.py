"""Train a method on every split of a plan, and score it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import Plan, Split
from jaxbearing.data.windows import place_windows
from jaxbearing.evaluation.metrics import Scores, measure
from jaxbearing.evaluation.result import Result
from jaxbearing.methods.estimator import Estimator
from jaxbearing.methods.extraction import Noise, distinct, extract
from jaxbearing.methods.fitting import Classifier, Training, fit
from jaxbearing.methods.method import Method
from jaxbearing.methods.settings import settings_of


class Point(NamedTuple):
    """One point of a sweep."""

    noise: Noise | None = None
    learning_rate: float | None = None


@dataclass(frozen=True)
class Trial:
    """One method under one protocol."""

    method: Method
    protocol: str
    plan: Plan
    source: Dataset
    window: int

    @cached_property
    def dataset(self) -> Dataset:
        """The data as this trial labels it."""
        modes_only = self.plan.modes_only or self.method.modes_only
        return self.source.without_severities() if modes_only else self.source

    def training_point(self, point: Point) -> Point:
        """The point whose models are tested at `point`."""
        return point._replace(noise=None) if self.method.own_noise else point

    def score(self, points: Sequence[Point]) -> list[Result]:
        """A result for each point. The runs of all points and splits train together."""
        trained = list(dict.fromkeys(map(self.training_point, points)))
        splits = self.plan.splits
        trainings = [Training(s.train, s.seed, *point) for point in trained for s in splits]
        classifiers = iter(fit(self.method, self.dataset, self.window, trainings))
        at = {point: [next(classifiers) for _ in splits] for point in trained}
        return [self._result(point, at[self.training_point(point)]) for point in points]

    def _result(self, point: Point, classifiers: Sequence[Classifier]) -> Result:
        pairs = list(zip(self.plan.splits, classifiers, strict=True))
        diverged = {split.repeat for split, classifier in pairs if classifier.diverged}
        sound = [(split, classifier) for split, classifier in pairs if split.repeat not in diverged]
        by_repeat, confusion = self.test(sound, point.noise)
        repeats = range(self.plan.splits[-1].repeat + 1)
        names = [self.plan.metric, *(name for tests in by_repeat.values() for name in tests[0])]
        notes = [*self.plan.notes, *self.method.notes]
        if self.dataset.classes != self.source.classes:
            notes.append(f"{self.method.name} under {self.protocol} is scored on the mode alone.")
        return Result(
            method=self.method.name,
            protocol=self.protocol,
            snr_db=point.noise.snr_db if point.noise else None,
            noise=point.noise.reference if point.noise else None,
            learning_rate=point.learning_rate,
            metric=self.plan.metric,
            scores={
                name: np.array([_mean(by_repeat[repeat], name) for repeat in repeats])
                for name in dict.fromkeys(names)
            },
            diverged=sorted(diverged),
            classes=[str(label) for label in self.dataset.classes],
            confusion=confusion,
            curves=_curves([classifier for _, classifier in sound]),
            windows=self.window_counts(),
            seeds=[split.seed for split in self.plan.splits],
            settings=settings_of(self.method),
            method_summary=self.method.summary,
            protocol_summary=self.plan.summary,
            notes=notes,
        )

    def window_counts(self) -> dict[str, int]:
        """A window's length, and the mean number of windows on each side of a split."""
        window, splits = self.window, self.plan.splits
        train = [len(place_windows(s.train, window, self.method.shift(window))) for s in splits]
        test = [len(place_windows(test, window)) for s in splits for test in s.tests]
        return {"length": window, "train": round(np.mean(train)), "test": round(np.mean(test))}

    def test(
        self, pairs: Sequence[tuple[Split, Classifier]], noise: Noise | None
    ) -> tuple[dict[int, list[Scores]], np.ndarray]:
        """The scores of each repeat's test sets, and the confusion matrix of them all."""
        dataset, learner = self.dataset, self.method.learner
        only_ranks = isinstance(learner, Estimator) and not learner.gives_probabilities
        by_repeat: dict[int, list[Scores]] = defaultdict(list)
        confusion = np.zeros((len(dataset.classes),) * 2, int)
        tests = [(split.repeat, model, test) for split, model in pairs for test in split.tests]
        if tests:
            places, rows = distinct([place_windows(test, self.window) for *_, test in tests])
            features = extract(self.method, dataset.recordings, places, self.window, noise)
            for (repeat, classifier, _), mine in zip(tests, rows, strict=True):
                joint = classifier.log_probabilities(features[mine])
                truth = dataset.targets[places[mine, 0]]
                scores, counts = measure(joint, truth, dataset.classes, only_ranks=only_ranks)
                by_repeat[repeat].append(scores)
                confusion += counts
        return by_repeat, confusion


def _mean(tests: Sequence[Scores], name: str) -> float:
    values = [scores[name] for scores in tests if name in scores]
    return float(np.mean(values)) if values else np.nan


def _curves(classifiers: Sequence[Classifier]) -> dict[str, dict[str, np.ndarray]]:
    runs: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for head, _, learned in (fitted for each in classifiers for fitted in each.heads):
        for name, curve in learned.history.items():
            runs[head.name][name].append(curve)
    return {head: {name: np.stack(each) for name, each in runs[head].items()} for head in runs}
