"""The main job beside PyTorch: `python -m benchmarks.ahdcnn`.

Both sides train the same networks on the same splits, for 150 epochs in batches of 10. Every
PyTorch arrangement is tried for a few epochs, and the fastest then does the whole job. Ours is
timed from the command line to the printed table. PyTorch is handed its features ready-made, and
finds its own compile cache warm.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import jaxbearing
from benchmarks.timing import Row, fastest, print_table, time_process
from jaxbearing.data.protocols import divide
from jaxbearing.data.windows import place_windows
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.hierarchy import choose_heads
from jaxbearing.models.energy_cnn import EnergyCNN

SPLITS, WINDOW, TRIAL_EPOCHS = 20, 1024, 3
CORES = os.cpu_count() or 1
COMMAND = "benchmark cwru-paper --condition 0 --method ahdcnn --protocol random --splits 20"
FORMS = ("single", "single+compile", "vmap", "grouped", "grouped+compile")


def rows() -> list[Row]:
    """The whole process with a cold and a warm compile cache, beside PyTorch's fastest."""
    epochs = jaxbearing.get_method("ahdcnn").learner.epochs
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "jaxbearing", *COMMAND.split()]
        env = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(Path(folder) / "xla")}
        cold, warm = time_process(command, env), time_process(command, env)

        job, estimates = write_job(Path(folder)), {}
        for arrangement in [*((form, CORES) for form in FORMS), ("single", 1), ("grouped", 1)]:
            outputs = run_torch(job, *arrangement, TRIAL_EPOCHS)
            estimates[arrangement] = epochs * max(output["epoch_seconds"] for output in outputs)
            print(f"{describe(*arrangement)}: about {estimates[arrangement]:.0f} s", flush=True)
        best, _ = fastest(estimates)
        began = time.perf_counter()
        outputs = run_torch(job, *best, epochs)
        seconds = time.perf_counter() - began
        print(f"PyTorch's overall accuracy: {100 * accuracy(job, outputs):.2f}%", flush=True)
    return [
        Row(
            f"A-HDCNN, 20 splits, {cache}", ours.seconds, describe(*best), seconds, ours.peak_memory
        )
        for cache, ours in (("cache warm", warm), ("cache cold", cold))
    ]


def describe(form: str, workers: int) -> str:
    return f"PyTorch {form}, {'a process per core' if workers > 1 else 'threads'}"


def write_job(folder: Path) -> Path:
    """Each head's standardised training and test windows, with the splits along axis 1."""
    method = jaxbearing.get_method("ahdcnn")
    dataset = jaxbearing.load_dataset("cwru-paper", conditions=[0])
    splits = divide("random", dataset, WINDOW, SPLITS, seed=0).splits

    def side(spans: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        places = [place_windows(each, WINDOW) for each in spans]
        features = [extract(method, dataset.recordings, each, WINDOW) for each in places]
        return np.stack(features, axis=1), dataset.targets[places[0][:, 0]]

    x, y = side([split.train for split in splits])
    test, truth = side([split.tests[0] for split in splits])
    heads = choose_heads(dataset.classes, np.ones(len(dataset.classes), bool), hierarchical=True)
    arrays = {}
    for name, output_of in heads:
        mine = x[output_of[y] >= 0]
        mean, spread = (f(mine, axis=(0, 2, 3), keepdims=True) for f in (np.mean, np.std))
        arrays |= {
            f"{name}/x": EnergyCNN.input_gain * (mine - mean) / spread,
            f"{name}/y": np.tile(output_of[y][output_of[y] >= 0, None], SPLITS),
            f"{name}/test": EnergyCNN.input_gain * (test - mean) / spread,
            f"{name}/truth": output_of[truth],
        }
    rates = [method.learner.head_rates.get(name, method.learner.learning_rate) for name, _ in heads]
    np.savez(folder / "job.npz", heads=[name for name, _ in heads], rates=rates, **arrays)
    return folder / "job.npz"


def run_torch(job: Path, form: str, workers: int, epochs: int) -> list[dict[str, np.ndarray]]:
    """Share the splits among worker processes, and collect what each found."""

    def work(worker: int) -> dict[str, np.ndarray]:
        out = job.with_name(f"worker{worker}.npz")
        arguments = map(str, (job, form, epochs, worker, workers, SPLITS, out))
        time_process([sys.executable, "-m", "benchmarks.ahdcnn_torch", *arguments])
        return dict(np.load(out))

    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, range(min(workers, SPLITS))))


def accuracy(job: Path, outputs: list[dict[str, np.ndarray]]) -> float:
    """The share of test windows that every head with a say got right."""
    arrays, right = np.load(job), np.array(True)
    for head in arrays["heads"]:
        truth = arrays[f"{head}/truth"][:, None]
        right = right & ((np.hstack([output[head] for output in outputs]) == truth) | (truth < 0))
    return float(right.mean())


if __name__ == "__main__":
    print_table(rows())
