"""The paper's prior diagnosis: one denoised window of each class, in time and in frequency."""

from functools import partial

import numpy as np

from experiments.common import Experiment
from experiments.multipath.runs import dataset
from experiments.panels import panels
from jaxbearing.data.recording import window_length
from jaxbearing.data.windows import cut_windows
from jaxbearing.report import signals as plots
from jaxbearing.report.table import Table
from jaxbearing.signal.denoising import denoise
from jaxbearing.signal.energy import band_energies
from jaxbearing.signal.scalogram import scalogram, scalogram_frequencies
from jaxbearing.signal.statistics import STATISTICS, time_statistics


def draw_signals(experiment: Experiment) -> None:
    """The first window of each recording, and its eight characteristics in both readings."""
    data = dataset()
    fs, names, window = data.fs, [str(label) for label in data.classes], window_length(data.fs)
    starts = np.column_stack([np.argsort(data.targets), np.zeros_like(data.targets)])
    recorded = np.asarray(cut_windows(data.recordings, starts, window).samples)
    denoised = np.asarray(denoise(recorded))
    removed = ((recorded - denoised) ** 2).sum(axis=1) / (recorded**2).sum(axis=1)
    experiment.section(
        "Prior diagnosis",
        "The first window of each recording at 0 hp, after denoising. What that removed has at "
        f"most {removed.max():.2%} of a window's energy.",
    )
    for name, plot, arrays in (
        ("waveforms", plots.plot_waveform, denoised),
        ("spectra", plots.plot_spectrum, denoised),
        ("energies", plots.plot_band_energies, np.asarray(band_energies(denoised, level=3))),
    ):
        experiment.figure(name, panels(partial(plot, fs=fs), arrays, names), f"Their {name}.")

    hertz = scalogram_frequencies(fs, window)
    draw = partial(plots.plot_scalogram, frequencies=hertz, duration=window / fs, colour_bar=False)
    figure = panels(draw, np.asarray(scalogram(denoised, fs)), names, columns=5, size=(9, 4))
    experiment.figure("scalograms", figure, "Their Morlet scalograms, each on its own scale.")

    rows = [
        [name, *(f"{value:.3g}" for value in values)]
        for name, values in zip(names, np.asarray(time_statistics(denoised)), strict=True)
    ]
    header = ["class", *(name.removesuffix(" factor") for name in STATISTICS)]
    caption = "The RMS and the peak are in the files' unit. The last four columns are factors."
    experiment.table("statistics", Table("Their eight statistics", header, rows, caption))
