"""Every method under noise, another load or speed, an unseen bearing and another rig.

    python -m experiments.robustness

`robust` and `envelope` come first, so that a run cut short has their figures. HIT-SM is read from
`hit-sm/manifest.csv` in the data folder.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import jaxbearing
from experiments.common import Experiment, run
from jaxbearing.data.cwru.files import data_folder
from jaxbearing.data.windows import Windows
from jaxbearing.evaluation.result import Result
from jaxbearing.methods.forest import StatisticsAndPeaks
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.report.names import noise_protocol
from jaxbearing.report.scores import percent
from jaxbearing.report.table import Table

HIT_SM, HIT_SM_ORDERS = "hit-sm", fault_orders("6205")


class Measure(NamedTuple):
    """A data set under a protocol, and the best published score for it in %."""

    name: str
    data: str
    protocol: str
    published: str = ""
    loads: tuple[int, ...] = ()
    snr: float | None = None


LOADS = [Measure(f"{hp} hp", "cwru", "blocked", "99.74, leaky", (hp,)) for hp in range(4)]
NOISES = [
    Measure(f"1 hp, {snr} dB", "cwru", "blocked", f"{published}, leaky", (1,), snr)
    for snr, published in [(-8, 87.36), (-4, 94.25), (0, 99.7)]
]
OTHER_LOAD = Measure("other load", "cwru", "condition", "95.9, adapted", (1, 2, 3))
SAME_SPEED = Measure("HIT-SM", HIT_SM, "blocked")
OTHER_SPEED = Measure("HIT-SM, other speed", HIT_SM, "condition")
DRIVE_END = Measure("other bearing, accuracy", "cwru", "bearing")
BOTH_ENDS = Measure("other bearing, AUROC", "cwru-both-ends", "bearing", "85.5")


def score(
    experiment: Experiment, method: str | jaxbearing.Method, measure: Measure, splits: int
) -> Result:
    """One method on one measure. The noise levels of a load are scored together, and stored."""
    on_hit_sm = measure.data == HIT_SM
    options: dict[str, Any] = {"orders": HIT_SM_ORDERS} if on_hit_sm else {}
    if measure in (LOADS[1], *NOISES):
        options["snr"] = [None, *(each.snr for each in NOISES)]
    found = experiment.benchmark(
        _hit_sm() if on_hit_sm else measure.data,
        [method],
        splits,
        protocol=measure.protocol,
        condition=measure.loads,
        **options,
    )
    return next(result for result in found if result.snr_db == measure.snr)


def own_methods(experiment: Experiment) -> None:
    """`robust` and `envelope` beside the best published figures."""
    known = [*LOADS, *NOISES, OTHER_LOAD, SAME_SPEED, OTHER_SPEED]
    asked = [("envelope", BOTH_ENDS, 100), *(("robust", measure, 20) for measure in known)]
    results = [score(experiment, *each) for each in asked]
    rows = [
        [method, measure.name, measure.protocol, _cell(result), measure.published]
        for (method, measure, _), result in zip(asked, results, strict=True)
    ]
    header = ["method", "measure", "protocol", "score (splits)", "best published"]
    experiment.section("Our methods")
    experiment.table("own", Table("Our methods", header, rows, _caption(results)))


def other_rig(experiment: Experiment) -> None:
    """Models trained on CWRU, given each of HIT-SM's recordings."""
    recordings = jaxbearing.load_dataset(_hit_sm(), orders=HIT_SM_ORDERS).recordings
    truth = np.array([recording.mode for recording in recordings])
    modes, rows = list(dict.fromkeys(truth.tolist())), []
    for data in "cwru-both-ends", "cwru":
        model = jaxbearing.train(data, method=experiment.method("envelope"))
        named = np.array([model.predict(recording).mode for recording in recordings])
        groups = [np.full(len(truth), True), *(truth == mode for mode in modes)]
        right = [f"{(named == truth)[group].sum()} of {group.sum()}" for group in groups]
        rows.append([data, *right, int((named == "unknown").sum())])
    header = ["trained on", "all", *modes, "called unknown"]
    caption = "Recordings whose mode is named rightly. No noise added."
    experiment.table("other-rig", Table("envelope on HIT-SM", header, rows, caption))


def unseen_bearings(experiment: Experiment) -> None:
    """All methods on bearings that they were not trained on."""
    with_gain = replace(
        jaxbearing.get_method("forest"),
        name="forest with gain",
        features=features_with_gain,
        summary="As forest, with the RMS and the range added, and the peaks in the signal's unit.",
    )
    splits = {"envelope": (20, 100), "forest": (20, 100), with_gain: (0, 100), "robust": (6, 2)}
    splits |= {"wpe-svm": (20, 20), "ahdcnn": (2, 4), "wdcnn": (0, 2), "multipath": (0, 2)}
    _compare(experiment, "bearings", "Unseen bearings", [DRIVE_END, BOTH_ENDS], splits)


def noise(experiment: Experiment) -> None:
    """The methods that tell severities apart, at 1 hp under noise."""
    counts = {"robust": 20, "forest": 10, "wpe-svm": 20, "ahdcnn": 5, "wdcnn": 1, "multipath": 1}
    splits = {method: (count,) * 4 for method, count in counts.items()}
    _compare(experiment, "noise", "Noise", [LOADS[1], *NOISES[::-1]], splits)


def each_load(experiment: Experiment) -> None:
    """The same methods at each load. Their scores at 1 hp are those that `noise` stored."""
    splits = {"robust": (20, 20, 20, 20), "forest": (10, 10, 10, 10), "wpe-svm": (20, 20, 20, 20)}
    splits |= {"ahdcnn": (2, 5, 2, 2), "wdcnn": (0, 1, 0, 0), "multipath": (0, 1, 0, 0)}
    _compare(experiment, "loads", "Each load", LOADS, splits)


def other_conditions(experiment: Experiment) -> None:
    """The same methods at a load or speed that they were not trained at."""
    splits = {"robust": (20, 20, 20), "forest": (5, 5, 5), "wpe-svm": (1, 20, 1)}
    splits |= {"ahdcnn": (2, 3, 2), "wdcnn": (1, 0, 1), "multipath": (1, 0, 1)}
    measures = [OTHER_LOAD, SAME_SPEED, OTHER_SPEED]
    _compare(experiment, "conditions", "Other loads and speeds", measures, splits)


def features_with_gain(windows: Windows) -> np.ndarray:
    """`forest`'s features with the signal's size put back, which the published ones have."""
    statistics, peaks = np.hsplit(np.asarray(StatisticsAndPeaks()(windows)), [6])
    samples = np.asarray(windows.samples)
    rms = samples.std(axis=1, keepdims=True)
    return np.hstack([rms, np.ptp(samples, axis=1, keepdims=True), statistics, rms * peaks])


def _compare(
    experiment: Experiment,
    name: str,
    title: str,
    measures: Sequence[Measure],
    splits: Mapping[Any, Sequence[int]],
) -> None:
    """A row for each method, which `splits` gives a count for each measure. 0 leaves one out."""
    rows = []
    results: list[Result] = []
    for method, counts in splits.items():
        pairs = zip(measures, counts, strict=True)
        row = [score(experiment, method, *pair) if pair[1] else None for pair in pairs]
        results += filter(None, row)
        rows.append([results[-1].method, *(_cell(each) if each else "not run" for each in row)])
    rows.append(["best published", *(measure.published for measure in measures)])
    header = ["method", *(measure.name for measure in measures)]
    experiment.section(title)
    experiment.table(name, Table(title, header, rows, _caption(results)))


def _cell(result: Result) -> str:
    return f"{percent(result, result.metric) or 'diverged'} ({len(result.per_split)})"


def _caption(results: Sequence[Result]) -> str:
    return (
        "Class-balanced accuracy or macro AUROC in %, as mean ± SD. In brackets, the number of "
        f"splits: fewer for costly methods. {noise_protocol(results)}"
    )


def _hit_sm() -> str:
    return str(data_folder() / HIT_SM / "manifest.csv")


if __name__ == "__main__":
    jaxbearing.set_up()
    parts = [own_methods, other_rig, unseen_bearings, noise, each_load, other_conditions]
    run("robustness", "Tests that do not leak", parts)
