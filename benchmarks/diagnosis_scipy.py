"""Textbook envelope analysis in SciPy: `python -m benchmarks.diagnosis_scipy FS RPM FILE...`.

It searches the bands of a kurtogram's first levels. It is let off whitening, refining the speed,
sidebands, false alarms and every check of its input, so it always names a fault.
"""

import sys

import numpy as np
import scipy.fft

ORDERS = {"inner": 5.4152, "outer": 3.5848, "ball": 4.7135}
LEVELS, HARMONICS, SLIP = 4, 4, 0.015


def strongest_fault(samples: np.ndarray, fs: float, rpm: float) -> str:
    """The fault whose harmonics stand highest over the floor, in any band."""
    size = scipy.fft.next_fast_len(len(samples), real=True)
    spectrum = scipy.fft.rfft(samples, size, workers=-1)[1:]
    scores = dict.fromkeys(ORDERS, 0.0)
    for level in range(LEVELS):
        bands = spectrum[: len(spectrum) >> level << level].reshape(2**level, -1)
        envelopes = np.abs(scipy.fft.ifft(bands, 2 * bands.shape[1], workers=-1)) ** 2
        lines = np.abs(scipy.fft.rfft(envelopes, workers=-1))
        floor = np.median(lines[:, : int(25 * rpm / 60 * size / fs)], axis=1)
        for fault, order in ORDERS.items():
            bins = np.arange(1, HARMONICS + 1) * order * rpm / 60 * size / fs
            peaks = [lines[:, int(b * (1 - SLIP)) : int(b * (1 + SLIP)) + 1].max(1) for b in bins]
            scores[fault] = max(scores[fault], (sum(peaks) / floor).max())
    return max(scores, key=scores.__getitem__)


if __name__ == "__main__":
    fs, rpm, *files = sys.argv[1:]
    print([strongest_fault(np.load(file), float(fs), float(rpm)) for file in files])
