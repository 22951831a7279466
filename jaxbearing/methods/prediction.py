"""What a model says about a recording, and about each of its windows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from jaxbearing.data.dataset import Label
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.hierarchy import LogProbabilities, expected_severity, modes_of

UNKNOWN = "unknown"


class WindowPredictions(NamedTuple):
    """An entry for each window. `start` is in seconds, and a missing `severity` is NaN."""

    start: np.ndarray
    mode: np.ndarray
    severity: np.ndarray
    at_least: np.ndarray
    confidence: np.ndarray

    def to_json(self) -> list[dict[str, Any]]:
        """Plain values, with null for NaN."""
        severity = np.where(np.isnan(self.severity), np.array(None), self.severity)
        columns = (column.tolist() for column in self._replace(severity=severity))
        return [dict(zip(self._fields, row, strict=True)) for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Prediction:
    """What a model says about one recording.

    Attributes:
        mode: A mode of the training data, or `unknown` for a signal unlike all of it.
        severity: The mode's severities weighted by their probabilities, if it has any.
        at_least: The likeliest severity is the largest one trained on, so the fault may be larger.
        confidence: The mode's calibrated probability, averaged over the windows. An unfamiliar
            window counts as 0, and so does an `unknown` recording.
    """

    file: str
    mode: str
    severity: float | None
    at_least: bool
    confidence: float
    windows: WindowPredictions = field(repr=False, compare=False)

    def to_json(self, *, windows: bool = False) -> dict[str, Any]:
        """What `predict --json` prints for one file."""
        values = {name: value for name, value in vars(self).items() if name != "windows"}
        return values | {"windows": self.windows.to_json()} if windows else values


@dataclass(frozen=True)
class Evidence:
    """A classifier's answers for the windows of one recording, and which of them are familiar."""

    joint: LogProbabilities
    familiar: np.ndarray
    classes: Sequence[Label]
    calibration: Calibration

    def prediction(self, file: str, seconds: float) -> Prediction:
        """Pool the familiar windows, each `seconds` long, unless they are too few."""
        chances = self.calibration.modes(self.joint, self.classes) * self.familiar[:, None]
        windows = self._by_window(chances, seconds)
        if self.familiar.mean() <= 0.5:
            return Prediction(file, UNKNOWN, None, False, 0.0, windows)
        mode = chances.mean(axis=0).argmax()
        routed = self.calibration.severities(self.joint, self.classes, np.full(len(chances), mode))
        pooled = np.average(np.exp(routed), axis=0, weights=chances[:, mode])
        with np.errstate(divide="ignore"):
            (severity,), (at_least,) = self._severities(np.log(pooled)[None])
        return Prediction(
            file,
            modes_of(self.classes)[0][mode],
            None if np.isnan(severity) else float(severity),
            bool(at_least),
            float(chances[:, mode].mean()),
            windows,
        )

    def _by_window(self, chances: np.ndarray, seconds: float) -> WindowPredictions:
        mode = chances.argmax(axis=1)
        routed = self.calibration.severities(self.joint, self.classes, mode)
        severity, at_least = self._severities(routed)
        return WindowPredictions(
            np.arange(len(mode)) * seconds,
            np.where(self.familiar, np.array(modes_of(self.classes)[0])[mode], UNKNOWN),
            np.where(self.familiar, severity, np.nan),
            self.familiar & at_least,
            chances.max(axis=1),
        )

    def _severities(self, routed: LogProbabilities) -> tuple[np.ndarray, np.ndarray]:
        largest = {label.mode: label for label in self.classes}  # they are sorted by severity
        is_top = np.array([c.severity is not None and c == largest[c.mode] for c in self.classes])
        return expected_severity(routed, self.classes), is_top[routed.argmax(axis=1)]
