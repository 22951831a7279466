"""Finished results, kept so that interrupted work can go on.

A file is named by a hash of all that its result depends on, so a stale one is never found. It
starts with a checksum, so a damaged one is computed again.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jax

from jaxbearing import progress
from jaxbearing.evaluation.leader import by_leader
from jaxbearing.evaluation.pieces import cut, join
from jaxbearing.evaluation.provenance import environment
from jaxbearing.evaluation.result import Result
from jaxbearing.evaluation.scoring import Point, Trial
from jaxbearing.files import check_writable, taking_turns, write_atomically
from jaxbearing.methods.settings import OPAQUE, settings_of

MOST_LEVELS_TOGETHER = 16  # of noise. Each holds the features of all windows in memory.


def resume(trial: Trial, points: Sequence[Point], data: Any, folder: Path | None) -> list[Result]:
    """Score whatever is not in `folder` yet, and keep it there.

    A method with code of the user's own is not kept, because a change to that would not show.
    """
    if OPAQUE in json.dumps(settings_of(trial.method)):
        folder = None
    pieces = _with_progress(cut(trial))
    parts = [_resume(p, points, data, folder) if folder else _score(p, points) for p in pieces]
    return [join(trial, [part[point] for part in parts]) for point in points]


def _with_progress(pieces: Sequence[Trial]) -> Iterator[Trial]:
    if len(pieces) == 1:
        yield from pieces
        return
    with progress.task("Splits", len(pieces)) as report:
        for piece in pieces:
            yield piece
            report(1)


def _score(trial: Trial, points: Sequence[Point]) -> dict[Point, Result]:
    results: dict[Point, Result] = {}
    for batch in _batches(trial, points, MOST_LEVELS_TOGETHER):
        results.update(zip(batch, trial.score(batch), strict=True))
    return results


def _resume(trial: Trial, points: Sequence[Point], data: Any, folder: Path) -> dict[Point, Result]:
    """An interruption loses one noise level at most."""
    paths = {point: folder / name for point, name in _names(trial, points, data).items()}
    kept = {point: by_leader(_read, path) for point, path in paths.items()}
    for batch in _batches(trial, [point for point in points if not kept[point]], 1):
        by_leader(check_writable, folder)
        for point, result in _score(trial, batch).items():
            kept[point] = json.dumps(result.to_json(curves=True)).encode()
            by_leader(_write, paths[point], kept[point])
    return {point: Result.from_json(json.loads(content)) for point, content in kept.items()}


def _batches(trial: Trial, points: Sequence[Point], size: int) -> Iterator[list[Point]]:
    """The points of `size` noise levels at a time, which train together."""
    levels = [list(each) for _, each in groupby(points, lambda p: trial.training_point(p).noise)]
    for start in range(0, len(levels), size):
        yield [point for level in levels[start : start + size] for point in level]


def _names(trial: Trial, points: Sequence[Point], data: Any) -> dict[Point, str]:
    plan = trial.plan
    facts = [settings_of(trial.method), data, environment(), trial.protocol, trial.window]
    numerics = [jax.config.values[name] for name in ("jax_enable_x64", "jax_default_prng_impl")]
    digest = hashlib.sha256(json.dumps([facts, plan.summary, str(numerics)]).encode())
    for split in plan.splits:
        digest.update(b"|".join([b"%d" % split.seed, *map(bytes, (split.train, *split.tests))]))
    return {point: _digest(digest.digest() + json.dumps(point).encode()) for point in points}


def _read(path: Path) -> bytes | None:
    try:
        checksum, _, content = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if checksum == _checksum(path, content) else None


def _write(path: Path, content: bytes) -> None:
    with taking_turns(path.parent):
        write_atomically(path, _checksum(path, content) + b"\n" + content)


def _checksum(path: Path, content: bytes) -> bytes:
    return _digest(path.name.encode() + content).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
