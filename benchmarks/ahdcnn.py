"""The main job beside PyTorch: `python -m benchmarks.ahdcnn`.

Both sides train the same networks on the same splits, for 150 epochs in batches of 10. Every
PyTorch arrangement is tried for a few epochs, and the fastest then does the whole job. Ours is
timed from the command line to the printed table. PyTorch is handed its features ready-made, and
finds its own compile cache warm. The data is CWRU's if `JAXBEARING_DATA` is set, else simulated.
"""

import os
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import jaxbearing
from benchmarks.timing import Row, fastest, print_table, time_process
from benchmarks.workers import WORKERS, ask_each, describe
from jaxbearing.data.protocols import divide
from jaxbearing.data.windows import place_windows
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.hierarchy import choose_heads
from jaxbearing.models.energy_cnn import EnergyCNN

SPLITS, WINDOW, TRIAL_EPOCHS = 20, 1024, 3
DATA, CONDITION = ("cwru-paper", 0) if "JAXBEARING_DATA" in os.environ else ("simulated", 1800)
OPTIONS = {"condition": CONDITION, "method": "ahdcnn", "protocol": "random", "splits": SPLITS}
COMMAND = ["-m", "jaxbearing", "benchmark", DATA, *(f"--{k}={v}" for k, v in OPTIONS.items())]
SCRIPT = f"import jaxbearing; jaxbearing.set_up(); jaxbearing.benchmark({DATA!r}, **{OPTIONS})"
JOBS = {
    "command, cache cold": COMMAND,
    "command": COMMAND,
    "Python": ["-c", SCRIPT],
    "command in bfloat16, cache cold": [*COMMAND, "--precision=bfloat16"],
    "command in bfloat16": [*COMMAND, "--precision=bfloat16"],
}
FORMS = ("single+last", "single+last+compile", "vmap", "grouped", "grouped+compile")


def rows() -> Iterator[Row]:
    """The whole process with a cold and a warm compile cache, beside PyTorch's fastest."""
    epochs = jaxbearing.get_method("ahdcnn").learner.epochs
    with TemporaryDirectory() as folder:
        job, estimates = write_job(Path(folder)), {}
        ways = [(form, max(WORKERS)) for form in (*FORMS, "grouped+bfloat16")]
        for way in dict.fromkeys([*ways, ("single+last", 1), ("grouped", 1)]):
            answers = run_torch(job, *way, TRIAL_EPOCHS)
            estimates[way] = epochs * max(answer["epoch_seconds"] for answer in answers)
            print(f"{describe(*way)}: about {estimates[way]:.0f} s", flush=True)

        @cache
        def in_full(form: str, workers: int) -> tuple[str, float]:
            began, answers = time.perf_counter(), run_torch(job, form, workers, epochs)
            seconds = time.perf_counter() - began
            print(f"{describe(form, workers)}: {accuracy(job, answers):.2%} right", flush=True)
            return describe(form, workers), seconds

        env = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(Path(folder) / "xla")}
        for name, arguments in JOBS.items():
            fair = {
                w: s for w, s in estimates.items() if "bfloat16" in name or "bfloat16" not in w[0]
            }
            ours, peer = time_process([sys.executable, *arguments], env), in_full(*fastest(fair)[0])
            yield Row(f"ahdcnn on {DATA}, {name}", ours.seconds, *peer, ours.peak_memory)


def write_job(folder: Path) -> Path:
    """Each head's standardised training and test windows, with the splits along axis 1."""
    method = jaxbearing.get_method("ahdcnn")
    dataset = jaxbearing.load_dataset(DATA, conditions=[CONDITION])
    splits = divide("random", dataset, WINDOW, SPLITS, seed=0).splits

    def side(spans: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        places = [place_windows(each, WINDOW) for each in spans]
        features = [extract(method, dataset.recordings, each, WINDOW) for each in places]
        return np.stack(features, axis=1)[:, :, None], dataset.targets[places[0][:, 0]]

    x, y = side([split.train for split in splits])
    test, truth = side([split.tests[0] for split in splits])
    heads = choose_heads(dataset.classes, np.ones(len(dataset.classes), bool), hierarchical=True)
    arrays = {}
    for name, output_of in heads:
        mine = x[output_of[y] >= 0]
        mean, spread = (f(mine, axis=(0, 2, 3, 4), keepdims=True) for f in (np.mean, np.std))
        arrays |= {
            f"{name}/x": EnergyCNN.input_gain * (mine - mean) / spread,
            f"{name}/y": np.tile(output_of[y][output_of[y] >= 0, None], SPLITS),
            f"{name}/test": EnergyCNN.input_gain * (test - mean) / spread,
            f"{name}/truth": output_of[truth],
        }
    rates = [method.learner.head_rates.get(name, method.learner.learning_rate) for name, _ in heads]
    np.savez(folder / "job.npz", heads=[name for name, _ in heads], rates=rates, **arrays)
    return folder / "job.npz"


def run_torch(job: Path, form: str, workers: int, epochs: int) -> list[Any]:
    """Share the splits among worker processes, and collect what each found."""
    workers = min(workers, SPLITS)
    return ask_each("ahdcnn_torch", [(job, form, epochs, n, workers) for n in range(workers)])


def accuracy(job: Path, answers: list[Any]) -> float:
    """The share of test windows that every head with a say got right."""
    arrays, right = np.load(job), np.array(True)
    for head in arrays["heads"]:
        truth = arrays[f"{head}/truth"][:, None]
        verdicts = np.hstack([answer["verdicts"][head] for answer in answers])
        right = right & ((verdicts == truth) | (truth < 0))
    return float(right.mean())


if __name__ == "__main__":
    print_table(rows())
