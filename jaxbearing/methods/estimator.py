"""A scikit-learn classifier as a method's learner."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from jaxbearing import progress
from jaxbearing.methods.method import Learned, Table, Task
from jaxbearing.threads import in_threads

SMALLEST_PROBABILITY = 1e-6


class Examples(NamedTuple):
    """All that one run is fitted to. A saved model keeps this, so that it needs no pickle."""

    features: np.ndarray
    labels: np.ndarray
    seed: np.ndarray


class Fitted(NamedTuple):
    """A fitted estimator, and a way to get its examples again with no copy kept for each run."""

    estimator: Any
    examples: Callable[[], Examples]


@dataclass(frozen=True)
class Estimator:
    """Any scikit-learn classifier. Each run fits a clone of it to the flattened features."""

    estimator: Any

    @property
    def gives_probabilities(self) -> bool:
        """If not, its logits only rank the classes."""
        return hasattr(self.estimator, "predict_proba")

    def fit(self, table: Table, tasks: Sequence[Task]) -> list[Learned]:
        """Fit all runs, on one thread per core."""

        def run(task: Task) -> Learned:
            fitted = self.fit_one(partial(_examples, table.features, task))
            return Learned(fitted, {}, diverged=False)

        with progress.task("Fitting", len(tasks)) as report:
            return in_threads(run, tasks, report)

    def fit_one(self, examples: Callable[[], Examples]) -> Fitted:
        """A fitted clone, seeded wherever it or a step of it takes a seed."""
        from sklearn.base import clone

        features, labels, seed = examples()
        estimator = clone(self.estimator)
        seeds = [name for name in estimator.get_params() if name.endswith("random_state")]
        estimator.set_params(**dict.fromkeys(seeds, int(seed)))
        return Fitted(estimator.fit(features.reshape(len(features), -1), labels), examples)

    def logits(self, state: Fitted, features: np.ndarray, outputs: int) -> np.ndarray:
        """Log-probabilities where the classifier has them, else its decision function."""
        flat = features.reshape(len(features), -1)
        if self.gives_probabilities:
            return np.log(np.maximum(state.estimator.predict_proba(flat), SMALLEST_PROBABILITY))
        scores = state.estimator.decision_function(flat)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _examples(features: np.ndarray, task: Task) -> Examples:
    return Examples(task.scaler(features[task.rows]), task.labels, np.asarray(task.seed))
