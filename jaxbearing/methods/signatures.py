"""What a window is recognised by, and the blocks in which windows are judged together.

A saved model holds signatures, so a change here needs a new format version.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from jaxbearing.data.windows import Windows
from jaxbearing.signal.tones import lacks_noise, steep_taper, tapered_power

BLOCK = 32  # windows
BANDS = 48
TOP = 0.875  # of the Nyquist frequency. Above it, anti-alias filters shape the spectrum.
FLOOR = 0.01  # of the mean power. What lies below it, mild noise would cover.
_TINY = np.finfo(np.float32).tiny

Signatures = Float[np.ndarray, "n values"]


class _Layout(NamedTuple):
    """The tapers for levels and for hum, and the bands' edges and widths in bins."""

    tapers: np.ndarray
    edges: np.ndarray
    widths: np.ndarray


def band_levels(windows: Windows) -> Signatures:
    """Each window's power in equal bands, in dB relative to their mean.

    This is NumPy, since loading a compiled program would take longer than most files do here.
    """
    samples = np.asarray(windows.samples)
    layout = _layout(samples.shape[1])
    return _levels(tapered_power(samples, layout.tapers[0]), layout)


def levels_and_hum(samples: Float[np.ndarray, "1 length"]) -> tuple[Signatures, bool]:
    """`band_levels` and `only_tones` of a lone window, for the price of one transform."""
    layout = _layout(samples.shape[1])
    power = tapered_power(samples, layout.tapers)
    return _levels(power[:1], layout), bool(lacks_noise(power[1]))


def in_blocks(rows: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """Each recording's rows in groups of at least `BLOCK`, or in one if it has fewer.

    >>> [len(block) for block in in_blocks(np.arange(80), np.repeat([0, 1], [70, 10]))]
    [35, 35, 10]
    """
    runs = np.split(rows, np.flatnonzero(np.diff(owners)) + 1)
    return [b for run in runs if len(run) for b in np.array_split(run, len(run) // BLOCK or 1)]


def _levels(power: Float[np.ndarray, "n bins"], layout: _Layout) -> Signatures:
    _, edges, widths = layout
    bands = np.add.reduceat(power[:, : edges[-1]], edges[:-1], axis=1) / widths
    mean = bands.sum(axis=1, keepdims=True) / len(widths)
    return 10 * np.log10(bands / (mean + _TINY) + FLOOR)


@cache
def _layout(length: int) -> _Layout:
    tapers = np.array([np.hanning(length), steep_taper(length, np.dtype("f4"))], np.float32)
    edges = 1 + np.unique(np.linspace(0, int(TOP * length / 2), BANDS + 1).astype(int))
    return _Layout(tapers, edges, np.diff(edges).astype(np.float32))
