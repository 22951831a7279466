"""How one method did under one protocol, at one noise level and learning rate."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Result:
    """How one method did under one protocol, at one noise level and learning rate.

    Attributes:
        noise: What `snr_db` is relative to: each `window`'s power, or a `fixed` power of 1.
        learning_rate: The rate of a sweep. None means the method's own.
        metric: Which of `scores` is the headline.
        scores: Each score of `metrics.measure`, by split. NaN where a run diverged.
        diverged: The splits in which a run diverged. No mean includes them.
        confusion: Windows by true class (rows) and predicted class, over all splits.
        curves: For each head, each curve of its runs by epoch.
        windows: The `length` of a window, and the mean number to `train` and to `test` on.
        seeds: The seed of each model, from which its runs' seeds count up.
        settings: The method's own.
    """

    method: str
    protocol: str
    snr_db: float | None
    noise: str | None
    learning_rate: float | None
    metric: str
    scores: dict[str, np.ndarray] = field(repr=False)
    diverged: list[int]
    classes: list[str] = field(repr=False)
    confusion: np.ndarray = field(repr=False)
    curves: dict[str, dict[str, np.ndarray]] = field(repr=False)
    windows: dict[str, int]
    seeds: list[int] = field(repr=False)
    settings: dict[str, Any] = field(repr=False)
    method_summary: str = field(repr=False)
    protocol_summary: str = field(repr=False)
    notes: list[str]

    @property
    def per_split(self) -> np.ndarray:
        """The headline score of each split."""
        return self.scores[self.metric]

    @property
    def mean(self) -> float:
        """The mean headline score."""
        return self.summarise(self.metric)[0]

    @property
    def std(self) -> float:
        """The sample standard deviation of the headline score. 0 for a single split."""
        return self.summarise(self.metric)[1]

    def summarise(self, score: str) -> tuple[float, float]:
        """A score's mean and sample standard deviation, over the splits that have it."""
        values = self.scores.get(score, np.empty(0))
        values = values[np.isfinite(values)]
        if not len(values):
            return np.nan, np.nan
        return float(values.mean()), float(values.std(ddof=min(1, len(values) - 1)))

    def to_json(self, *, curves: bool = False) -> dict[str, Any]:
        """Plain values, with null for NaN."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        if not curves:
            del values["curves"]
        headline = {"mean": self.mean, "std": self.std, "per_split": self.per_split}
        return _plain({"method": self.method, "protocol": self.protocol} | headline | values)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "Result":
        """The inverse of `to_json`."""
        arrays: dict[str, Any] = {
            "scores": _arrays(values["scores"]),
            "curves": {head: _arrays(each) for head, each in values.get("curves", {}).items()},
            "confusion": np.array(values["confusion"]),
        }
        return cls(**{each.name: (values | arrays)[each.name] for each in fields(cls)})


def _arrays(lists: dict[str, list[Any]]) -> dict[str, np.ndarray]:
    return {name: np.array(values, float) for name, values in lists.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(entry) for name, entry in value.items()}
    if isinstance(value, np.ndarray | float):
        return np.where(np.isfinite(value), value, None).tolist()  # type: ignore[call-overload]
    return value
