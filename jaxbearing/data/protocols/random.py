"""`random`: training and test differ in nothing but the windows."""

from collections import defaultdict

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.protocols.simultaneous import channels_together
from jaxbearing.data.windows import place_windows, spans_of, whole

MOST_WINDOWS = 100


@channels_together
def random(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Draw up to 100 windows of each class at each condition, and halve them."""
    groups = defaultdict(list)
    for index, recording in enumerate(dataset.recordings):
        groups[dataset.targets[index], recording.condition].append(index)
    pools = [place_windows(whole(dataset.recordings, group), window) for group in groups.values()]
    testable = {target for (target, _), pool in zip(groups, pools, strict=True) if len(pool) > 1}
    for target, label in enumerate(dataset.classes):
        if target not in testable:
            raise ImpossibleError(
                f"The random protocol needs two windows of {label} at one condition. "
                "Add recordings, or choose a shorter --window."
            )

    splits = []
    for repeat, rng in repeats(count, seed):
        halves = [np.array_split(rng.permutation(pool)[:MOST_WINDOWS], 2) for pool in pools]
        train, test = (spans_of(np.concatenate(side), window) for side in zip(*halves, strict=True))
        splits.append(Split(train, (test,), repeat, new_seed(rng)))
    return Plan(
        tuple(splits),
        f"Up to {MOST_WINDOWS} non-overlapping windows of each class and condition were halved at "
        "random, so training and test windows come from the same recordings.",
    )
