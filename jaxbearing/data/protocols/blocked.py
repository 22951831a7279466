"""`blocked`: training and test differ in time."""

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.protocols.simultaneous import channels_together
from jaxbearing.data.windows import Spans, whole

FEWEST_WINDOWS = 3  # one to train on, a gap, and one to test on


@channels_together
def blocked(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Train on a randomly placed half of each recording, and test on the rest beyond a gap."""
    short = _too_short(dataset, window)
    for target, label in enumerate(dataset.classes):
        members = np.flatnonzero(dataset.targets == target)
        if len(members) == 1 and short[members[0]]:
            raise ImpossibleError(
                f"The blocked protocol needs {FEWEST_WINDOWS} windows in {label}'s only recording, "
                f"{dataset.recordings[members[0]].source}. Choose a shorter --window."
            )

    splits = []
    for repeat, rng in repeats(count, seed):
        train, test = divide_in_time(dataset, np.ones_like(short), window, rng)
        splits.append(Split(train, (test,), repeat, new_seed(rng)))
    note = f"{short.sum()} recordings too short to divide went whole to training or to test."
    return Plan(
        tuple(splits),
        "A randomly placed contiguous half of each recording was used for training and the rest "
        "for testing, with a gap of one window between them.",
        notes=(note,) if short.any() else (),
    )


def divide_in_time(
    dataset: Dataset, chosen: np.ndarray, window: int, rng: np.random.Generator
) -> tuple[Spans, Spans]:
    """Halve the recordings that `chosen` marks. Those too short go whole to either side in turn."""
    recordings, short = dataset.recordings, _too_short(dataset, window)
    long = np.flatnonzero(chosen & ~short).tolist()
    sides = [halve(index, len(recordings[index].samples), window, rng) for index in long]
    for target in range(len(dataset.classes)):
        members = np.flatnonzero(chosen & short & (dataset.targets == target))
        spans = whole(recordings, rng.permutation(members))
        sides.append((spans[::2], spans[1::2]))
    train, test = map(np.concatenate, zip(*sides, strict=True))
    return train, test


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


def _too_short(dataset: Dataset, window: int) -> np.ndarray:
    return np.array([len(each.samples) < FEWEST_WINDOWS * window for each in dataset.recordings])
