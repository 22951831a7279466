"""The page of `inspect --out`: each channel's waveform, spectrum and energy matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from jaxbearing.data.recording import window_length
from jaxbearing.report.builder import PAGE
from jaxbearing.report.inspection import ChannelSummary, channel_table, warnings
from jaxbearing.report.page import Block, Image, Note, Page, Section
from jaxbearing.report.signals import plot_energy_matrix, plot_spectrum, plot_waveform
from jaxbearing.report.style import new_figure, to_png
from jaxbearing.report.text import slug
from jaxbearing.signal.energy import energy_matrix

_MOST_PLOTS = 16
_MOST_WINDOWS = 64
_SHORTEST_WINDOW = 1024


def inspection_files(
    source: str, channels: Sequence[ChannelSummary], samples: Sequence[np.ndarray]
) -> dict[str, str | bytes]:
    """The page, and each of its figures on its own, for `write_folder`."""
    overview: list[Block] = [channel_table("", channels)]
    overview += [Note(text, warning=True) for text in warnings(channels)]
    if len(channels) > _MOST_PLOTS:
        overview.append(Note(f"The first {_MOST_PLOTS} are plotted. Pick another with --channel."))
    sections = [Section("Channels", overview)]
    figures: dict[str, str | bytes] = {}
    for channel, values in zip(channels[:_MOST_PLOTS], samples, strict=False):
        image = _plots(channel, values)
        figures[f"channel-{channel.position}-{slug(channel.name)}.png"] = image.png
        sections.append(Section(f"Channel {channel.name}", [image]))
    return {PAGE: Page("Inspection", sections, subtitle=source).to_html(), **figures}


def _plots(channel: ChannelSummary, samples: np.ndarray) -> Image:
    samples = np.where(np.isfinite(samples), samples, channel.statistics.mean or 0.0)
    window = max(window_length(channel.fs or 0), _SHORTEST_WINDOW)
    fs = channel.fs or 1.0
    has_window = len(samples) >= window
    figure, axes = new_figure(rows=3 if has_window else 2)
    plot_waveform(axes[0], samples, fs, channel.unit)
    plot_spectrum(axes[1], samples, fs, channel.unit)
    caption = "Waveform and spectrum."
    if has_window:
        matrices = energy_matrix(_windows(samples, window))
        plot_energy_matrix(axes[2], np.mean(np.asarray(matrices), axis=0), fs)
        caption = f"Waveform, spectrum, and the mean energy matrix of windows of {window} samples."
    if channel.fs is None:
        _count_in_samples(axes)
    return Image(to_png(figure), caption)


def _windows(samples: np.ndarray, length: int) -> np.ndarray:
    """Windows from all over the recording, each without its offset."""
    count = len(samples) // length
    windows = samples[: count * length].reshape(count, length)[:: count // _MOST_WINDOWS + 1]
    return windows - windows.mean(axis=1, keepdims=True)


def _count_in_samples(axes: Sequence[Axes]) -> None:
    for axis in (axis for ax in axes for axis in (ax.xaxis, ax.yaxis)):
        label = axis.get_label_text()
        axis.set_label_text(label.replace("(s)", "(samples)").replace("(Hz)", "(1/sample)"))
