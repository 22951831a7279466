"""Figures of scores and of training, with their spread. Each draws on the axis it is given."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from jaxbearing.errors import InputError
from jaxbearing.evaluation.result import Result
from jaxbearing.report.names import METRICS, distinguish
from jaxbearing.report.style import COLOURS, class_style, literal

CURVES = {
    "loss": "Training loss",
    "accuracy": "Training accuracy (%)",
    "learning_rate": "Learning rate",
    "validation_loss": "Validation loss",
    "validation_accuracy": "Validation accuracy (%)",
}
SPREAD = "Lines are medians over the runs, and bands span the 10th to the 90th percentile."
_LINES = ("-", "--", "-.", ":")


def plot_curves(
    ax: Axes, runs: Mapping[str, np.ndarray], curve: str = "loss", legend: bool = True
) -> None:
    """A curve by epoch: the median over runs, in a band from the 10th to the 90th percentile.

    Args:
        runs: An array of runs by epochs for each name, such as `result.curves["mode"]["loss"]`.
        curve: Its name in the history. Accuracies are drawn in percent, the rest on a log scale.
    """
    if curve not in CURVES:
        raise InputError(f"There is no curve {curve!r}. Choose one of: {', '.join(CURVES)}.")
    is_share = curve.endswith("accuracy")
    for index, (name, values) in enumerate(runs.items()):
        reached = np.flatnonzero(np.isfinite(values).any(axis=0))
        if len(reached):
            scaled = values[:, reached] * (100 if is_share else 1)
            low, median, high = np.nanpercentile(scaled, [10, 50, 90], axis=0)
            colour, line = COLOURS[index % len(COLOURS)], _LINES[index % len(_LINES)]
            ax.plot(reached + 1, median, line, color=colour, label=literal(name))
            ax.fill_between(reached + 1, low, high, color=colour, alpha=0.2, linewidth=0)
    ax.set(xlabel="Epoch", ylabel=CURVES[curve], yscale="linear" if is_share else "log")
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True))
    if legend and ax.lines:
        ax.legend(frameon=False)


def plot_scores(ax: Axes, results: Iterable[Result]) -> None:
    """A row for each result, with a dot for each split and a bar at their mean."""
    results = list(results)
    methods = list(dict.fromkeys(result.method for result in results))
    for row, result in enumerate(results):
        offsets = np.linspace(-0.25, 0.25, len(result.per_split) + 2)[1:-1]
        style = class_style(methods.index(result.method))
        ax.scatter(100 * result.per_split, row + offsets, s=14, alpha=0.6, linewidths=0, **style)
        ax.vlines(100 * result.mean, row - 0.35, row + 0.35, color="black")
    ax.set_yticks(range(len(results)), [literal(name) for name in distinguish(results)])
    ax.set(ylim=(len(results) - 0.5, -0.5), xlabel=_score_label(results))
    low, high = ax.get_xlim()
    ax.set_xlim(low, min(high, 100 + 0.03 * (100 - low)))
    ax.grid(axis="x", alpha=0.3)


def plot_noise_sweep(ax: Axes, results: Iterable[Result], legend: bool = True) -> None:
    """The score against the signal-to-noise ratio, as its mean and standard deviation."""
    _plot_sweep(ax, results, "snr_db", legend)
    ax.set_xlabel("Signal-to-noise ratio (dB)")


def plot_rate_sweep(ax: Axes, results: Iterable[Result], legend: bool = True) -> None:
    """The score against the initial learning rate, as its mean and standard deviation."""
    ax.set(xlabel="Initial learning rate", xscale="log")
    _plot_sweep(ax, results, "learning_rate", legend)


def _plot_sweep(ax: Axes, results: Iterable[Result], swept: str, legend: bool) -> None:
    results = [result for result in results if getattr(result, swept) is not None]
    lines = defaultdict(list)
    for name, result in zip(distinguish(results, ignoring=swept), results, strict=True):
        lines[name].append((getattr(result, swept), 100 * result.mean, 100 * result.std))
    for index, (name, points) in enumerate(lines.items()):
        x, mean, std = np.array(sorted(points)).T
        style = class_style(index)
        ax.plot(x, mean, label=literal(name), markersize=5, **style)
        band = np.clip([mean - std, mean + std], 0, 100)
        ax.fill_between(x, *band, color=style["color"], alpha=0.15, linewidth=0)
    ticks = sorted({getattr(result, swept) for result in results})
    if len(ticks) <= 10:
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.xaxis.set_minor_locator(NullLocator())
    ax.set_ylabel(_score_label(results))
    ax.grid(alpha=0.3)
    if legend and lines:
        ax.legend(frameon=False)


def _score_label(results: Sequence[Result]) -> str:
    metrics = " or ".join(dict.fromkeys(METRICS[result.metric] for result in results))
    return f"{metrics[:1].upper()}{metrics[1:]} (%)"
