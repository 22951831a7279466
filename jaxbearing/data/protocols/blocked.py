"""`blocked`: training and test differ in time."""

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.windows import Spans, whole

FEWEST_WINDOWS = 3  # one to train on, a gap, and one to test on


def blocked(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Train on a randomly placed half of each recording, and test on the rest beyond a gap."""
    lengths = np.array([len(recording.samples) for recording in dataset.recordings])
    short = lengths < FEWEST_WINDOWS * window
    classes = [np.flatnonzero(dataset.targets == target) for target in range(len(dataset.classes))]
    for label, members in zip(dataset.classes, classes, strict=True):
        if len(members) == 1 and short[members[0]]:
            raise ImpossibleError(
                f"The blocked protocol needs {FEWEST_WINDOWS} windows in {label}'s only recording, "
                f"{dataset.recordings[members[0]].source}. Choose a shorter --window."
            )

    splits = []
    for repeat, rng in repeats(count, seed):
        sides = [halve(index, lengths[index], window, rng) for index in np.flatnonzero(~short)]
        for members in classes:
            spans = whole(dataset.recordings, rng.permutation(members[short[members]]))
            sides.append((spans[::2], spans[1::2]))
        train, test = map(np.concatenate, zip(*sides, strict=True))
        splits.append(Split(train, (test,), repeat, new_seed(rng)))
    note = f"{short.sum()} recordings too short to divide went whole to training or to test."
    return Plan(
        tuple(splits),
        "A randomly placed contiguous half of each recording was used for training and the rest "
        "for testing, with a gap of one window between them.",
        notes=(note,) if short.any() else (),
    )


def halve(index: int, length: int, window: int, rng: np.random.Generator) -> tuple[Spans, Spans]:
    """One recording's training and test stretches.

    Their ends lie a whole number of windows from its start, so all splits share their windows.
    """
    slots = length // window
    half = slots // 2
    starts = [start for start in range(slots - half + 1) if start > 1 or start + half + 1 < slots]
    start = starts[int(rng.random() * len(starts))]
    around = [(0, start - 1), (start + half + 1, slots)]
    train = [(index, start * window, (start + half) * window)]
    test = [(index, first * window, last * window) for first, last in around if first < last]
    return np.array(train), np.array(test)
