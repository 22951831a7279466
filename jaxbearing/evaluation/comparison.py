"""Paired differences between methods that were scored on the same splits."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from jaxbearing.errors import InputError
from jaxbearing.evaluation.result import Result

LEVEL = 0.95


class Comparison(NamedTuple):
    """How far `first` scores above `second`, in the mean over the splits that both finished.

    Attributes:
        low, high: A 95% interval. NaN where the differences do not vary, as with one split:
            that shows nothing about their spread.
    """

    first: Result
    second: Result
    difference: float
    low: float
    high: float
    splits: int

    @property
    def higher(self) -> Result | None:
        """The result with the higher score, if the interval excludes a difference of 0."""
        return self.first if self.low > 0 else self.second if self.high < 0 else None


def compare(first: Result, second: Result, score: str | None = None) -> Comparison:
    """The paired difference in a score, by default the headline one.

    Repeated splits reuse the same windows, so their differences are correlated and the plain t
    interval shrinks towards nothing as splits are added. This is Nadeau and Bengio's corrected
    resampled t interval (Machine Learning 52, 2003), which multiplies the variance of the
    differences by `1 / splits + test / train` in place of `1 / splits`.

    Overlapping training windows inflate `train`, and one training set may meet several test sets.
    So `test / train` is never taken below 1, its value for halves: that errs on the wide side.
    """
    from scipy.special import stdtrit

    if not _are_paired(first, second):
        raise InputError(
            f"{first.method} and {second.method} were not scored on the same splits and classes. "
            "Give both the same data, protocol, seed, number of splits and window."
        )
    score = score or first.metric
    missing = np.full(len(first.per_split), np.nan)
    differences = first.scores.get(score, missing) - second.scores.get(score, missing)
    differences = differences[np.isfinite(differences)]
    count = len(differences)
    mean, margin = float(differences.mean()) if count else np.nan, np.nan
    if count and np.ptp(differences) > 1e-12:
        ratio = max(1, *(each.windows["test"] / each.windows["train"] for each in (first, second)))
        error = np.sqrt((1 / count + ratio) * differences.var(ddof=1))
        margin = float(stdtrit(count - 1, (1 + LEVEL) / 2) * error)
    return Comparison(first, second, mean, mean - margin, mean + margin, count)


def compare_all(results: Sequence[Result]) -> list[Comparison]:
    """Every pair of methods that met on the same splits, with the same noise and rate."""
    return [compare(*pair) for pair in _rivals(results) if _are_paired(*pair)]


def _rivals(results: Sequence[Result]) -> list[tuple[Result, Result]]:
    """The pairs that differ in their method alone. One with no rate meets every rate."""
    return [
        (a, b)
        for a, b in combinations(results, 2)
        if (a.protocol, a.snr_db, a.noise) == (b.protocol, b.snr_db, b.noise)
        and len({a.learning_rate, b.learning_rate} - {None}) < 2
    ]


def _are_paired(first: Result, second: Result) -> bool:
    """Whether two results answer the same question on the same splits."""
    one, other = (
        (each.protocol, each.seeds, each.classes, each.windows["length"], each.windows["test"])
        for each in (first, second)
    )
    return one == other
