"""`predict` as a command and through Python: `python -m benchmarks.prediction`.

The data is simulated. `ahdcnn` has a peer, and `robust` is the default method.
"""

import sys
import timeit
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

import jaxbearing
from benchmarks.prediction_torch import Hierarchy
from benchmarks.timing import Row, Usage, best_of, print_table, time_process

FS = 12_000
LENGTHS = {"10 s": 10, "one hour": 3600}
CALLS = 10_000
PEER = "PyWavelets + PyTorch"


def rows() -> Iterator[Row]:
    """Each job in turn. A process is timed once the compile cache is warm."""
    dataset = jaxbearing.load_dataset("simulated", conditions=[1800])
    samples = dataset.recordings[-1].samples.astype(np.float32)
    signals = {name: np.resize(samples, seconds * FS) for name, seconds in LENGTHS.items()}
    with TemporaryDirectory() as temporary:
        for name in "ahdcnn", "robust":
            method, folder = jaxbearing.get_method(name), Path(temporary, name)
            brief = replace(method, learner=replace(method.learner, epochs=5))  # as fast to apply
            jaxbearing.train(dataset, method=brief, out=folder)
            peer = Hierarchy() if name == "ahdcnn" else None
            yield from _through_python(jaxbearing.load(folder), signals, peer)
            yield from _as_commands(folder, signals, peer)


def _through_python(
    model: jaxbearing.Model, signals: dict[str, np.ndarray], peer: Hierarchy | None
) -> Iterator[Row]:
    title = f"{model.method.name}, Python"
    for name, samples in signals.items():
        ours = best_of(partial(model.predict, samples, fs=FS), repeats=20)
        against = (PEER, best_of(partial(peer.vote, samples), repeats=20)) if peer else ()
        yield Row(f"{title}, {name}", ours, *against)
    window = signals["10 s"][: model.window]
    jobs = [partial(model.predict, window, fs=FS)]
    if peer:
        peer.freeze()
        jobs.append(partial(peer.label, window))
    times = [timeit.repeat(job, number=1, repeat=CALLS) for job in jobs]
    for name, summary in ("best", min), ("median", median):
        ours, *theirs = map(summary, times)
        yield Row(f"{title}, one window, {name}", ours, PEER if peer else "", *theirs)


def _as_commands(
    model: Path, signals: dict[str, np.ndarray], peer: Hierarchy | None
) -> Iterator[Row]:
    files = {name: model.with_name(f"{name}.npy") for name in signals}
    for name, file in files.items():
        np.save(file, signals[name])
    if not peer:
        files["one hour as WAV"] = wav = model.with_name("one hour.wav")
        soundfile.write(wav, signals["one hour"], FS, subtype="FLOAT")
    for name, file in files.items():
        used = _run("jaxbearing", "predict", model, file, "--fs", FS, "--json")
        against = (PEER, _run("benchmarks.prediction_torch", file).seconds) if peer else ("", None)
        yield Row(f"{model.name}, command, {name}", used.seconds, *against, used.peak_memory)


def _run(*arguments: object) -> Usage:
    return min(time_process([sys.executable, "-m", *map(str, arguments)]) for _ in range(3))


if __name__ == "__main__":
    jaxbearing.set_up()
    print_table(rows())
