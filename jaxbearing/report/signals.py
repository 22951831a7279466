"""Figures of a recording and its features. Each function draws on the axis it is given."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike

from jaxbearing.errors import InputError
from jaxbearing.report.style import COLOUR_MAP, COLOURS, literal
from jaxbearing.signal.welch import averaged_power

_COLUMNS = 2000  # more than a figure has pixels across
_LONGEST_SEGMENT = 2**15  # samples in one Fourier transform: lines 0.4 Hz apart at 12 kHz
_LEAST_SHARE = 1e-7  # of the energy; where the colour scale of an energy matrix ends


def plot_waveform(ax: Axes, samples: ArrayLike, fs: float, unit: str | None = None) -> None:
    """Amplitude against time. A long recording is drawn by its extremes, so no peak is lost."""
    x = _with_axes(samples, 1, "samples")
    if len(x) <= 2 * _COLUMNS:
        ax.plot(np.arange(len(x)) / fs, x, color=COLOURS[0], linewidth=0.6)
    else:
        edges = np.linspace(0, len(x), _COLUMNS + 1).astype(int)
        low, high = (extreme.reduceat(x, edges[:-1]) for extreme in (np.minimum, np.maximum))
        middles = (edges[:-1] + edges[1:] - 1) / 2
        ax.fill_between(middles / fs, low, high, color=COLOURS[0], linewidth=0.6)
    ax.set(xlim=(0, len(x) / fs), xlabel="Time (s)", ylabel=_amplitude_label(unit))


def plot_spectrum(ax: Axes, samples: ArrayLike, fs: float, unit: str | None = None) -> None:
    """Amplitude against frequency, scaled so that a sine's line is as high as its peak."""
    frequencies, amplitudes = _amplitude_spectrum(samples)
    ax.plot(frequencies * fs, amplitudes, color=COLOURS[0], linewidth=0.6)
    ax.set(xlim=(0, fs / 2), xlabel="Frequency (Hz)", ylabel=_amplitude_label(unit))
    ax.set_ylim(bottom=0, auto=None)


def plot_spectrum_histogram(ax: Axes, samples: ArrayLike, unit: str | None = None) -> None:
    """How the amplitudes of the spectrum's lines are distributed, on a logarithmic scale."""
    _, amplitudes = _amplitude_spectrum(samples)
    counts, edges = np.histogram(amplitudes, bins=40, range=(0, amplitudes.max() or 1))
    ax.stairs(counts / counts.sum(), edges, fill=True, color=COLOURS[0])
    ax.set(xlabel=_amplitude_label(unit), ylabel="Share of lines", yscale="log")
    ax.set(xlim=(0, edges[-1]), ylim=(0.5 / counts.sum(), 1))


def plot_band_energies(ax: Axes, energies: ArrayLike, fs: float) -> None:
    """One window's `band_energies` against frequency."""
    shares = _with_axes(energies, 1, "energies")
    ax.stairs(shares, np.linspace(0, fs / 2, len(shares) + 1), fill=True, color=COLOURS[0])
    ax.set(xlim=(0, fs / 2), xlabel="Frequency (Hz)", ylabel="Share of energy")
    ax.yaxis.set_major_formatter(PercentFormatter(xmax=1))


def plot_energy_matrix(ax: Axes, matrix: ArrayLike, fs: float, colour_bar: bool = True) -> None:
    """One window's `energy_matrix`. The colour scale is fixed, so figures can be compared.

    A band's frequency is the sum of its positions on the two axes.
    """
    shares = _with_axes(matrix, 2, "matrix")
    row_width = fs / 2 / len(shares)
    image = ax.imshow(
        np.maximum(shares, _LEAST_SHARE),
        cmap=COLOUR_MAP,
        norm=LogNorm(_LEAST_SHARE, 1),
        origin="upper",
        extent=(0, row_width, fs / 2, 0),
        aspect="auto",
        interpolation="nearest",
    )
    ax.set(xlabel="Frequency within row (Hz)", ylabel="Start of row (Hz)")
    ax.set_yticks(np.arange(0, len(shares), max(len(shares) // 4, 1)) * row_width)
    if colour_bar:
        ax.figure.colorbar(image, ax=ax, label="Share of energy")


def plot_scalogram(
    ax: Axes,
    magnitudes: ArrayLike,
    frequencies: ArrayLike,
    duration: float,
    colour_bar: bool = True,
) -> None:
    """One window's `scalogram`: a row for each of `frequencies` in Hz, over `duration` seconds."""
    image = _with_axes(magnitudes, 2, "magnitudes")
    hertz = _with_axes(frequencies, 1, "frequencies")
    if len(hertz) != len(image):
        raise InputError(
            f"There are {len(hertz)} frequencies for {len(image)} rows. Give one each."
        )
    times = (np.arange(image.shape[1]) + 0.5) * 1000 * duration / image.shape[1]
    scale = Normalize(0, image.max() or 1)
    mesh = ax.pcolormesh(
        times, hertz, image, cmap=COLOUR_MAP, norm=scale, shading="nearest", rasterized=True
    )
    ax.set(xlabel="Time (ms)", ylabel="Frequency (Hz)")
    if not np.allclose(hertz, np.linspace(hertz[0], hertz[-1], len(hertz)), rtol=1e-3):
        ax.set_yscale("log")
        ax.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
        ax.yaxis.set_major_formatter("{x:g}")
    if colour_bar:
        ax.figure.colorbar(mesh, ax=ax, label="Magnitude")


def _amplitude_spectrum(samples: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Cycles per sample, and amplitudes averaged in power over half-overlapping Hann segments."""
    x = _with_axes(samples, 1, "samples")
    length = min(len(x), _LONGEST_SEGMENT)
    taper = np.hanning(length + 2)[1:-1]
    frequencies = np.fft.rfftfreq(length)
    sides = np.where(frequencies % 0.5 == 0, 1, 2)  # the two ends have no mirror image
    return frequencies, sides * np.sqrt(averaged_power(x, taper)) / taper.sum()


def _with_axes(values: ArrayLike, count: int, name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.ndim != count or not array.size:
        raise InputError(
            f"Cannot plot {name} of shape {array.shape}. "
            f"Pass one {count}-dimensional array that is not empty."
        )
    return array


def _amplitude_label(unit: str | None) -> str:
    return f"Amplitude ({literal(unit)})" if unit else "Amplitude"
