"""`ahdcnn` in PyWavelets and PyTorch: `python -m benchmarks.prediction_torch FILE.npy`.

A window goes through only the two networks that it needs. The peer is let off loading its
weights, the familiarity test, the calibration and the checks of its input.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pywt
import torch

from benchmarks.networks_torch import energy_cnn

WINDOW, LEVEL, CHUNK = 1024, 8, 64
MODES, SEVERITIES = 4, 3
SHAPE = 1, 16, 16


class Hierarchy:
    """One network for the mode, and one for each mode's severity."""

    def __init__(self) -> None:
        torch.set_num_threads(1)
        self.bank, place = pywt.Wavelet("db20"), np.arange(2**LEVEL)
        self.order = place ^ (place >> 1)
        self.by_mode, *self.by_severity = (
            energy_cnn(SHAPE, outputs).to(memory_format=torch.channels_last).eval()
            for outputs in [MODES] + [SEVERITIES] * MODES
        )

    def freeze(self) -> None:
        """Trace the networks, which is worth its time only for windows that come one by one."""
        example = torch.zeros(1, *SHAPE)
        self.by_mode, *self.by_severity = (
            torch.jit.freeze(torch.jit.trace(net, example))
            for net in (self.by_mode, *self.by_severity)
        )

    @torch.inference_mode()
    def label(self, window: np.ndarray) -> tuple[int, int]:
        """One window's mode and severity."""
        matrix = self._matrices(window[None])
        mode = int(self.by_mode(matrix).argmax())
        return mode, int(self.by_severity[mode](matrix).argmax())

    def vote(self, samples: np.ndarray) -> tuple[int, int]:
        """Those of most of a recording's windows, in chunks that are shared among the cores."""
        windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
        chunks = np.array_split(windows, -(-len(windows) // CHUNK))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            classes = np.concatenate([*pool.map(self._classes, chunks)])
        return divmod(int(np.bincount(classes).argmax()), SEVERITIES)

    @torch.inference_mode()
    def _classes(self, windows: np.ndarray) -> np.ndarray:
        matrices = self._matrices(windows)
        modes = self.by_mode(matrices).argmax(1)
        classes = modes * SEVERITIES
        for mode in modes.unique().tolist():
            classes[modes == mode] += self.by_severity[mode](matrices[modes == mode]).argmax(1)
        return classes.numpy()

    def _matrices(self, windows: np.ndarray) -> torch.Tensor:
        bands = windows - windows.mean(axis=1, keepdims=True)
        for _ in range(LEVEL):
            halves = pywt.dwt(bands, self.bank, "periodization")
            bands = np.concatenate(halves, 1).reshape(2 * len(bands), -1)
        energies = np.einsum("bt,bt->b", bands, bands).reshape(len(windows), -1)[:, self.order]
        shares = energies / energies.sum(axis=1, keepdims=True)
        return torch.from_numpy(np.log(shares + 1e-5)).reshape(-1, *SHAPE)


if __name__ == "__main__":
    print(Hierarchy().vote(np.load(sys.argv[1])))
