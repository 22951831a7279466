"""A trained model: from a recording to its mode, severity and confidence."""

import math
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property, partial
from typing import Any, TypeGuard

import numpy as np

from jaxbearing.data.blame import blaming
from jaxbearing.data.dataset import Label
from jaxbearing.data.given import Signal, as_recording
from jaxbearing.data.recording import Recording, window_length
from jaxbearing.data.resampling import resample
from jaxbearing.data.windows import place_windows, whole
from jaxbearing.errors import InputError
from jaxbearing.files import as_path
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.checkpoint import opening, write_checkpoint
from jaxbearing.methods.examining import examine
from jaxbearing.methods.familiarity import Familiarity
from jaxbearing.methods.fitting import Classifier
from jaxbearing.methods.method import Method
from jaxbearing.methods.packing import pack, unpack
from jaxbearing.methods.prediction import Evidence, Prediction
from jaxbearing.methods.speeds import at_true_speed
from jaxbearing.methods.streaming import Stream
from jaxbearing.physics.geometry import FaultOrders

RATE_TOLERANCE = 0.01
LOWEST_RATE_ON_ANY_RIG = 10_000.0  # Hz. Below it, the resonances that impacts ring are often lost.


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

        This is also the call for a stream. For one window in memory, a method that is JAX
        throughout runs as one program, which the first call compiles.

        Args:
            fs, channel, rpm, orders: As for `read`. An array needs `fs`.
        """
        if fs == self.fs and channel is rpm is orders is None and self._is_ready(signal):
            recording, window = Recording(signal, self.fs), self.window
        else:
            given = as_recording(signal, fs=fs, channel=channel, rpm=rpm, orders=orders)
            recording, window = self._prepare(given)
        lone = len(recording.samples) < 2 * window and not isinstance(signal, str | os.PathLike)
        if lone and (stream := self._stream(window, recording.fs)).compiles:
            return stream.predict(recording)
        places = place_windows(whole([recording], [0]), window)
        joint, familiar = examine(self.classifier, self.familiarity, [recording], places, window)
        evidence = Evidence(joint, familiar, self.classes, self.calibration)
        return evidence.prediction(recording.source, window / recording.fs)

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
        write_checkpoint(as_path(folder), self.to_json() | settings, arrays)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], method: Method | None = None) -> "Model":
        """The inverse of `save`."""
        with blaming(os.fspath(folder)), opening(as_path(folder)) as (settings, arrays):
            return cls(
                unpack(settings, arrays, method),
                Familiarity(**arrays["familiarity"]),
                Calibration(**settings["calibration"]),
                settings["fs"],
                settings["window"],
                tuple(HeldOut(**each) for each in settings["held_out"]),
                tuple(settings["notes"]),
            )

    def __getstate__(self) -> dict[str, Any]:
        """Compiled programs can be neither pickled nor copied."""
        return {name: value for name, value in vars(self).items() if name != "_stream"}

    @cached_property
    def _stream(self) -> Callable[[int, float], Stream]:
        return cache(partial(Stream, self.classifier, self.familiarity, self.calibration))

    def _is_ready(self, signal: Signal) -> TypeGuard[np.ndarray]:
        """Whether it is one window of finite numbers, which needs no more checks than these."""
        if type(signal) is not np.ndarray or signal.dtype.kind not in "iuf":
            return False
        return signal.shape == (self.window,) and bool(np.isfinite(signal).all())

    def _prepare(self, recording: Recording) -> tuple[Recording, int]:
        """The recording at the model's rate, and the window to cut from it.

        Features for any rig take a lower rate as it is, in windows of about the same duration.
        """
        lowest = min(self.fs, LOWEST_RATE_ON_ANY_RIG) if self.method.any_rig else self.fs
        if recording.fs < (1 - RATE_TOLERANCE) * lowest:
            raise InputError(
                f"{recording.source}: its sample rate of {recording.fs:g} Hz is too low for the "
                f"model, whose bands reach {lowest / 2:g} Hz. Record at {lowest:g} Hz or more, "
                "or train a model at the lower rate."
            )
        fs, window = self.fs, self.window
        if recording.fs < (1 - RATE_TOLERANCE) * fs:
            fs, window = recording.fs, window_length(recording.fs, window / fs)
        needed = math.ceil(window * recording.fs / fs)
        if len(recording.samples) < needed:
            raise InputError(
                f"{recording.source}: its {len(recording.samples):,} samples are fewer than the "
                f"{needed:,} of one window. Record for longer."
            )
        recording = resample(recording, fs)
        return at_true_speed(recording) if self.method.needs_orders else recording, window
