"""`predict` as a whole process, and one window from samples to label. The data is simulated."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pywt
import soundfile

import jaxbearing
from benchmarks.timing import Row, best_of, print_table, time_process
from jaxbearing.models.energy_cnn import HIDDEN, STAGES

FS = 12_000
FILES = {"10 s.npy": 10, "one hour.npy": 3600, "one hour.wav": 3600}


def rows() -> Iterator[Row]:
    """Each job in turn. A process is timed once the compile cache is warm."""
    dataset = jaxbearing.load_dataset("simulated", conditions=[1800])
    samples = dataset.recordings[-1].samples.astype(np.float32)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        jaxbearing.train(dataset, out=folder / "model")
        command = [sys.executable, "-m", "jaxbearing", "predict", str(folder / "model")]
        for name, seconds in FILES.items():
            _write(folder / name, np.resize(samples, seconds * FS))
            job = [*command, str(folder / name), "--fs", str(FS), "--json"]
            usage = min(time_process(job) for _ in range(2))
            yield Row(f"predict, {name}", usage.seconds, peak_memory=usage.peak_memory)

        method = jaxbearing.get_method("ahdcnn")
        brief = replace(method, learner=replace(method.learner, epochs=1))  # as fast to apply
        jaxbearing.train(dataset, method=brief, out=folder / "ahdcnn")
        window = samples[:1024]
        peer = best_of(_pywt_and_torch(window), repeats=200)
        for name in "ahdcnn", "model":
            model = jaxbearing.load(folder / name)
            ours = best_of(partial(model.predict, samples[: model.window], fs=FS), repeats=200)
            against = ("PyWavelets + PyTorch", peer) if name == "ahdcnn" else ()
            yield Row(f"one window to its label, {model.method.name}", ours, *against)


def _write(path: Path, samples: np.ndarray) -> None:
    if path.suffix == ".wav":
        soundfile.write(path, samples, FS, subtype="FLOAT")
    else:
        np.save(path, samples)


def _pywt_and_torch(window: np.ndarray) -> Callable[[], object]:
    """`ahdcnn` with one `pywt.dwt` a level, and only the two networks that a window needs.

    It is let off the familiarity test, the calibration and the checks of its input.
    """
    import torch

    torch.set_num_threads(1)
    bank, place = pywt.Wavelet("db20"), np.arange(256)
    order = place ^ (place >> 1)
    by_mode, by_severity = _torch_network(4), [_torch_network(3) for _ in range(4)]

    @torch.inference_mode()
    def label() -> tuple[int, int]:
        bands = (window - window.mean())[None]
        for _ in range(8):
            bands = np.stack(pywt.dwt(bands, bank, "periodization"), 1).reshape(2 * len(bands), -1)
        energies = (bands**2).sum(axis=1)[order]
        matrix = torch.from_numpy(np.log(energies / energies.sum() + 1e-6)).view(1, 1, 16, 16)
        mode = int(by_mode(matrix).argmax())
        return mode, int(by_severity[mode](matrix).argmax())

    return label


def _torch_network(outputs: int) -> Callable:
    from torch import nn

    layers, before = [], 1
    for channels, size in STAGES:
        same_size = nn.ZeroPad2d((size // 2 - 1, size // 2) * 2)
        layers += [same_size, nn.Conv2d(before, channels, size), nn.MaxPool2d(2), nn.ReLU()]
        before = channels
    head = nn.Flatten(), nn.Linear(4 * before, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, outputs)
    return nn.Sequential(*layers, *head).eval()


if __name__ == "__main__":
    jaxbearing.set_up()
    print_table(rows())
