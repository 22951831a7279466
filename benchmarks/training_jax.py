"""Time an epoch of one case in `train_many`. One call is one process.

python -m benchmarks.training_jax CASE RUNS PRECISION OUT.json
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import numpy as np
import optax

import jaxbearing
from benchmarks.networks import CASES, Case


def epoch_seconds(case: Case, runs: int, precision: str) -> float:
    """The mean time of all runs' epoch, from the loop's first report, which follows compiling.

    It includes drawing each later run's weights, and fetching the results.
    """
    (home, shape), rng = case.ours, np.random.default_rng(0)
    x = rng.standard_normal((case.examples, *shape), np.float32)
    epochs = case.epochs * (10 if runs == 1 else 1)
    reports: list[tuple[float, float]] = []

    @contextmanager
    def listen(description: str, total: float) -> Iterator[Callable[[float], None]]:
        yield lambda done: reports.append((time.perf_counter(), done / total))

    with patch("jaxbearing.progress.task", listen):
        jaxbearing.train_many(
            resolve_name(f"jaxbearing.models.{home}")(case.classes),
            optax.adam(1e-3),
            (x, rng.integers(case.classes, size=len(x))),
            seeds=range(runs),
            epochs=epochs,
            batch_size=case.batch,
            precision=precision,
        )
    began, done = reports[0]
    return (time.perf_counter() - began) / (1 - done) / epochs


def main(name: str, runs: str, precision: str, out: str) -> None:
    jaxbearing.set_up()
    case = next(case for case in CASES if case.name == name)
    Path(out).write_text(json.dumps(epoch_seconds(case, int(runs), precision)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
