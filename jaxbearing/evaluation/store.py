"""Finished results, kept so that interrupted work can go on."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jax

from jaxbearing.evaluation.provenance import environment
from jaxbearing.evaluation.result import Result
from jaxbearing.evaluation.scoring import Point, Trial
from jaxbearing.files import write_atomically
from jaxbearing.methods.settings import OPAQUE, settings_of
from jaxbearing.training.processes import is_leader


def resume(trial: Trial, points: Sequence[Point], data: Any, folder: Path | None) -> list[Result]:
    """Score the points whose results are not in `folder` yet, and keep them there.

    A file is named by a hash of all that its result depends on, so a stale one is never found.
    A method with code of the user's own is not kept, because a change to that would not show.
    """
    settings = settings_of(trial.method)
    if folder is None or OPAQUE in json.dumps(settings):
        return trial.score(points)
    paths = {p: folder / f"{_key(trial, [settings, p, data])}.json" for p in points}
    folder.mkdir(parents=True, exist_ok=True)
    results = {point: _read(path) for point, path in paths.items()}
    for batch in _batches(trial, [point for point in points if results[point] is None]):
        for point, result in zip(batch, trial.score(batch), strict=True):
            if is_leader():
                write_atomically(paths[point], json.dumps(result.to_json(curves=True)).encode())
            results[point] = result
    return list(filter(None, results.values()))


def _batches(trial: Trial, points: Sequence[Point]) -> Iterator[list[Point]]:
    """All rates of a noise level train together. An interruption loses one level at most."""
    for _, batch in groupby(points, lambda point: trial.training_point(point).noise):
        yield list(batch)


def _key(trial: Trial, settings: Any) -> str:
    plan = trial.plan
    facts = [settings, environment(), trial.protocol, trial.window, plan.summary]
    numerics = [jax.config.values[name] for name in ("jax_enable_x64", "jax_default_prng_impl")]
    digest = hashlib.sha256(json.dumps([facts, str(numerics)]).encode())
    for split in plan.splits:
        digest.update(b"|".join([b"%d" % split.seed, *map(bytes, (split.train, *split.tests))]))
    return digest.hexdigest()


def _read(path: Path) -> Result | None:
    try:
        return Result.from_json(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return None
