"""Verdicts on a paper's claims, by rules that all experiments share."""

from collections.abc import Iterable, Sequence

from experiments.common import SUMMARY, Experiment
from jaxbearing.evaluation.comparison import Comparison
from jaxbearing.report.table import Table

TOLERANCE = 1.0  # points of accuracy

Claim = tuple[str, str | None, str, str | None]  # what, the paper's figure, ours, the verdict


def report_claims(experiment: Experiment, claims: Iterable[Claim], rules: str) -> None:
    """Put the claims at the top of the page, with a paper's own `rules` in the caption."""
    rows = [(*claim[:3], None) if experiment.quick else claim for claim in claims]
    caption = (
        f"Accuracies are in %, and hold if ours is at most {TOLERANCE:g} point below the paper's. "
        "A lead is in points: it holds if its 95% interval is above 0, is reversed if that is "
        f"below 0, and is otherwise not shown. {rules} A quick run gives no verdicts."
    )
    experiment.section(SUMMARY)
    header = ["claim", "paper", "ours", "verdict"]
    experiment.table("claims", Table("The paper's claims", header, rows, caption))


def reaches(ours: float, published: float) -> str:
    """The verdict on an accuracy, with both in percent."""
    return verdict(ours >= published - TOLERANCE)


def leads(comparisons: Sequence[Comparison]) -> str:
    """The verdict on the claim that the first method is ahead in all of these comparisons."""
    if any(each.higher is each.second for each in comparisons):
        return "reversed"
    return "holds" if all(each.higher for each in comparisons) else "not shown"


def verdict(holds: bool) -> str:
    """The verdict on a claim that is plainly true or false."""
    return "holds" if holds else "fails"
