"""An epoch of each network beside PyTorch: `python -m benchmarks.training [NAME]...`.

Both sides use Adam on random inputs, in batches of the same size, and are given their mean epoch
with compiling left out. We train all the runs. PyTorch is timed on as many as it trains at once,
and charged for their repeats.
"""

import sys
from collections.abc import Iterator, Sequence
from math import ceil
from statistics import fmean
from typing import Any

import jax
import jax.numpy as jnp

from benchmarks.networks import CASES, Case
from benchmarks.timing import Row, best_of, print_table
from benchmarks.workers import WORKERS, ask, ask_each, describe


def rows(names: Sequence[str] = ()) -> Iterator[Row]:
    """Each case whose name starts with one of `names`, or all."""
    rates = {precision: product_rate(precision) for precision in ("float32", "bfloat16")}
    print(", ".join(f"{rate / 1e9:.0f} GFLOP/s in {name}" for name, rate in rates.items()))
    for case in CASES:
        if case.name.startswith(tuple(names) or ""):
            yield from _rows(case, rates)


def product_rate(precision: str) -> float:
    """The floating-point operations per second of large matrix products on the whole device."""
    side = 2048 if jax.default_backend() == "cpu" else 8192
    a = jnp.ones((side, side), precision)
    product = jax.jit(lambda a: jnp.matmul(a, a, preferred_element_type=jnp.float32))
    return 2 * side**3 / best_of(lambda: product(a).block_until_ready(), repeats=10)


def _rows(case: Case, rates: dict[str, float]) -> Iterator[Row]:
    answers = {n: ask_each("training_torch", [(case.name, n)] * n) for n in WORKERS}
    jobs = [(runs, "float32") for runs in case.runs] + [(20, "bfloat16")] * case.bfloat16
    for runs, precision in jobs:
        peers = [
            (seconds * ceil(runs / (workers * together)), describe(form, workers))
            for workers, each in answers.items()
            for form, together, seconds in _mean_epochs(each)
            if precision == "bfloat16" or "bfloat16" not in form
        ]
        theirs, peer = min(peers)
        ours, usage = ask("training_jax", (case.name, runs, precision))
        share = runs * answers[1][0]["operations"] / ours / rates[precision]
        name = f"{case.name}, {runs} x {case.examples:,} in {precision}"
        yield Row(name, ours, peer, theirs, usage.peak_memory, share)


def _mean_epochs(answers: Sequence[Any]) -> Iterator[tuple[str, int, float]]:
    """Each arrangement's time, averaged over the processes that ran side by side."""
    for alike in zip(*(answer["epochs"] for answer in answers), strict=True):
        form, together, _ = alike[0]
        yield form, together, fmean(seconds for *_, seconds in alike)


if __name__ == "__main__":
    print_table(rows(sys.argv[1:]))
