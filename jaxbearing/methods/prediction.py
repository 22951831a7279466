"""What a model says about a recording, and about each of its windows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from jaxbearing.data.dataset import Label
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.hierarchy import LogProbabilities, expected_severity, modes_of

UNKNOWN = "unknown"


class Verdicts(NamedTuple):
    """An entry for each window, as if all were familiar. `mode` is a position in `modes_of`."""

    mode: np.ndarray
    severity: np.ndarray
    at_least: np.ndarray
    confidence: np.ndarray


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

    @classmethod
    def of_window(
        cls,
        file: str,
        mode: str = UNKNOWN,
        severity: float = math.nan,
        at_least: bool = False,
        confidence: float = 0.0,
    ) -> "Prediction":
        """That of a recording with one window, which by default is unfamiliar."""
        columns = (np.array([value]) for value in (0.0, mode, severity, at_least, confidence))
        known = None if math.isnan(severity) else severity
        return cls(file, mode, known, at_least, confidence, WindowPredictions(*columns))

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
        windows = self._by_window(seconds)
        if self.familiar.mean() <= 0.5:
            return Prediction(file, UNKNOWN, None, False, 0.0, windows)
        mode = chances.mean(axis=0).argmax()
        routed = self.calibration.severities(self.joint, self.classes, np.full(len(chances), mode))
        pooled = np.average(np.exp(routed), axis=0, weights=chances[:, mode])
        with np.errstate(divide="ignore"):
            (severity,), (at_least,) = _severities(np.log(pooled)[None], self.classes)
        return Prediction(
            file,
            modes_of(self.classes)[0][mode],
            None if np.isnan(severity) else float(severity),
            bool(at_least),
            float(chances[:, mode].mean()),
            windows,
        )

    def _by_window(self, seconds: float) -> WindowPredictions:
        mode, severity, at_least, confidence = verdicts(self.joint, self.classes, self.calibration)
        return WindowPredictions(
            np.arange(len(mode)) * seconds,
            np.where(self.familiar, np.array(modes_of(self.classes)[0])[mode], UNKNOWN),
            np.where(self.familiar, severity, np.nan),
            self.familiar & at_least,
            self.familiar * confidence,
        )


def verdicts(
    joint: LogProbabilities, classes: Sequence[Label], calibration: Calibration
) -> Verdicts:
    """Each window's likeliest mode, with its severity. The arrays are NumPy's or JAX's."""
    chances = calibration.modes(joint, classes)
    mode = chances.argmax(axis=1)
    routed = calibration.severities(joint, classes, mode)
    return Verdicts(mode, *_severities(routed, classes), chances.max(axis=1))


def _severities(
    routed: LogProbabilities, classes: Sequence[Label]
) -> tuple[np.ndarray, np.ndarray]:
    xp = routed.__array_namespace__()
    largest = {label.mode: label for label in classes}  # they are sorted by severity
    is_top = xp.asarray([c.severity is not None and c == largest[c.mode] for c in classes])
    return expected_severity(routed, classes), is_top[routed.argmax(axis=1)]
