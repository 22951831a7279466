"""The training at full size that the tables rest on. Tables that show the same runs share them."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

import jaxbearing
from experiments.common import Experiment
from jaxbearing.data.cwru.files import data_folder
from jaxbearing.data.dataset import Dataset
from jaxbearing.evaluation.result import Result
from jaxbearing.methods.method import Method

WAVELET, RAW = "multipath", "multipath-raw"
SPLITS, SPEED_SPLITS = 10, 2
PROTOCOL, LOAD = "blocked", 0


@cache
def dataset() -> Dataset:
    """The ten classes of the paper's last test."""
    return jaxbearing.load_dataset("cwru", conditions=[LOAD])


def sized(experiment: Experiment, name: str, **network: Any) -> Method:
    """A method with changes to its `MultiPath`. A quick run has one path, and little overlap."""
    method: Any = experiment.method(name, quick_epochs=2)
    if experiment.quick:
        method, network = replace(method, overlap=0.0), network | {"kernel_sizes": (2,)}
    module = partial(method.learner.module, **network)
    return replace(method, learner=replace(method.learner, module=module))


@cache
def characteristics(experiment: Experiment) -> list[Result]:
    """The small CNN on each reading of the eight characteristics."""
    methods = ["eight-features", "eight-statistics"]
    return experiment.benchmark("cwru", methods, SPLITS, protocol=PROTOCOL, condition=LOAD).results


@cache
def repeats(experiment: Experiment) -> list[Result]:
    """With and without the wavelet, on CWRU."""
    methods = [sized(experiment, name) for name in (WAVELET, RAW)]
    return experiment.benchmark("cwru", methods, SPLITS, protocol=PROTOCOL, condition=LOAD).results


@cache
def mixed_speeds(experiment: Experiment) -> list[Result]:
    """With and without the wavelet, on HIT-SM's three speeds together. Empty with no HIT-SM."""
    manifest = data_folder() / "hit-sm" / "manifest.csv"
    if not manifest.exists():
        experiment.warn(f"The test at mixed speeds is left out, because {manifest} is missing.")
        return []
    methods = [sized(experiment, name) for name in (WAVELET, RAW)]
    return experiment.benchmark(manifest, methods, SPEED_SPLITS, protocol=PROTOCOL).results


def best_epoch(result: Result) -> float:
    """The mean over the runs of the epoch with the lowest validation loss, counted from 1."""
    return float(np.nanargmin(result.curves["class"]["validation_loss"], axis=1).mean() + 1)
