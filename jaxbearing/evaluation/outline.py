"""What a data set offers, before any training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols import PROTOCOLS
from jaxbearing.data.windows import count_windows
from jaxbearing.errors import InputError
from jaxbearing.evaluation.trials import plan_trials
from jaxbearing.methods.method import Method


def outline(
    dataset: Dataset, methods: Sequence[Method], protocols: Sequence[str], window: int | None
) -> dict[str, Any]:
    """The classes with their counts, and for each protocol why it is not possible, if it is not.

    Windows do not overlap here, and are counted at each length that the methods use. What a real
    call with these `protocols` would refuse, this refuses too.
    """
    plan_trials(dataset, methods, protocols, splits=1, seed=0, window=window)
    lengths = sorted({window or method.window(dataset.fs) for method in methods})
    return {
        "data": dataset.name,
        "fs": dataset.fs,
        "window_lengths": lengths,
        "classes": [_count(dataset, target, lengths) for target in range(len(dataset.classes))],
        "protocols": [_try(dataset, methods, protocol, window) for protocol in PROTOCOLS],
        "notes": list(dataset.notes),
    }


def _count(dataset: Dataset, target: int, lengths: Sequence[int]) -> dict[str, Any]:
    recordings = [dataset.recordings[index] for index in np.flatnonzero(dataset.targets == target)]
    samples = np.array([len(recording.samples) for recording in recordings])
    return dataset.classes[target]._asdict() | {
        "recordings": len(recordings),
        "conditions": len({recording.condition for recording in recordings} - {None}),
        "bearings": len({recording.bearing_id for recording in recordings} - {None}),
        "windows": [int(count_windows(samples, length, length).sum()) for length in lengths],
    }


def _try(
    dataset: Dataset, methods: Sequence[Method], protocol: str, window: int | None
) -> dict[str, Any]:
    try:
        (trial, *_), _ = plan_trials(dataset, methods, [protocol], splits=1, seed=0, window=window)
    except InputError as error:
        reason = str(error).removeprefix(f"{dataset.name}: ")
        return {"protocol": protocol, "possible": False, "summary": reason}
    summary = trial.plan.summary + " It scores the mode alone." * trial.plan.modes_only
    return {"protocol": protocol, "possible": True, "summary": summary}
