"""Accuracy, loss and convergence with and without the wavelet, beside the paper's figures."""

from collections.abc import Sequence

import numpy as np

from experiments.common import Experiment
from experiments.multipath.runs import (
    RAW,
    WAVELET,
    best_epoch,
    characteristics,
    mixed_speeds,
    repeats,
)
from jaxbearing.evaluation.result import Result
from jaxbearing.report.classes import plot_confusion
from jaxbearing.report.curves import SPREAD, plot_curves, plot_scores
from jaxbearing.report.scores import percent, score_table
from jaxbearing.report.style import new_figure
from jaxbearing.report.table import Cell, Table

# Accuracy, loss and epochs on the paper's own rig, and the worst and best of its ten repeats.
PAPER = {
    WAVELET: {"accuracy": "98.71", "loss": "0.032", "epochs": "27", "worst": "95"},
    RAW: {"accuracy": "84.20", "loss": "0.102", "epochs": "40", "worst": "63", "best": "85"},
}


def score_characteristics(experiment: Experiment) -> None:
    """Section 3.3, for which the paper gives no figure."""
    experiment.section("The eight characteristics")
    table = score_table(characteristics(experiment), "A small CNN on eight numbers, at 0 hp")
    experiment.table("characteristics", table)


def compare_inputs(experiment: Experiment) -> None:
    """Figures 10, 11 and 13."""
    results = repeats(experiment)
    experiment.section("With and without the wavelet")
    experiment.table("wavelet", _table("CWRU at 0 hp", results))

    figure, axes = new_figure(1, 3)
    for ax, curve in zip(axes, ("loss", "validation_loss", "validation_accuracy"), strict=True):
        runs = {result.method: result.curves["class"][curve] for result in results}
        plot_curves(ax, runs, curve, legend=ax is axes[0])
    caption = f"Figure 10: training, whose losses include the smoothing of the labels. {SPREAD}"
    experiment.figure("figure-10", figure, caption)
    _draw_confusion(experiment, "figure-11", "Figure 11: test windows of all splits.", results)
    figure, (ax,) = new_figure(size=(9, 1.8))
    plot_scores(ax, results)
    experiment.figure("figure-13", figure, "Figure 13: the accuracy in each repeat.")


def mix_speeds(experiment: Experiment) -> None:
    """HIT-SM stands in for the paper's rig, which is not public."""
    if results := mixed_speeds(experiment):
        experiment.section("Mixed speeds")
        experiment.table("speeds", _table("HIT-SM at 600, 900 and 1200 rpm together", results))
        _draw_confusion(experiment, "speeds", "HIT-SM's test windows of all splits.", results)


def figures(result: Result) -> dict[str, str]:
    """Our figures, under the names of the paper's."""
    return {
        "accuracy": percent(result, "accuracy"),
        "worst": f"{100 * np.nanmin(result.per_split):.2f}",
        "best": f"{100 * np.nanmax(result.per_split):.2f}",
        "loss": f"{result.summarise('loss')[0]:.3f}",
        "epochs": f"{best_epoch(result):.1f}",
        "windows": str(result.windows["train"]),
    }


def _table(title: str, results: Sequence[Result]) -> Table:
    columns = list(figures(results[0]))
    rows: list[list[Cell]] = []
    for result in results:
        rows.append([result.method, *figures(result).values()])
        rows.append([f"{result.method}, paper", *map(PAPER[result.method].get, columns)])
    caption = (
        f"{len(results[0].per_split)} {results[0].protocol} splits with no noise added. Accuracy "
        "is in %, with its SD and the worst and best split. The loss is the plain cross-entropy on "
        "the test windows. Epochs count up to the lowest validation loss. Windows are those cut "
        "from the training side. The paper's accuracy, loss and epochs are from its own rig."
    )
    return Table(title, ["method", *columns], rows, caption)


def _draw_confusion(
    experiment: Experiment, name: str, caption: str, results: Sequence[Result]
) -> None:
    figure, axes = new_figure(1, len(results), size=(11, 5))
    for ax, result in zip(axes, results, strict=True):
        plot_confusion(ax, result.confusion, result.classes)
        ax.set_title(result.method)
    experiment.figure(name, figure, caption)
