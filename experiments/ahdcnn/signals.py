"""Figures 6 to 10: one window of each class, from its waveform to its energy matrix."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import jaxbearing
from experiments.ahdcnn.runs import dataset
from experiments.common import Experiment
from jaxbearing.data.recording import window_length
from jaxbearing.data.windows import cut_windows
from jaxbearing.report import signals as plots
from jaxbearing.report.style import new_figure
from jaxbearing.signal.energy import band_edges
from jaxbearing.signal.packets import band_signals

LEVEL, BANDS_SHOWN = 8, 8


def draw_signals(experiment: Experiment) -> None:
    """The first window of each of set B's recordings."""
    data = dataset()
    fs, names = data.fs, [str(label) for label in data.classes]
    starts = np.column_stack([np.argsort(data.targets), np.zeros_like(data.targets)])
    windows = np.asarray(cut_windows(data.recordings, starts, window_length(fs)).samples)
    matrices = np.asarray(jaxbearing.energy_matrix(windows, level=LEVEL))
    bands = np.asarray(band_signals(windows[0], level=LEVEL, count=BANDS_SHOWN))
    edges = band_edges(fs, LEVEL)
    ranges = [f"{edges[band]:.0f} to {edges[band + 1]:.0f} Hz" for band in range(BANDS_SHOWN)]

    def show(name: str, figure: Figure, caption: str) -> None:
        experiment.figure(f"figure-{name}", figure, f"Figure {name}: {caption}")

    experiment.section(
        "Signals",
        "The first window of each recording at 1 hp, with amplitudes as the files store them. The "
        "healthy one is read as if at 12 kHz, so its true frequencies are four times those shown.",
    )
    waveform, spectrum = partial(plots.plot_waveform, fs=fs), partial(plots.plot_spectrum, fs=fs)
    show("6", _panels(waveform, windows, names), "waveforms.")
    show("7", _panels(spectrum, windows, names), "amplitude spectra.")
    show("8", _panels(plots.plot_spectrum_histogram, windows, names), "histograms of the spectra.")
    show("9", _panels(waveform, bands, ranges), "the healthy window's lowest 8 of 256 bands.")
    vector = partial(plots.plot_band_energies, fs=fs)
    show("10a", _panels(vector, matrices.reshape(len(names), -1), names), "energy vectors.")
    matrix = partial(plots.plot_energy_matrix, fs=fs, colour_bar=False)
    figure = _panels(matrix, matrices, names, columns=5, size=(9, 4))
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label="Share of energy")
    show("10b", figure, "energy matrices, which hold those vectors in 16 rows.")


def _panels(
    plot: Callable[[Axes, np.ndarray], None],
    arrays: np.ndarray,
    titles: Sequence[str],
    columns: int = 2,
    size: tuple[float, float] = (9, 8),
) -> Figure:
    """A panel for each array, with the axes' labels written once for all."""
    figure, axes = new_figure(len(arrays) // columns, columns, size)
    figure.set_layout_engine("constrained", h_pad=0.07)
    for ax, array, title in zip(axes, arrays, titles, strict=True):
        plot(ax, array)
        figure.supxlabel(ax.get_xlabel(), size="medium")
        figure.supylabel(ax.get_ylabel(), size="medium")
        ax.set(xlabel="", ylabel="")
        ax.set_title(title, size="medium", pad=2)
        ax.tick_params(labelsize=8)
    return figure
