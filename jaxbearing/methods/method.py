"""A method: features, a model and a training recipe under one name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np
from jaxtyping import ArrayLike, Float, Int

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import DEFAULT_SECONDS, window_length
from jaxbearing.data.windows import Places, Spans, Windows
from jaxbearing.errors import InputError

if TYPE_CHECKING:
    from jaxbearing.methods.extraction import Noise

Features = Callable[[Windows], ArrayLike]


class Scaler(NamedTuple):
    """Standardisation, fitted on one run's training windows."""

    mean: np.ndarray
    scale: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return (features - self.mean) / self.scale


class Table(NamedTuple):
    """The features of all windows that any run trains on, each computed once."""

    features: Float[np.ndarray, "rows ..."]
    places: Places
    dataset: Dataset
    window: int
    extract: Features


class Task(NamedTuple):
    """What one run learns from: rows of the table, and a label from 0 to `outputs` for each.

    Attributes:
        head: `mode`, `class`, or the mode whose severities are told apart.
        spans: The stretches that those rows were cut from, for learners that cut their own.
        learning_rate: Replaces the learner's own.
        noise: What was added to those rows, which learners that cut their own must add too.
    """

    head: str
    rows: Int[np.ndarray, " n"]
    labels: Int[np.ndarray, " n"]
    outputs: int
    scaler: Scaler
    spans: Spans
    seed: int
    learning_rate: float | None
    noise: "Noise | None" = None


class Learned(NamedTuple):
    """What one run has learned, and its curves by epoch if it has epochs."""

    state: Any
    history: dict[str, np.ndarray]
    diverged: bool


class Learner(Protocol):
    """A model with its training recipe: a `Network` or an `Estimator`."""

    def fit(self, table: Table, tasks: Sequence[Task]) -> list[Learned]:
        """Do all the runs."""

    def logits(self, state: Any, features: np.ndarray, outputs: int) -> np.ndarray:
        """Log-probabilities of standardised features, up to a constant in each row."""


@dataclass(frozen=True)
class Method:
    """Features, a model and a training recipe under one name.

    Attributes:
        features: Turns `Windows` into an array with one entry for each window.
        summary: What it does, in words fit for a paper's methods section.
        hierarchical: One model for the mode and one for each mode's severity, not one for all.
        scaling: Standardise `each` feature, `all` of them by one mean and spread, or `none`.
            `centred` takes away each feature's own mean, but divides all by one spread.
        window_seconds: A window is the power of two nearest to this.
        overlap: The fraction that a training window shares with the next.
        modes_only: It does not tell severities apart.
        own_noise: It adds its own noise in training, so one model serves all noise levels.
        needs_orders: Its features need each recording's rpm and fault orders.
        fallback: Features to use instead on a data set that lacks those.
        any_rig: Its features mean the same on every rig and at every sample rate. A model then
            judges by them whether a signal is familiar, and not by its spectrum.
    """

    name: str
    features: Features
    learner: Learner
    summary: str = ""
    hierarchical: bool = False
    scaling: Literal["each", "all", "centred", "none"] = "each"
    window_seconds: float = DEFAULT_SECONDS
    overlap: float = 0.0
    modes_only: bool = False
    own_noise: bool = False
    needs_orders: bool = False
    fallback: Features | None = None
    any_rig: bool = False

    def __post_init__(self) -> None:
        if not callable(self.features):
            raise InputError(
                f"The features of {self.name} must be a function of the windows, such as "
                'get_method("ahdcnn").features.'
            )
        if not hasattr(self.learner, "logits"):
            raise InputError(
                f"{self.name} has no learner. Put a Flax module in Network(...), or a "
                "scikit-learn classifier in Estimator(...)."
            )

    def suited_to(self, dataset: Dataset) -> "Method":
        """Itself, or its fallback for all recordings if any lacks the rpm or the fault orders."""
        if self.fallback is None or all(r.rpm and r.orders for r in dataset.recordings):
            return self
        summary = " ".join([self.summary, self._fallback_note])
        return replace(self, features=self.fallback, needs_orders=False, summary=summary)

    @property
    def notes(self) -> list[str]:
        """What a reader of its scores must know."""
        return [self._fallback_note] if self.features == self.fallback else []

    @property
    def _fallback_note(self) -> str:
        return (
            f"Not every recording has an rpm and fault orders, so {self.name} did without the "
            "features that need them. Give --rpm and --bearing to use them."
        )

    def window(self, fs: float) -> int:
        """Its window's length in samples."""
        return window_length(fs, self.window_seconds)

    def shift(self, window: int) -> int:
        """The samples from one training window's start to the next one's."""
        return max(1, round(window * (1 - self.overlap)))
