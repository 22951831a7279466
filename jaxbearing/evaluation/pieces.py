"""A long trial is scored in pieces, which bounds its memory and what an interruption loses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import jax
import numpy as np

from jaxbearing.evaluation.result import Result
from jaxbearing.evaluation.scoring import Trial

# Each piece extracts its features and traces its programs anew, so it must keep all devices busy.
FEWEST_REPEATS = 100
REPEATS_PER_CORE = 25
REPEATS_PER_ACCELERATOR = 1024


def cut(trial: Trial) -> list[Trial]:
    """The trial's repeats in consecutive pieces, each of which counts its own from 0."""
    each = REPEATS_PER_CORE if jax.default_backend() == "cpu" else REPEATS_PER_ACCELERATOR
    size = max(FEWEST_REPEATS, each * jax.device_count())
    pieces = (
        tuple(split._replace(repeat=split.repeat % size) for split in splits)
        for _, splits in groupby(trial.plan.splits, lambda split: split.repeat // size)
    )
    return [replace(trial, plan=replace(trial.plan, splits=splits)) for splits in pieces]


def join(trial: Trial, parts: Sequence[Result]) -> Result:
    """The trial's result at one point, from those of its pieces."""
    if len(parts) == 1:
        return parts[0]
    blanks = [np.full(len(part.per_split), np.nan) for part in parts]
    return replace(
        parts[0],
        scores={
            name: np.concatenate(
                [p.scores.get(name, b) for p, b in zip(parts, blanks, strict=True)]
            )
            for name in dict.fromkeys(name for part in parts for name in part.scores)
        },
        diverged=[
            index * len(blanks[0]) + repeat
            for index, part in enumerate(parts)
            for repeat in part.diverged
        ],
        confusion=np.sum([part.confusion for part in parts], axis=0),
        curves=_join_curves(parts),
        windows=trial.window_counts(),
        seeds=[seed for part in parts for seed in part.seeds],
    )


def _join_curves(parts: Sequence[Result]) -> dict[str, dict[str, np.ndarray]]:
    found = defaultdict(list)
    for head, curves in (entry for part in parts for entry in part.curves.items()):
        found[head].append(curves)
    return {
        head: {name: np.concatenate([curves[name] for curves in each]) for name in each[0]}
        for head, each in found.items()
    }
