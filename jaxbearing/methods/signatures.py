"""What a window is recognised by, and the blocks in which windows are judged together.

A saved model holds signatures, so a change here needs a new format version.
"""

import numpy as np
from jaxtyping import Float

from jaxbearing.data.windows import Windows

BLOCK = 32  # windows
BANDS = 48
TOP = 0.875  # of the Nyquist frequency. Above it, anti-alias filters shape the spectrum.
FLOOR = 0.01  # of the mean power. What lies below it, mild noise would cover.

Signatures = Float[np.ndarray, "n values"]


def band_levels(windows: Windows) -> Signatures:
    """Each window's power in equal bands, in dB relative to their mean.

    This is NumPy, since loading a compiled program would take longer than most files do here.
    """
    samples = np.asarray(windows.samples)
    tiny, length = np.finfo(np.float32).tiny, samples.shape[1]
    tapered = samples / (np.abs(samples).max(axis=1, keepdims=True) + tiny)
    tapered *= np.hanning(length).astype(np.float32)
    bins = int(TOP * length / 2)
    spectrum = np.fft.rfft(tapered)[:, 1 : bins + 1]
    edges = np.unique(np.linspace(0, bins, BANDS + 1).astype(int))
    power = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, edges[:-1], axis=1)
    power /= np.diff(edges)
    return 10 * np.log10(power / (power.mean(axis=1, keepdims=True) + tiny) + FLOOR)


def in_blocks(rows: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """Each recording's rows in groups of at least `BLOCK`, or in one if it has fewer.

    >>> [len(block) for block in in_blocks(np.arange(80), np.repeat([0, 1], [70, 10]))]
    [35, 35, 10]
    """
    runs = np.split(rows, np.flatnonzero(np.diff(owners)) + 1)
    return [b for run in runs if len(run) for b in np.array_split(run, len(run) // BLOCK or 1)]
