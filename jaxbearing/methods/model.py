"""A trained model: from a recording to its mode, severity and confidence."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from jaxbearing.data.blame import blaming
from jaxbearing.data.dataset import Label
from jaxbearing.data.given import Signal, as_recording
from jaxbearing.data.recording import Recording
from jaxbearing.data.resampling import resample
from jaxbearing.data.windows import place_windows, whole
from jaxbearing.errors import InputError
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.checkpoint import opening, write_checkpoint
from jaxbearing.methods.examining import examine
from jaxbearing.methods.familiarity import Familiarity
from jaxbearing.methods.fitting import Classifier
from jaxbearing.methods.method import Method
from jaxbearing.methods.packing import pack, unpack
from jaxbearing.methods.prediction import Evidence, Prediction
from jaxbearing.physics.geometry import FaultOrders

LOWEST_RATE = 0.99  # of the model's


@dataclass(frozen=True)
class HeldOut:
    """How the method scored on windows that it was not trained on.

    Attributes:
        metric: `accuracy`, `mode_accuracy` or `auroc`.
        score: Over all held-out windows, the unfamiliar ones too.
        unknown: The share of them that a model would have called `unknown`.
        summary: The protocol's rule, in words.
    """

    protocol: str
    metric: str
    score: float
    unknown: float
    summary: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class Model:
    """A trained method, with all that prediction needs. `train` and `load` return one.

    Attributes:
        fs: The sample rate it works at, in Hz.
        window: Samples in a window.
        held_out: The score under the strictest protocol that the data allowed. If that is
            `bearing`, the score on known bearings follows.
        notes: What its score cannot show, and what else its user must know.
    """

    classifier: Classifier = field(repr=False)
    familiarity: Familiarity = field(repr=False)
    calibration: Calibration = field(repr=False)
    fs: float
    window: int
    held_out: tuple[HeldOut, ...]
    notes: tuple[str, ...]

    @property
    def method(self) -> Method:
        """The method, with the features and the model as they were in training."""
        return self.classifier.method

    @property
    def classes(self) -> tuple[Label, ...]:
        """The modes and severities it was trained on."""
        return self.classifier.classes

    def predict(
        self,
        signal: Signal,
        *,
        fs: float | None = None,
        channel: str | int | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
    ) -> Prediction:
        """Name the fault in a file, a recording or an array of samples.

        Args:
            fs, channel, rpm, orders: As for `read`. An array needs `fs`.
        """
        given = as_recording(signal, fs=fs, channel=channel, rpm=rpm, orders=orders)
        recording = self._resampled(given)
        places = place_windows(whole([recording], [0]), self.window)
        joint, familiar = examine(
            self.classifier, self.familiarity, [recording], places, self.window
        )
        evidence = Evidence(joint, familiar, self.classes, self.calibration)
        return evidence.prediction(recording.source, self.window / self.fs)

    def to_json(self) -> dict[str, Any]:
        """What `train --json` prints."""
        return {
            "method": self.method.name,
            "fs": self.fs,
            "window": self.window,
            "classes": [label._asdict() for label in self.classes],
            "held_out": [asdict(each) for each in self.held_out],
            "notes": list(self.notes),
        }

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write it to a new folder, an empty one, or that of a model, which it replaces."""
        settings, arrays = pack(self.classifier, self.fs, self.window)
        settings["calibration"] = self.calibration._asdict()
        arrays["familiarity"] = self.familiarity._asdict()
        write_checkpoint(Path(folder), self.to_json() | settings, arrays)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], method: Method | None = None) -> "Model":
        """The inverse of `save`."""
        with blaming(os.fspath(folder)), opening(Path(folder)) as (settings, arrays):
            return cls(
                unpack(settings, arrays, method),
                Familiarity(**arrays["familiarity"]),
                Calibration(**settings["calibration"]),
                settings["fs"],
                settings["window"],
                tuple(HeldOut(**each) for each in settings["held_out"]),
                tuple(settings["notes"]),
            )

    def _resampled(self, recording: Recording) -> Recording:
        """The recording at the model's rate, if it covers the model's bands and one window."""
        if recording.fs < LOWEST_RATE * self.fs:
            raise InputError(
                f"{recording.source}: its sample rate of {recording.fs:g} Hz is too low for the "
                f"model, whose bands reach {self.fs / 2:g} Hz. Record at {self.fs:g} Hz or more, "
                "or train a model at the lower rate."
            )
        needed = int(np.ceil(self.window * recording.fs / self.fs))
        if len(recording.samples) < needed:
            raise InputError(
                f"{recording.source}: its {len(recording.samples):,} samples are fewer than the "
                f"{needed:,} of one window. Record for longer."
            )
        return resample(recording, self.fs)
