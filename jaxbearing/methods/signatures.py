"""What a window is recognised by, and the blocks in which windows are judged together.

A saved model holds signatures, so a change here needs a new format version.
"""

from functools import cache

import numpy as np
from jaxtyping import Float

from jaxbearing.data.windows import Windows
from jaxbearing.signal.tones import TINY, tapered_power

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
    taper, edges, widths = _layout(samples.shape[1])
    bins = tapered_power(samples, taper)[:, : edges[-1]]
    power = np.add.reduceat(bins, edges[:-1], axis=1) / widths
    mean = power.sum(axis=1, keepdims=True) / len(widths)
    return 10 * np.log10(power / (mean + TINY) + FLOOR)


def in_blocks(rows: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """Each recording's rows in groups of at least `BLOCK`, or in one if it has fewer.

    >>> [len(block) for block in in_blocks(np.arange(80), np.repeat([0, 1], [70, 10]))]
    [35, 35, 10]
    """
    runs = np.split(rows, np.flatnonzero(np.diff(owners)) + 1)
    return [b for run in runs if len(run) for b in np.array_split(run, len(run) // BLOCK or 1)]


@cache
def _layout(length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The taper, and the bands' edges and widths in bins."""
    edges = 1 + np.unique(np.linspace(0, int(TOP * length / 2), BANDS + 1).astype(int))
    return np.hanning(length).astype(np.float32), edges, np.diff(edges).astype(np.float32)
