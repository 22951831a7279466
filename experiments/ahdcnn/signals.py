"""Figures 6 to 10: one window of each class, from its waveform to its energy matrix."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

import jaxbearing
from experiments.ahdcnn.runs import dataset
from experiments.common import Experiment
from experiments.panels import panels
from jaxbearing.data.recording import window_length
from jaxbearing.data.windows import cut_windows
from jaxbearing.report import signals as plots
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
    show("6", panels(waveform, windows, names), "waveforms.")
    show("7", panels(spectrum, windows, names), "amplitude spectra.")
    show("8", panels(plots.plot_spectrum_histogram, windows, names), "histograms of the spectra.")
    show("9", panels(waveform, bands, ranges), "the healthy window's lowest 8 of 256 bands.")
    vector = partial(plots.plot_band_energies, fs=fs)
    show("10a", panels(vector, matrices.reshape(len(names), -1), names), "energy vectors.")
    matrix = partial(plots.plot_energy_matrix, fs=fs, colour_bar=False)
    figure = panels(matrix, matrices, names, columns=5, size=(9, 4))
    figure.colorbar(figure.axes[0].images[0], ax=figure.axes, label="Share of energy")
    show("10b", figure, "energy matrices, which hold those vectors in 16 rows.")
