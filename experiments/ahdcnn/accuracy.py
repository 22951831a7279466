"""Tables 5 to 8: accuracy and loss by load, and beside other methods."""

from collections.abc import Sequence

from experiments.ahdcnn import paper
from experiments.ahdcnn.runs import FIXED, RULE, basis, clean
from experiments.common import Experiment
from jaxbearing.evaluation.comparison import compare
from jaxbearing.evaluation.result import Result
from jaxbearing.report.classes import plot_confusion
from jaxbearing.report.scores import INTERVAL, difference, percent
from jaxbearing.report.style import new_figure
from jaxbearing.report.table import Cell, Table

_COLUMNS = ["method", *paper.HEADS, "overall", "faulty"]
_MEANING = (
    "Test accuracy in %. Outer, inner and ball are the severity heads, given the true mode. "
    "Overall is over the ten classes, as mean ± SD. Faulty leaves the healthy class out, as the "
    "paper's overall figure seems to."
)


def compare_loads(experiment: Experiment) -> None:
    """Tables 5 and 6, and what the rule gains."""
    results = {(loads, name): clean(experiment, loads)[name] for loads, name in paper.TABLE_5}
    footing = basis(results.values())
    counts = (
        f"{loads}: {result.windows['train']} and {result.windows['test']}"
        for (loads, name), result in results.items()
        if name == RULE
    )
    experiment.section(
        "Loads",
        f"{RULE} trains under the loss-ratio rule and {FIXED} at fixed rates. Sets A to D are 0 to "
        f"3 hp, and BCD pools 1 to 3 hp. Training and test windows are {'; '.join(counts)}.",
    )

    rows = [
        [key[0], *row]
        for key, result in results.items()
        for row in _accuracy_rows(result, paper.TABLE_5[key])
    ]
    title = "Table 5: accuracy with and without the rule"
    experiment.table("table-5", Table(title, ["set", *_COLUMNS], rows, f"{_MEANING} {footing}"))

    rows = [
        [key[0], *row]
        for key, result in results.items()
        for row in _loss_rows(result, paper.TABLE_6[key])
    ]
    caption = (
        "Mean cross-entropy. The paper does not say whether its loss is that of the test windows "
        f"or of the last training epoch, so both are given. {footing}"
    )
    title = "Table 6: loss with and without the rule"
    experiment.table("table-6", Table(title, ["set", "method", *paper.HEADS], rows, caption))

    rows = [
        [
            loads,
            f"{paper.TABLE_5[loads, RULE][-1] - paper.TABLE_5[loads, FIXED][-1]:.2f}",
            difference(compare(results[loads, RULE], results[loads, FIXED])),
        ]
        for loads in paper.LOADS
    ]
    caption = f"{RULE} minus {FIXED}, in points of overall accuracy. {INTERVAL} {footing}"
    header = ["set", "paper", "ours (95% interval)"]
    experiment.table("rule", Table("What the rule gains", header, rows, caption))


def compare_methods(experiment: Experiment) -> None:
    """Tables 7 and 8, the paired differences and the confusion matrix, all on set B."""
    results = clean(experiment, "B")
    footing = f"Set B of {basis(results.values())}"
    experiment.section(
        "Other methods",
        "The baselines get the same input scaling and the same splits. ahdcnn-literal shows the "
        "paper's method with no logarithm, no standardisation and the usual initial weights.",
    )

    rows = [
        row
        for name in (*paper.TABLE_7, "ahdcnn-literal")
        for row in _accuracy_rows(results[name], paper.TABLE_7.get(name))
    ]
    title = "Table 7: other models in the same hierarchy"
    experiment.table("table-7", Table(title, _COLUMNS, rows, f"{_MEANING} {footing}"))

    scores = "accuracy", "faulty_accuracy", "macro_f1"
    rows = [
        [name, f"{figure:.2f}", *(percent(results[name], score) for score in scores)]
        for name, figure in paper.TABLE_8.items()
    ]
    rows += [
        [f"{name} (quoted)", f"{figure:.2f}", None, None, None]
        for name, figure in paper.TABLE_8_QUOTED.items()
    ]
    caption = f"In %. Quoted methods were not run: their figures are the paper's. {footing}"
    header = ["method", "paper", "overall", "faulty", "macro-F1"]
    experiment.table("table-8", Table("Table 8: overall accuracy", header, rows, caption))

    rows = [
        [name, paper.LEADS.get(name), difference(compare(results[RULE], result))]
        for name, result in results.items()
        if name != RULE
    ]
    caption = f"{RULE} minus each method, in points of overall accuracy. {INTERVAL} {footing}"
    header = ["method", "paper", "ours (95% interval)"]
    experiment.table("leads", Table(f"How far {RULE} leads", header, rows, caption))

    figure, (ax,) = new_figure(size=(6.5, 5.4))
    plot_confusion(ax, results[RULE].confusion, results[RULE].classes)
    experiment.figure("confusion", figure, f"{RULE}, in % of each true class. {footing}")


def head_score(head: str, kind: str) -> str:
    """The name of a head's `accuracy` or `loss` among a result's scores."""
    return f"mode_{kind}" if head == "mode" else f"{kind}:{head}"


def _accuracy_rows(result: Result, published: Sequence[float] | None) -> list[list[Cell]]:
    ours: list[Cell] = [
        result.method,
        *(percent(result, head_score(head, "accuracy"), spread=False) for head in paper.HEADS),
        percent(result, "accuracy"),
        percent(result, "faulty_accuracy", spread=False),
    ]
    if published is None:
        return [ours]
    return [ours, [f"{result.method}, paper", *(f"{each:.2f}" for each in published), None]]


def _loss_rows(result: Result, published: Sequence[float]) -> list[list[Cell]]:
    losses = {
        "test": [result.summarise(head_score(head, "loss"))[0] for head in paper.HEADS],
        "training": [result.curves[head]["loss"][:, -1].mean() for head in paper.HEADS],
        "paper": published,
    }
    return [
        [f"{result.method}, {kind}", *(f"{loss:.4f}" for loss in row)]
        for kind, row in losses.items()
    ]
