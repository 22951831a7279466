"""Figures 11 to 13, and the claims about convergence, the initial rate and the batch size."""

import numpy as np

from experiments.ahdcnn import paper
from experiments.ahdcnn.accuracy import head_score
from experiments.ahdcnn.runs import FIXED, RATES, RULE, basis, by_batch_size, by_rate, clean
from experiments.common import Experiment
from jaxbearing.evaluation.comparison import compare
from jaxbearing.evaluation.result import Result
from jaxbearing.report.curves import SPREAD, plot_curves, plot_rate_sweep
from jaxbearing.report.scores import INTERVAL, difference, percent
from jaxbearing.report.style import new_figure
from jaxbearing.report.table import Cell, Table

CONVERGED = 0.99
_DEFINITION = f"A run has converged at its first epoch with {CONVERGED:.0%} training accuracy."
_FIGURES = {
    "learning_rate": (11, "learning rate"),
    "accuracy": (12, "training accuracy"),
    "loss": (13, "training loss"),
}


def first_epoch(accuracies: np.ndarray) -> np.ndarray:
    """For each run, the first epoch, counted from 1, that reaches `CONVERGED`. Infinite if none."""
    reached = accuracies >= CONVERGED - 1e-6  # a mean of float32 batches can just miss it
    return np.where(reached.any(axis=1), reached.argmax(axis=1) + 1, np.inf)


def settled_epoch(accuracies: np.ndarray) -> np.ndarray:
    """For each run, the epoch from which it stays at `CONVERGED` or above."""
    return first_epoch(np.minimum.accumulate(accuracies[:, ::-1], axis=1)[:, ::-1])


def convergence(result: Result, head: str = "mode") -> float:
    """The median epoch at which a head converged. Diverged runs have no curves, and never do."""
    if head not in result.curves:
        return np.inf
    return float(np.median(first_epoch(result.curves[head]["accuracy"])))


def show_epoch(epoch: float) -> str:
    """An epoch as a table shows it."""
    return f"{epoch:g}" if np.isfinite(epoch) else "never"


def study_convergence(experiment: Experiment) -> None:
    """Figures 11 to 13, and the epochs that each head takes."""
    results = [clean(experiment, "B")[name] for name in (RULE, FIXED)]
    footing = f"Set B of {basis(results)}"
    experiment.section("Training")
    for curve, (number, name) in _FIGURES.items():
        figure, axes = new_figure(2, 2, sharex=True, sharey=True)
        for ax, head in zip(axes, paper.HEADS, strict=True):
            runs = {result.method: result.curves[head][curve] for result in results}
            plot_curves(ax, runs, curve, legend=head == "mode")
            ax.set_title(f"{head} head")
            ax.label_outer()
        caption = f"Figure {number}: {name} by epoch. {SPREAD} {footing}"
        experiment.figure(f"figure-{number}", figure, caption)

    rows: list[list[Cell]] = []
    for head in paper.HEADS:
        for result in results:
            curves = result.curves[head]["accuracy"]
            published = paper.EPOCHS_TO_CONVERGE[result.method] if head == "mode" else None
            epochs = convergence(result, head), np.median(settled_epoch(curves))
            never = int(np.isinf(first_epoch(curves)).sum())
            rows.append([head, result.method, published, *map(show_epoch, epochs), never])
    header = ["head", "method", "paper", "converged", "settled", "runs that never did"]
    caption = f"Median epochs. {_DEFINITION} It has settled once it stays there. {footing}"
    experiment.table("convergence", Table("Epochs to converge", header, rows, caption))


def study_rates(experiment: Experiment) -> None:
    """Accuracy and convergence against the initial learning rate."""
    results = by_rate(experiment)
    footing = f"All heads start from the same rate. Set B of {basis(results)}"
    rows: list[list[Cell]] = []
    for rate in RATES:
        pair = [result for result in results if result.learning_rate == rate]
        accuracies = (percent(result, "accuracy") for result in pair)
        epochs = (show_epoch(convergence(result)) for result in pair)
        rows.append([rate, *accuracies, *epochs, sum(len(result.diverged) for result in pair)])
    header = ["rate", RULE, FIXED, f"{RULE} epochs", f"{FIXED} epochs", "diverged"]
    caption = (
        "Overall accuracy in %, as mean ± SD, and the median epoch at which the mode head "
        f"converged. {_DEFINITION} {footing}"
    )
    experiment.section("Initial rate and batch size")
    experiment.table("rates", Table("The initial learning rate", header, rows, caption))
    figure, (ax,) = new_figure(size=(6.5, 3.4))
    plot_rate_sweep(ax, results)
    experiment.figure("rates", figure, f"Overall accuracy, as mean ± SD. {footing}")


def study_batches(experiment: Experiment) -> None:
    """Accuracy and convergence against the batch size."""
    results = by_batch_size(experiment)
    chosen = results[paper.BATCH_SIZE]
    rows = [
        [
            size,
            percent(result, head_score("mode", "accuracy"), spread=False),
            percent(result, "accuracy"),
            None if result is chosen else difference(compare(result, chosen)),
            show_epoch(convergence(result)),
        ]
        for size, result in results.items()
    ]
    header = [
        "batch",
        "mode",
        "overall",
        f"minus batch {paper.BATCH_SIZE} (95% interval)",
        "epochs",
    ]
    caption = (
        f"Accuracy of {RULE} in %, with the rates and the number of epochs unchanged, and the "
        f"median epoch at which the mode head converged. {INTERVAL} "
        f"Set B of {basis(results.values())}"
    )
    experiment.table("batches", Table("The batch size", header, rows, caption))
