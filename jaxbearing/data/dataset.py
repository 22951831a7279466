"""Labelled recordings at one sample rate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jaxbearing.data.recording import HEALTHY, Recording


class Label(NamedTuple):
    """A class: a mode and, where it is known, a severity."""

    mode: str
    severity: float | None = None

    def __str__(self) -> str:
        return self.mode if self.severity is None else f"{self.mode} {self.severity:g}"


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled recordings at one sample rate.

    Attributes:
        notes: What a reader of any score on this data must know, a sentence each.
    """

    name: str
    recordings: tuple[Recording, ...]
    notes: tuple[str, ...] = ()

    @property
    def fs(self) -> float:
        """The sample rate that all recordings share."""
        return self.recordings[0].fs

    @cached_property
    def classes(self) -> tuple[Label, ...]:
        """Healthy first, then by mode and severity."""
        return tuple(sorted(set(self._labels), key=_rank))

    @cached_property
    def targets(self) -> np.ndarray:
        """Each recording's position in `classes`."""
        position = {label: index for index, label in enumerate(self.classes)}
        return np.array([position[label] for label in self._labels], np.int32)

    def without_severities(self) -> "Dataset":
        """The same recordings, with the modes as the classes."""
        return replace(self, recordings=tuple(replace(r, severity=None) for r in self.recordings))

    @property
    def _labels(self) -> list[Label]:
        return [Label(str(recording.mode), recording.severity) for recording in self.recordings]


def _rank(label: Label) -> tuple[bool, str, float]:
    return label.mode != HEALTHY, label.mode, label.severity or 0.0
