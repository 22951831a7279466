"""The error of the expected fault size (equation 10), inside the training range and beyond it."""

from collections.abc import Sequence

import numpy as np

from experiments.ahdcnn.runs import RULE, UNSEEN_SIZE, basis, beyond_range, clean
from experiments.common import Experiment
from jaxbearing.evaluation.result import Result
from jaxbearing.report.table import Cell, Table

SINGLE_LOADS = "ABCD"


def study_sizes(experiment: Experiment) -> None:
    """A row for each faulty class, over the four loads."""
    known, unseen = size_results(experiment)
    experiment.section(
        "Fault size",
        "The expected size is a weighted mean of the sizes seen in training, so it cannot exceed "
        f"0.021 in. On the {UNSEEN_SIZE} in faults its error is therefore at least 0.007 in.",
    )
    header = ["class", "in training", "expected (in)", "error (in)", "right mode (%)"]
    caption = (
        f"{RULE}, averaged over sets A to D. The error is the mean absolute one. A window goes to "
        "the head of its predicted mode, and one taken for healthy has size 0. The "
        f"{UNSEEN_SIZE} in files were tested on {len(unseen[0].per_split)} models for each load. "
        f"The rest: {basis(known)}"
    )
    rows = _rows(known, "yes") + _rows(unseen, "no")
    experiment.table("sizes", Table("The expected fault size", header, rows, caption))


def size_results(experiment: Experiment) -> tuple[list[Result], list[Result]]:
    """A result for each load on the sizes seen in training, and one on the size beyond them."""
    known = [clean(experiment, loads)[RULE] for loads in SINGLE_LOADS]
    return known, [beyond_range(experiment, loads) for loads in SINGLE_LOADS]


def mean_score(results: Sequence[Result], score: str) -> float:
    """A score's mean over splits and then over results."""
    return float(np.mean([result.summarise(score)[0] for result in results]))


def _rows(results: Sequence[Result], in_training: str) -> list[list[Cell]]:
    classes = results[0].classes
    modes = np.array([label.split()[0] for label in classes])
    confusion = np.sum([result.confusion for result in results], axis=0)
    return [
        [
            label,
            in_training,
            f"{mean_score(results, f'severity:{label}'):.5f}",
            f"{mean_score(results, f'severity_error:{label}'):.5f}",
            f"{100 * counts[modes == mode].sum() / counts.sum():.2f}",
        ]
        for label, mode, counts in zip(classes, modes, confusion, strict=True)
        if f"severity:{label}" in results[0].scores
    ]
