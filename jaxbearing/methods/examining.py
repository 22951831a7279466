"""A classifier's answer for each window, and whether the window is familiar enough to trust it."""

from collections.abc import Sequence
from itertools import compress
from typing import cast

import numpy as np

from jaxbearing import progress
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Places, Windows, cut_windows
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.extraction import SAMPLES_PER_CHUNK, extract
from jaxbearing.methods.familiarity import Familiarity
from jaxbearing.methods.fitting import Classifier
from jaxbearing.methods.hierarchy import LogProbabilities
from jaxbearing.methods.signatures import Signatures, band_levels, in_blocks
from jaxbearing.signal.tones import only_tones
from jaxbearing.threads import in_threads


def examine(
    classifier: Classifier,
    familiarity: Familiarity,
    recordings: Sequence[Recording],
    places: Places,
    window: int,
) -> tuple[LogProbabilities, np.ndarray]:
    """Each window's log-probabilities, and whether its block resembles the mode it is taken for."""
    joint, signatures = _measure_all(classifier, recordings, places, window)
    chances = Calibration().modes(joint, classifier.classes)
    familiar = np.zeros(len(places), bool)
    alive = np.flatnonzero(np.isfinite(signatures).all(axis=1))
    blocks = in_blocks(alive, places[alive, 0])
    middles = places[np.array([block[len(block) // 2] for block in blocks], int)]
    hums = only_tones(np.asarray(cut_windows(recordings, middles, window).samples))
    for block in compress(blocks, ~hums):
        familiar[block] = familiarity.admits(signatures[block], chances[block].sum(axis=0).argmax())
    return joint, familiar


def usable(windows: Windows, features: np.ndarray) -> np.ndarray:
    """Whether each window varies and has finite features. The arrays are NumPy's or JAX's."""
    samples = cast(np.ndarray, windows.samples)
    finite = abs(features.reshape(len(features), -1)) < np.inf
    return (samples != samples[:, :1]).any(axis=1) & finite.all(axis=1)


def _measure_all(
    classifier: Classifier, recordings: Sequence[Recording], places: Places, window: int
) -> tuple[LogProbabilities, Signatures]:
    """Chunks are shared among the cores, and no chunk's features outlive it."""

    def measure(chunk: Places) -> tuple[LogProbabilities, Signatures]:
        return _measure(classifier, recordings, chunk, window)

    size = max(2, SAMPLES_PER_CHUNK // window)
    if len(places) <= size:
        return measure(places)
    first, *rest = np.split(places, range(size, len(places), size))
    parts = [measure(first)]  # alone, so that only one thread compiles
    with progress.task("Classifying", len(rest)) as report:
        parts += in_threads(measure, rest, report)
    joint, signatures = map(np.concatenate, zip(*parts, strict=True))
    return joint, signatures


def _measure(
    classifier: Classifier, recordings: Sequence[Recording], places: Places, window: int
) -> tuple[LogProbabilities, Signatures]:
    """The signature is NaN for a window that is not `usable`."""
    method, windows = classifier.method, cut_windows(recordings, places, window)
    features = extract(method, recordings, places, window)
    flat = features.reshape(len(places), -1)
    alive = usable(windows, features)
    flat[~alive] = 0
    signatures = flat if method.any_rig else band_levels(windows)
    return classifier.log_probabilities(features), np.where(alive[:, None], signatures, np.nan)
