"""An epoch of the multi-path network beside PyTorch: `python -m benchmarks.multipath`.

Both sides train the same network with Adam in float32, on the same number of images in batches of
16, and use every core. The time is that of one run's epoch, with compiling left out on both sides.
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import jax
import jax.numpy as jnp
import numpy as np
import optax

import jaxbearing
from benchmarks.timing import Row, best_of, fastest, print_table, time_process
from jaxbearing.models.multipath import MultiPath
from jaxbearing.training.batches import shuffled
from jaxbearing.training.devices import ALL, EACH, Layout
from jaxbearing.training.run import Own, Run, cross_entropy

IMAGES, BATCH, CLASSES = 1024, 16, 10
SHAPES = ((64, 3), (32, 1))  # side and channels: a scalogram, and a raw window
FORMS = ("channels_first", "channels_last", "channels_last+compile")
CORES = os.cpu_count() or 1


def rows() -> list[Row]:
    """An epoch on each kind of image, beside the fastest of PyTorch's arrangements."""
    found = []
    for shape in SHAPES:
        peers = {
            f"PyTorch {form}, {'a process per core' if workers > 1 else 'threads'}": torch_epoch(
                form, workers, *shape
            )
            for form, workers in product(FORMS, {1, CORES})
        }
        name = f"multi-path network, an epoch of {IMAGES} images of side {shape[0]}"
        found.append(Row(name, our_epoch(*shape), *fastest(peers)))
    return found


def our_epoch(side: int, channels: int) -> float:
    """The program that `train_many` calls, with one run on each device."""
    rng, runs = np.random.default_rng(0), jax.local_device_count()
    images = rng.standard_normal((IMAGES, side, side, channels), np.float32)
    batches = shuffled(images, rng.integers(CLASSES, size=IMAGES), BATCH)
    run = Run(MultiPath(CLASSES), optax.adam(1e-3), batches, None, cross_entropy, 1, 1, "float32")
    layout = Layout.choose(runs, None, None)
    own = layout.put(Own(jnp.arange(runs, dtype=np.uint32), {}, (batches.per_run, None)), EACH)
    shared = layout.put((batches.shared, None), ALL)
    state = layout.map(run.start, light=True)(own, shared)
    advance = layout.map(lambda own, common: run.advance(*own, *common))

    def epoch() -> None:
        jax.block_until_ready(advance((state, own), (shared, np.int32(1))))

    return best_of(epoch, repeats=3, patience=np.inf) / runs


def torch_epoch(form: str, workers: int, side: int, channels: int) -> float:
    """The seconds per run's epoch, when `workers` processes each train a run."""
    with TemporaryDirectory() as folder, ThreadPoolExecutor(workers) as pool:

        def work(worker: int) -> float:
            out = Path(folder, f"{worker}.json")
            numbers = map(str, (workers, IMAGES, side, channels, BATCH, CLASSES))
            module = "benchmarks.multipath_torch"
            time_process([sys.executable, "-m", module, form, str(out), *numbers])
            return float(json.loads(out.read_bytes()))

        return min(pool.map(work, range(workers))) / workers


if __name__ == "__main__":
    jaxbearing.set_up()
    print_table(rows())
