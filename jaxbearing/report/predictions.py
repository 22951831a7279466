"""A model's predictions as tables."""

import math
from collections.abc import Sequence

from jaxbearing.methods.prediction import UNKNOWN, Prediction
from jaxbearing.report.table import Cell, Table

_ANSWER = ("mode", "severity", "confidence")
_ON_UNKNOWN = (
    "unknown: the signal is unlike the training data. Check the sensor, the channel and the "
    "sample rate, or train on recordings like it."
)


def prediction_table(predictions: Sequence[Prediction]) -> Table:
    """A row for each recording."""
    rows = [[p.file, *_cells(p.mode, p.severity, p.at_least, p.confidence)] for p in predictions]
    unfamiliar = any(prediction.mode == UNKNOWN for prediction in predictions)
    return Table("", ["file", *_ANSWER], rows, _ON_UNKNOWN if unfamiliar else "")


def window_table(prediction: Prediction) -> Table:
    """A row for each window of one recording."""
    entries = zip(*prediction.windows, strict=True)
    rows = [[f"{start:.3f}", *_cells(*answer)] for start, *answer in entries]
    return Table(prediction.file, ["start (s)", *_ANSWER], rows)


def _cells(mode: str, severity: float | None, at_least: bool, confidence: float) -> list[Cell]:
    """Confidence is rounded down, so that it never reads as certain when it is not."""
    size = None if severity is None or math.isnan(severity) else float(f"{severity:.3g}")
    return [
        str(mode),
        f"at least {size:g}" if at_least else size,
        None if mode == UNKNOWN else f"{min(math.floor(1000 * confidence), 999) / 10:.1f}%",
    ]
