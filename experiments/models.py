"""What saved models get right, what they call unknown, and what they get wrong."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

import jaxbearing
from experiments.common import Experiment, run
from jaxbearing import Method, Recording
from jaxbearing.data.cwru import sets
from jaxbearing.data.cwru.files import data_folder
from jaxbearing.data.dataset import Dataset
from jaxbearing.methods.model import Model
from jaxbearing.methods.prediction import UNKNOWN, Prediction
from jaxbearing.report.scores import score_table
from jaxbearing.report.table import Cell, Table

METHODS = ("robust", "wpe-svm")
SECONDS, FS = 10, 12_000
TONES_HZ = (50, 1000, 3300)

Outcome = tuple[str | None, Prediction]  # with the true mode


def second_rig(experiment: Experiment) -> None:
    """HIT-SM, divided in time."""
    found = experiment.benchmark(_hit_sm(), METHODS, protocol="blocked")
    experiment.section("A second rig")
    experiment.table("hit-sm-blocked", score_table(found.results, "HIT-SM"))


def loads(experiment: Experiment) -> None:
    """Models trained on three of CWRU's loads, given the fourth and signals of other kinds."""
    positions = sets.select(end="drive end", position=["3:00", "12:00"], fs=FS)
    others = {
        "outer race at 3:00 and 12:00": sets.load(positions),
        "HIT-SM": _hit_sm().recordings,
        "white noise and tones": _made_up(),
    }
    experiment.section("Held-out loads")
    _report(experiment, "loads", "Trained on three loads of CWRU", sets.cwru(), others)


def speeds(experiment: Experiment) -> None:
    """Models trained on two of HIT-SM's speeds, given the third."""
    experiment.section("Held-out speeds")
    others = {"white noise and tones": _made_up(_hit_sm().fs)}
    _report(experiment, "speeds", "Trained on two speeds of HIT-SM", _hit_sm(), others)


def _report(
    experiment: Experiment,
    name: str,
    title: str,
    dataset: Dataset,
    others: Mapping[str, Sequence[Recording]],
) -> None:
    rows = []
    for method in map(experiment.method, METHODS):
        outcomes: dict[str, list[Outcome]] = defaultdict(list)
        for model, held in _leave_one_out(method, dataset, first_only=experiment.quick):
            given = {"held-out files": held, "the same at 20 dB": _noisy(held, 20), **others}
            given |= {"held-out files at 0 dB": _noisy(held, 0)}
            for kind, recordings in given.items():
                outcomes[kind] += [(each.mode, model.predict(each)) for each in recordings]
        rows += [[method.name, kind, *_tally(each)] for kind, each in outcomes.items()]
    header = ["method", "given", "right", "unknown", "wrong", "confidence", "windows right"]
    caption = (
        "Modes of whole files, summed over one model for each held-out condition. The last two "
        "columns are means over the familiar windows, and agree if the confidence is calibrated. "
        "Noise is white, relative to each file's power."
    )
    experiment.table(name, Table(title, header, rows, caption))


def _leave_one_out(
    method: Method, dataset: Dataset, *, first_only: bool
) -> Iterator[tuple[Model, list[Recording]]]:
    conditions = list(
        dict.fromkeys(r.condition for r in dataset.recordings if r.condition is not None)
    )
    for held in conditions[: 1 if first_only else None]:
        rest = [condition for condition in conditions if condition != held]
        model = jaxbearing.train(dataset, method=method, condition=rest)
        yield model, [recording for recording in dataset.recordings if recording.condition == held]


def _tally(outcomes: Sequence[Outcome]) -> list[Cell]:
    right = sum(found.mode == truth for truth, found in outcomes)
    unknown = sum(found.mode == UNKNOWN for _, found in outcomes)
    windows = [
        (confidence, mode == truth)
        for truth, found in outcomes
        for mode, confidence in zip(found.windows.mode, found.windows.confidence, strict=True)
        if mode != UNKNOWN
    ]
    means = [f"{mean:.1%}" for mean in np.mean(windows, axis=0)] if windows else [None, None]
    return [right, unknown, len(outcomes) - right - unknown, *means]


def _noisy(recordings: Sequence[Recording], snr_db: float) -> list[Recording]:
    rng = np.random.default_rng(0)
    scale = 10 ** (-snr_db / 20)
    return [replace(r, samples=rng.normal(r.samples, scale * r.samples.std())) for r in recordings]


def _made_up(fs: float = FS) -> list[Recording]:
    time = np.arange(round(SECONDS * fs)) / fs
    tones = [np.sin(2 * np.pi * hz * time) for hz in TONES_HZ]
    noise = np.random.default_rng(1).standard_normal(len(time))
    return [Recording(samples, fs) for samples in (noise, *tones)]


@cache
def _hit_sm() -> Dataset:
    return jaxbearing.load_dataset(data_folder() / "hit-sm" / "manifest.csv")


if __name__ == "__main__":
    jaxbearing.set_up()
    run("models", "Saved models", [loads, speeds, second_rig])
