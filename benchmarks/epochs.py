"""One epoch of a network in our training loop, beside the same network in PyTorch.

Both sides use Adam in float32 on random inputs, and every core. The time is that of one run's
epoch, with compiling left out on both sides.
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import flax.linen as nn
import jax
import numpy as np
import optax

from benchmarks.timing import Row, best_of, fastest, time_process
from jaxbearing.training.batches import shuffled
from jaxbearing.training.devices import ALL, EACH, Layout
from jaxbearing.training.run import Own, Run, cross_entropy

CLASSES = 10
FORMS = ("channels_first", "channels_last", "channels_last+compile")
CORES = os.cpu_count() or 1


def compare(name: str, model: nn.Module, peer: str, shape: tuple[int, ...], batch: int) -> Row:
    """Time an epoch on inputs of `shape`. The module `peer` has the PyTorch network's `build`."""
    peers = {
        f"PyTorch {form}, {'a process per core' if workers > 1 else 'threads'}": torch_epoch(
            peer, form, workers, shape, batch
        )
        for form, workers in product(FORMS, {1, CORES})
    }
    return Row(f"{name}, an epoch of {shape[0]}", our_epoch(model, shape, batch), *fastest(peers))


def our_epoch(model: nn.Module, shape: tuple[int, ...], batch: int) -> float:
    """The program that `train_many` calls, with one run on each device."""
    rng, runs = np.random.default_rng(0), jax.local_device_count()
    inputs = rng.standard_normal(shape, np.float32)
    batches = shuffled(inputs, rng.integers(CLASSES, size=len(inputs)), batch)
    run = Run(model, optax.adam(1e-3), batches, None, cross_entropy, 1, 1, "float32")
    layout = Layout.choose(runs, None, None)
    own = layout.put(Own(np.arange(runs, dtype=np.uint32), {}, (batches.per_run, None)), EACH)
    shared = layout.put((batches.shared, None), ALL)
    state = layout.map(run.start, light=True)(own, shared)
    advance = layout.map(lambda own, common: run.advance(*own, *common))

    def epoch() -> None:
        jax.block_until_ready(advance((state, own), (shared, np.int32(1))))

    return best_of(epoch, repeats=3, patience=np.inf) / runs


def torch_epoch(peer: str, form: str, workers: int, shape: tuple[int, ...], batch: int) -> float:
    """The seconds per run's epoch, when `workers` processes each train a run."""
    with TemporaryDirectory() as folder, ThreadPoolExecutor(workers) as pool:

        def work(worker: int) -> float:
            out = Path(folder, f"{worker}.json")
            arguments = map(str, (peer, form, out, workers, batch, CLASSES, *shape))
            time_process([sys.executable, "-m", "benchmarks.epochs_torch", *arguments])
            return float(json.loads(out.read_bytes()))

        return min(pool.map(work, range(workers))) / workers
