"""Channels of one file hear the same instants, so they must go to the same side."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import wraps

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import Plan
from jaxbearing.data.windows import Spans

Protocol = Callable[[Dataset, int, int, int], Plan]


def _simultaneous(dataset: Dataset) -> list[list[int]]:
    """The recordings in groups: those of one file, class and length, one from each channel."""
    groups: dict[object, list[int]] = {}
    stretches: Counter[object] = Counter()
    for index, recording in enumerate(dataset.recordings):
        file = recording.checksum or recording.source
        origin = file, dataset.targets[index], len(recording.samples)
        stretches[origin, recording.channel] += 1
        groups.setdefault((origin, stretches[origin, recording.channel]), []).append(index)
    return list(groups.values())


def _for_all_channels(spans: Spans, groups: list[list[int]]) -> Spans:
    """Turn spans of groups into the same spans of each of their recordings."""
    rows = [
        (index, start, stop) for group, start, stop in spans.tolist() for index in groups[group]
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def channels_together(protocol: Protocol) -> Protocol:
    """Let a protocol divide one recording of each group, and the others follow it."""

    @wraps(protocol)
    def divide(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
        groups = _simultaneous(dataset)
        if len(groups) == len(dataset.recordings):
            return protocol(dataset, window, count, seed)
        firsts = tuple(dataset.recordings[group[0]] for group in groups)
        plan = protocol(replace(dataset, recordings=firsts), window, count, seed)
        splits = [
            split._replace(
                train=_for_all_channels(split.train, groups),
                tests=tuple(_for_all_channels(test, groups) for test in split.tests),
            )
            for split in plan.splits
        ]
        return replace(plan, splits=tuple(splits))

    return divide
