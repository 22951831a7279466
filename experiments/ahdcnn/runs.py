"""All training that the tables rest on. Tables that show the same runs share them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import jaxbearing
from experiments.ahdcnn import paper
from experiments.common import Experiment
from jaxbearing.data.cwru import sets
from jaxbearing.data.dataset import Dataset
from jaxbearing.evaluation.result import Result
from jaxbearing.methods.method import Method
from jaxbearing.methods.table import get_method
from jaxbearing.report.names import noise_protocol

DATA = "cwru-paper"
RULE, FIXED = "ahdcnn", "hdcnn"
FEWER_SPLITS = 6  # for the studies of which the paper gives no table
RATES = (0.0001, 0.0004, 0.001, 0.004, 0.01, 0.04)
BATCH_SIZES, QUICK_BATCH_SIZES = (1, 5, 10, 30, 50, 100), (10, 50)
UNSEEN_SIZE = 0.028
WINDOWS_PER_CLASS = 50


@cache
def dataset(loads: str = "B") -> Dataset:
    """One of the paper's data sets."""
    return jaxbearing.load_dataset(DATA, conditions=paper.LOADS[loads])


@cache
def clean(experiment: Experiment, loads: str) -> dict[str, Result]:
    """The results on one data set with no noise. All methods meet on set B."""
    others = ["wpe-dnn", "wpe-svm", "wpe-cnn", "ahdcnn-literal"] if loads == "B" else []
    return {result.method: result for result in score(experiment, [RULE, FIXED, *others], loads)}


@cache
def noisy(experiment: Experiment, reference: str) -> list[Result]:
    """Table 9's results, under one reading of the noise."""
    # With no store all levels train in one call, and a quick run's time goes on starting calls.
    options: dict[str, Any] = {"store": None} if experiment.quick else {}
    return score(experiment, paper.TABLE_9, snr=paper.SNRS, noise=reference, **options)


@cache
def by_rate(experiment: Experiment) -> list[Result]:
    """Results with and without the rule, with all heads starting from each of `RATES`."""
    return score(experiment, [RULE, FIXED], learning_rate=RATES, splits=FEWER_SPLITS)


@cache
def by_batch_size(experiment: Experiment) -> dict[int, Result]:
    """Results with the rule. Each size is a new program to compile, so a quick run has few."""
    sizes, method = QUICK_BATCH_SIZES if experiment.quick else BATCH_SIZES, get_method(RULE)
    learner: Any = method.learner
    methods = [
        replace(method, name=f"{RULE}-batch-{size}", learner=replace(learner, batch_size=size))
        for size in sizes
    ]
    return dict(zip(sizes, score(experiment, methods, splits=FEWER_SPLITS), strict=True))


@cache
def beyond_range(experiment: Experiment, loads: str) -> Result:
    """Train on one data set's ten classes, and test on the 0.028 in faults at the same load."""
    known = dataset(loads)
    unseen = sets.load(sets.select(severity=UNSEEN_SIZE, end="drive end", load=paper.LOADS[loads]))
    recordings = (
        *(replace(recording, split="train") for recording in known.recordings),
        *(replace(recording, split="test") for recording in unseen),
    )
    both = replace(known, name=f"{DATA} with {UNSEEN_SIZE} in", recordings=recordings)
    options = {"protocol": "fixed", "per_class": WINDOWS_PER_CLASS, "condition": paper.LOADS[loads]}
    return experiment.benchmark(both, [RULE], FEWER_SPLITS, **options)[0]


def basis(results: Iterable[Result]) -> str:
    """The end of a caption: the data, the splits and the noise protocol."""
    results = list(results)
    splits = len(results[0].per_split)
    return f"{DATA}, {splits} {results[0].protocol} splits. {noise_protocol(results)}"


def score(
    experiment: Experiment, methods: Iterable[str | Method], loads: str = "B", **options: Any
) -> list[Result]:
    """The paper's protocol on one of its data sets."""
    options |= {"protocol": "random", "condition": paper.LOADS[loads]}
    if experiment.quick:  # the pooled set then shares the single loads' compiled programs
        options["per_class"] = WINDOWS_PER_CLASS
    return experiment.benchmark(DATA, list(methods), **options).results
