"""Look for ways to score well on a data set without learning anything about bearings."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from jaxbearing.data.blame import listing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.evaluation.copies import find_copies

TELLING_ACCURACY = 0.9
MOST_NAMED = 3
LOUDNESS_SAMPLES = 20_000


class Finding(NamedTuple):
    """What one check found, in a sentence, and whether that casts doubt on the scores."""

    check: str
    result: str
    flag: bool


class Shortcut(NamedTuple):
    """A property of whole recordings that should not give their labels away.

    Attributes:
        gap: Classes stand apart when at least this factor lies between them and all others.
        fewest: It takes this many recordings on each side of the gap.
    """

    name: str
    measure: Callable[[Recording], float]
    unit: str
    gap: float
    fewest: int = 1


def _loudness(recording: Recording) -> float:
    stride = len(recording.samples) // LOUDNESS_SAMPLES | 1
    return float(recording.samples[::stride].std(dtype=float))


SHORTCUTS = (
    Shortcut("loudness", _loudness, "RMS", gap=3),  # A fault does make a machine somewhat louder.
    Shortcut("sample rate", lambda r: r.recorded_fs or r.fs, "Hz", gap=1.02),
    Shortcut("length", lambda r: len(r.samples) / r.fs, "s", gap=1.25, fewest=2),
)


def audit(dataset: Dataset) -> list[Finding]:
    """Check for copies and for each of the `SHORTCUTS`, and give the score of a guess."""
    return [_duplicates(dataset), *(_check(dataset, each) for each in SHORTCUTS), _chance(dataset)]


def nearest_neighbour_accuracy(values: np.ndarray, targets: np.ndarray) -> float:
    """The class-balanced accuracy of labelling each value like the nearest other. Ties share.

    >>> nearest_neighbour_accuracy(np.array([1, 2, 8, 9]), np.array([0, 0, 1, 1]))
    1.0
    """
    levels, level_of, sizes = np.unique(values, return_inverse=True, return_counts=True)
    steps = np.diff(levels, prepend=-np.inf, append=np.inf)
    nearest = np.arange(len(levels)) + np.where(sizes > 1, 0, np.where(np.diff(steps) < 0, 1, -1))
    asked = nearest[level_of]
    counts = Counter(zip(level_of, targets, strict=True))
    alike = np.array([counts[pair] for pair in zip(asked, targets, strict=True)])
    itself = asked == level_of
    right = (alike - itself) / (sizes[asked] - itself)
    return float(np.mean([right[targets == target].mean() for target in np.unique(targets)]))


def _duplicates(dataset: Dataset) -> Finding:
    recordings = dataset.recordings
    pairs = find_copies([recording.samples for recording in recordings])
    if not pairs:
        return Finding("duplicates", "No recording is a copy of another, or overlaps it.", False)
    sources = [f"{recordings[a].source} and {recordings[b].source}" for a, b in pairs]
    named = listing(sources, MOST_NAMED, "; ")
    result = f"These recordings share samples, which can be in both training and test: {named}."
    return Finding("duplicates", result, True)


def _check(dataset: Dataset, shortcut: Shortcut) -> Finding:
    values = np.array([shortcut.measure(recording) for recording in dataset.recordings])
    logs = np.log(np.maximum(values, np.finfo(float).tiny))
    name, targets = shortcut.name, dataset.targets
    if logs.min() == logs.max():
        return Finding(name, f"All recordings have the same {name}.", False)
    apart = next(_beyond_gaps(logs, targets, shortcut), None)
    if apart is not None:
        own, rest = (f"{_span(values[side])} {shortcut.unit}" for side in (apart, ~apart))
        classes = [str(dataset.classes[target]) for target in np.unique(targets[apart])]
        named = listing(classes, MOST_NAMED)
        result = (
            f"The {name} alone gives away {named}: {own}, against {rest} for the "
            "rest. A model can learn how they were recorded instead of what is wrong with them."
        )
        return Finding(name, result, True)
    repeated = np.bincount(targets)[targets] > 1
    count = len(np.unique(targets[repeated]))
    if count < 2:
        return Finding(name, f"No class stands apart by its {name}.", False)
    accuracy = nearest_neighbour_accuracy(logs[repeated], targets[repeated])
    # Neighbours label each other, so only every second recording is new evidence.
    luck = float(count) ** (-repeated.sum() / 2)
    result = f"The {name} alone labels recordings with {accuracy:.0%} accuracy; chance is "
    flag = accuracy >= TELLING_ACCURACY and luck < 0.01
    return Finding(name, f"{result}{1 / count:.0%}.", bool(flag))


def _beyond_gaps(logs: np.ndarray, targets: np.ndarray, shortcut: Shortcut) -> Iterator[np.ndarray]:
    """The smaller side of each wide gap that leaves every class on one side, but for strays."""
    levels = np.sort(logs)
    for edge in levels[:-1][np.diff(levels) >= np.log(shortcut.gap)]:
        below = logs <= edge
        share = np.bincount(targets, below) / np.bincount(targets)
        low, high = share >= TELLING_ACCURACY, 1 - share >= TELLING_ACCURACY
        sides = low[targets], high[targets]
        if (low | high).all() and min(side.sum() for side in sides) >= shortcut.fewest:
            yield sides[int(high.sum() < low.sum())]


def _chance(dataset: Dataset) -> Finding:
    classes, modes = len(dataset.classes), len({label.mode for label in dataset.classes})
    on_modes = f" ({1 / modes:.1%} on the {modes} modes)" if 1 < modes < classes else ""
    result = f"A guess has an accuracy of {1 / classes:.1%} on the {classes} classes{on_modes}"
    return Finding("chance", f"{result}, and an AUROC of 50%.", False)


def _span(values: np.ndarray) -> str:
    ends = (f"{float(f'{end:.3g}'):g}" for end in (values.min(), values.max()))
    return " to ".join(dict.fromkeys(ends))
