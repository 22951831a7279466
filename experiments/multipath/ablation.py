"""What each part adds on a small training set, to the accuracy and to shift invariance."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from experiments.common import Experiment
from experiments.multipath.runs import PROTOCOL, WAVELET, dataset, sized
from jaxbearing.api.benchmark import STORE
from jaxbearing.data.protocols import divide
from jaxbearing.data.protocols.plan import Plan
from jaxbearing.data.recording import window_length
from jaxbearing.data.windows import expansion_factor, place_windows
from jaxbearing.evaluation.comparison import compare
from jaxbearing.evaluation.provenance import describe_data
from jaxbearing.evaluation.result import Result
from jaxbearing.evaluation.scoring import Point, Trial
from jaxbearing.evaluation.store import resume
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.fitting import Classifier
from jaxbearing.methods.method import Method
from jaxbearing.methods.multipath import ScalogramImages
from jaxbearing.methods.table import get_method
from jaxbearing.progress import progress_bars
from jaxbearing.report.scores import INTERVAL, difference, divergence_warnings, percent
from jaxbearing.report.table import Table

WINDOWS, SPLITS, EPOCHS = 8, 6, 12
SHIFTS = (5, 32)  # columns of the 64
WHOLE, BOTH = "nothing", "summation and large pooling"
NETWORK_PARTS: dict[str, dict[str, Any]] = {
    "attention": {"attention": False},
    "extra paths": {"kernel_sizes": (3,)},
    "row bias": {"row_bias": False},
    "summation": {"summation": False},
    "large pooling": {"large_pooling": False},
    BOTH: {"summation": False, "large_pooling": False},
}


class ShiftTrial(Trial):
    """Also scores `steadiness`: the share of verdicts that survive rotating the image in time."""

    def _result(self, point: Point, classifiers: Sequence[Classifier]) -> Result:
        result, shares = super()._result(point, classifiers), []
        for split, classifier in zip(self.plan.splits, classifiers, strict=True):
            places = place_windows(split.tests[0], self.window)
            images = extract(self.method, self.dataset.recordings, places, self.window)
            shares.append(np.nan if classifier.diverged else steadiness(classifier, images))
        return replace(result, scores=result.scores | {"steadiness": np.array(shares)})


def steadiness(classifier: Classifier, images: np.ndarray) -> float:
    """The share of verdicts that stay the same when the columns are rotated by `SHIFTS`."""
    before, *after = (
        classifier.log_probabilities(np.roll(images, shift, axis=2)).argmax(axis=1)
        for shift in (0, *SHIFTS)
    )
    return float(np.mean(before == after))


def remove_parts(experiment: Experiment) -> None:
    """A row for each part, with what the whole method has over the method without it."""
    results = ablations(experiment)
    whole, rows = results[WHOLE], []
    for part, result in results.items():
        row = [part]
        for score in "accuracy", "steadiness":
            gain = "" if result is whole else difference(compare(whole, result, score))
            row += [percent(result, score, spread=False), gain]
        rows.append(row)
    caption = (
        f"CWRU at 0 hp, {len(whole.per_split)} {PROTOCOL} splits, with {WINDOWS} windows' length "
        f"of each class to train on, which overlap expands {_expansion():.1f} times. All rows "
        "train for about the same number of steps, with no validation. Steadiness is the share of "
        f"verdicts that survive rotating the image by {SHIFTS[0]} and by {SHIFTS[1]} of its 64 "
        f"columns. Both scores are in %, and what a part adds is in points. {INTERVAL}"
    )
    header = ["left out", "accuracy", "accuracy added", "steadiness", "steadiness added"]
    experiment.section("What each part adds")
    experiment.table("ablation", Table("Small training sets", header, rows, caption))


@cache
def ablations(experiment: Experiment) -> dict[str, Result]:
    """The result without each part."""
    data, window, results = dataset(), window_length(dataset().fs), {}
    plan = shorten(divide(PROTOCOL, data, window, experiment.splits(SPLITS), seed=0), window)
    for part, method in variants(experiment):
        trial = ShiftTrial(replace(method, name=f"without {part}"), PROTOCOL, plan, data, window)
        with progress_bars():
            (results[part],) = resume(trial, [Point()], describe_data(data), experiment.out / STORE)
    for warning in divergence_warnings(list(results.values())):
        experiment.warn(warning)
    return results


def shorten(plan: Plan, window: int) -> Plan:
    """Keep the start of each training stretch. Being in one piece, it leaves room for overlap."""
    splits = []
    for split in plan.splits:
        recording, start, stop = split.train.T
        kept = np.column_stack([recording, start, np.minimum(stop, start + WINDOWS * window)])
        splits.append(split._replace(train=kept))
    return replace(plan, splits=tuple(splits))


def variants(experiment: Experiment) -> Iterator[tuple[str, Method]]:
    """Each part's name, and the method without it. So few windows leave none for validation."""

    def without(epochs: int = EPOCHS, **network: Any) -> Method:
        method: Any = sized(experiment, WAVELET, **network)
        learner = replace(method.learner, epochs=epochs, validation=0.0)
        return experiment.method(replace(method, learner=learner))

    yield WHOLE, without()
    yield "denoising", replace(without(), features=ScalogramImages(denoised=False))
    yield "overlap", replace(without(round(EPOCHS * _expansion())), overlap=0.0)
    for part, network in NETWORK_PARTS.items():
        yield part, without(**network)


def _expansion() -> float:
    window = window_length(dataset().fs)
    return expansion_factor(WINDOWS * window, window, get_method(WAVELET).shift(window))
