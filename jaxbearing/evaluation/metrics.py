"""The scores of one classifier on one test set."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from jaxbearing.data.dataset import Label
from jaxbearing.data.recording import HEALTHY
from jaxbearing.methods.hierarchy import (
    LogProbabilities,
    expected_severity,
    given_mode,
    mode_log_probabilities,
    modes_of,
    route,
)

Scores = dict[str, float]

_COLUMNS_PER_BLOCK = 8
_LOSS = re.compile("(mode_)?loss")


def measure(
    joint: LogProbabilities, truth: np.ndarray, classes: Sequence[Label], only_ranks: bool = False
) -> tuple[Scores, np.ndarray]:
    """All scores, and the confusion matrix with the true class down its rows.

    Accuracies give each class the same weight. They are `accuracy` (mode and severity both
    right), `faulty_accuracy` (the same without the healthy class), `mode_accuracy`, and
    `accuracy:MODE` for the severity once the mode is given. `loss` names follow the same
    pattern. `severity:CLASS` is the mean expected severity, and `severity_error` its distance
    from the true one. If `joint` `only_ranks` the classes, there are no losses, and the severity
    is that of the first in rank.
    """
    routed = route(joint, classes)
    confusion = np.zeros((len(classes), len(classes)), int)
    np.add.at(confusion, (truth, routed.argmax(axis=1)), 1)
    right = routed.argmax(axis=1) == truth
    faulty = np.array([label.mode != HEALTHY for label in classes])[truth]
    scores = {
        "accuracy": _balanced(right, truth),
        "faulty_accuracy": _balanced(right[faulty], truth[faulty]),
        "macro_f1": macro_f1(confusion),
        "loss": -_pick(joint, truth).mean(),
    }
    scores |= _head_scores(joint, truth, classes)
    if only_ranks:
        scores = {name: score for name, score in scores.items() if not _LOSS.match(name)}
        routed = np.where(routed == routed.max(axis=1, keepdims=True), 0.0, -np.inf)
    scores |= _severity_scores(routed, truth, classes)
    return {name: float(score) for name, score in scores.items()}, confusion


def macro_f1(confusion: np.ndarray) -> float:
    """The mean F1 score of the classes that occur or are predicted."""
    both = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float((2 * confusion.diagonal()[both > 0] / both[both > 0]).mean())


def auroc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive scores above a negative. A tie counts half."""
    negatives = np.sort(scores[~positive])
    below, up_to = (np.searchsorted(negatives, scores[positive], s) for s in ("left", "right"))
    return float((below + up_to).mean() / (2 * len(negatives)))


def _head_scores(joint: LogProbabilities, truth: np.ndarray, classes: Sequence[Label]) -> Scores:
    modes, mode_of = modes_of(classes)
    true_mode = mode_of[truth]
    by_mode, within = mode_log_probabilities(joint, classes), given_mode(joint, classes, true_mode)
    scores = {
        "mode_accuracy": _balanced(by_mode.argmax(axis=1) == true_mode, truth),
        "mode_loss": -_pick(by_mode, true_mode).mean(),
    }
    areas = []
    for index, (mode, others) in enumerate(zip(modes, _all_but_each(by_mode), strict=True)):
        mine = true_mode == index
        if mine.any() and (mode_of == index).sum() > 1:
            right = within[mine].argmax(axis=1) == truth[mine]
            scores[f"accuracy:{mode}"] = _balanced(right, truth[mine])
            scores[f"loss:{mode}"] = -_pick(within[mine], truth[mine]).mean()
        if mode != HEALTHY and mine.any() and not mine.all():
            areas.append(auroc(by_mode[:, index] - others, mine))
    return scores | {"auroc": float(np.mean(areas)) if areas else np.nan}


def _all_but_each(logs: np.ndarray) -> Iterator[np.ndarray]:
    """For each column, the log of the sum of the others. Those of a block share the rest's sum."""
    add = np.logaddexp.reduce
    blocks = np.split(logs.T, range(_COLUMNS_PER_BLOCK, logs.shape[1], _COLUMNS_PER_BLOCK))
    totals = np.array([add(block) for block in blocks])
    for index, block in enumerate(blocks):
        rest = add(np.delete(totals, index, axis=0))
        for own in range(len(block)):
            yield np.logaddexp(add(np.delete(block, own, axis=0)), rest)


def _severity_scores(routed: np.ndarray, truth: np.ndarray, classes: Sequence[Label]) -> Scores:
    """A window taken for a mode with no severity, such as healthy, has a severity of 0."""
    expected = np.nan_to_num(expected_severity(routed, classes))
    scores: Scores = {}
    errors = []
    for index, label in enumerate(classes):
        mine = expected[truth == index]
        if label.severity is not None and len(mine):
            errors.append(np.abs(mine - label.severity).mean())
            scores |= {f"severity:{label}": mine.mean(), f"severity_error:{label}": errors[-1]}
    return scores | {"severity_error": np.mean(errors)} if errors else {}


def _pick(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return rows[np.arange(len(rows)), columns]


def _balanced(right: np.ndarray, truth: np.ndarray) -> float:
    shares = [right[truth == target].mean() for target in np.unique(truth)]
    return float(np.mean(shares)) if shares else np.nan
