"""A scikit-learn classifier as a method's learner."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from jaxbearing import progress
from jaxbearing.methods.method import Learned, Table, Task

SMALLEST_PROBABILITY = 1e-6


@dataclass(frozen=True)
class Estimator:
    """Any scikit-learn classifier. Each run fits a clone of it to the flattened features."""

    estimator: Any

    def fit(self, table: Table, tasks: Sequence[Task]) -> list[Learned]:
        """Fit all runs, on one thread per device."""

        def run(task: Task) -> Learned:
            features = task.scaler(table.features[task.rows])
            return Learned(self.fit_one(features, task.labels, task.seed), {}, diverged=False)

        learned = []
        with (
            progress.task("Fitting", len(tasks)) as report,
            ThreadPoolExecutor(jax.local_device_count()) as pool,
        ):
            for each in pool.map(run, tasks):
                learned.append(each)
                report(1)
        return learned

    def fit_one(self, features: np.ndarray, labels: np.ndarray, seed: int) -> Any:
        """A fitted clone, seeded wherever it or a step of it takes a seed."""
        from sklearn.base import clone

        estimator = clone(self.estimator)
        seeds = [name for name in estimator.get_params() if name.endswith("random_state")]
        estimator.set_params(**dict.fromkeys(seeds, seed))
        return estimator.fit(features.reshape(len(features), -1), labels)

    def logits(self, state: Any, features: np.ndarray, outputs: int) -> np.ndarray:
        """Log-probabilities where the classifier has them, else its decision function."""
        flat = features.reshape(len(features), -1)
        if hasattr(state, "predict_proba"):
            return np.log(np.maximum(state.predict_proba(flat), SMALLEST_PROBABILITY))
        scores = state.decision_function(flat)
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
