"""Temperature scaling, which makes probabilities match how often held-out windows are right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jaxbearing.data.dataset import Label
from jaxbearing.methods.hierarchy import (
    LogProbabilities,
    given_mode,
    log_softmax,
    mode_log_probabilities,
    modes_of,
)

TEMPERATURES = np.geomspace(1 / 16, 256, 73)


class Calibration(NamedTuple):
    """The temperatures of the choice among modes, and of that among one mode's severities."""

    mode: float = 1.0
    severity: float = 1.0

    def modes(self, joint: LogProbabilities, classes: Sequence[Label]) -> np.ndarray:
        """Each window's probability of each mode."""
        xp = joint.__array_namespace__()
        return xp.exp(log_softmax(mode_log_probabilities(joint, classes) / self.mode))

    def severities(
        self, joint: LogProbabilities, classes: Sequence[Label], mode: np.ndarray
    ) -> LogProbabilities:
        """Each class's log-probability, given each window's mode."""
        return given_mode(joint / self.severity, classes, mode)


def calibrate(
    joint: LogProbabilities, truth: np.ndarray, seen: np.ndarray, classes: Sequence[Label]
) -> Calibration:
    """Fit to held-out windows. `seen` marks those whose class their model was trained on."""
    true_mode = modes_of(classes)[1][truth]
    within = given_mode(joint, classes, true_mode)
    return Calibration(
        best_temperature(mode_log_probabilities(joint, classes), true_mode),
        best_temperature(within[seen], truth[seen]),
    )


def best_temperature(log_probabilities: np.ndarray, truth: np.ndarray) -> float:
    """The temperature at which the likeliest answer's probability has the lowest log loss.

    As in Platt's method, the targets stop short of 0 and 1, because `n` right answers in a row
    do not prove that the next is certain.
    """
    open_question = np.isfinite(log_probabilities).sum(axis=1) > 1
    if not open_question.any():
        return 1.0
    ranked = np.sort(log_probabilities[open_question], axis=1)
    ranked = ranked[:, np.isfinite(ranked).any(axis=0)]  # Other modes' severities add nothing.
    doubt = 1 / (len(ranked) + 2)
    right = np.where((log_probabilities.argmax(axis=1) == truth)[open_question], 1 - doubt, doubt)

    def loss(temperature: float) -> float:
        scaled = log_softmax(ranked / temperature)
        rest = np.logaddexp.reduce(scaled[:, :-1], axis=1)
        return -float(np.mean(right * scaled[:, -1] + (1 - right) * rest))

    return float(min(TEMPERATURES, key=loss))
