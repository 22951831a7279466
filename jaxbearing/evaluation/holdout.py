"""Train a model on all the data, with scores and a calibration from held-out parts of it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import Split
from jaxbearing.data.windows import Spans, place_windows, whole
from jaxbearing.errors import InputError
from jaxbearing.evaluation.metrics import measure
from jaxbearing.evaluation.scoring import Trial
from jaxbearing.evaluation.trials import plan_trials
from jaxbearing.methods.calibration import Calibration, calibrate
from jaxbearing.methods.examining import examine
from jaxbearing.methods.extraction import Noise
from jaxbearing.methods.familiarity import Familiarity, learn_familiarity
from jaxbearing.methods.fitting import UNSEEN, Classifier, Training, fit
from jaxbearing.methods.hierarchy import LogProbabilities
from jaxbearing.methods.method import Method
from jaxbearing.methods.model import HeldOut, Model
from jaxbearing.methods.prediction import UNKNOWN
from jaxbearing.methods.speeds import at_true_speeds

MOST_SPLITS = 3
SNRS_DB = (12.0, 6.0, 0.0)
MOST_LOST = 0.05  # of the mode's accuracy, under noise that a model still accepts

Fold = tuple[Classifier, Familiarity]


class Answers(NamedTuple):
    """An entry for each window of a test set. `seen` marks those whose class was trained on."""

    joint: LogProbabilities
    truth: np.ndarray
    seen: np.ndarray
    familiar: np.ndarray


def train_model(method: Method, source: Dataset, window: int | None, seed: int) -> Model:
    """Rows that a manifest marks as `test` give the score, and nothing is learned from them."""
    if any(label.mode == UNKNOWN for label in source.classes):
        raise InputError(
            f"{source.name}: the mode {UNKNOWN!r} is a model's answer to an unfamiliar signal. "
            "Rename that mode, or leave its recordings out."
        )
    source = at_true_speeds(source) if method.needs_orders else source
    window = method.window(source.fs) if window is None else int(window)
    dataset = source.without_severities() if method.modes_only else source
    trials, notes = _strictest(method, dataset, window, seed)
    fixed = trials[0] if trials[0].protocol == "fixed" else None
    if fixed:
        side = (replace(r, split=None) for r in dataset.recordings if r.split == "train")
        dataset = replace(dataset, recordings=tuple(side))
        trials, _ = _strictest(method, dataset, window, seed)

    final, answers = _train_and_test(trials, seed)
    scores = list(map(_held_out, trials, answers))
    if fixed:
        scores = [_held_out(fixed, [_answer(fixed, final, fixed.plan.splits[0].tests[0])])]
    calibration = _calibrate([each for tests in answers for each in tests], dataset)
    return Model(*final, calibration, dataset.fs, window, tuple(scores), (*source.notes, *notes))


def _strictest(
    method: Method, dataset: Dataset, window: int, seed: int
) -> tuple[list[Trial], list[str]]:
    """The strictest possible trial. One on unseen bearings comes with the next, on known ones."""
    trials, reasons = plan_trials(dataset, [method], splits=1, seed=seed, window=window)
    chosen = trials[::-1][: 2 if trials[-1].protocol == "bearing" else 1]
    bent = [note for trial in chosen for note in trial.plan.notes]
    return chosen, [*reasons, *bent, *chosen[0].method.notes]


def _train_and_test(trials: Sequence[Trial], seed: int) -> tuple[Fold, list[list[Answers]]]:
    """The fit to all the data, and each trial's answers to its test sets."""
    method, dataset, window = trials[0].method, trials[0].source, trials[0].window
    splits = [trial.plan.splits[:MOST_SPLITS] for trial in trials]
    trainings = [Training(whole(dataset.recordings, range(len(dataset.recordings))), seed)]
    trainings += [Training(split.train, split.seed) for own in splits for split in own]
    classifiers = fit(method, dataset, window, trainings)
    if any(classifier.diverged for classifier in classifiers):
        raise InputError(f"{dataset.name}: {method.name} diverged. Try another --seed or --method.")
    known = list(zip(splits[-1], classifiers[-len(splits[-1]) :], strict=True))
    noises = _withstood(trials[-1], known, seed) if method.own_noise else []
    learned = (learn_familiarity(method, dataset, window, each, noises) for each in trainings)
    folds = zip(classifiers, learned, strict=True)
    final = next(folds)
    return final, [
        [
            _answer(trial, fold, test)
            for split, fold in zip(own, folds, strict=False)
            for test in split.tests
        ]
        for trial, own in zip(trials, splits, strict=True)
    ]


def _withstood(trial: Trial, pairs: Sequence[tuple[Split, Classifier]], seed: int) -> list[Noise]:
    """The levels of noise under which held-out modes are named about as well as without any.

    Training on noise is not enough: a method may bear noise or another speed, and not both.
    """
    as_trained = replace(trial, plan=replace(trial.plan, modes_only=False))

    def accuracy(noise: Noise | None) -> float:
        by_repeat, _ = as_trained.test(pairs, noise)
        return float(np.mean([s["mode_accuracy"] for tests in by_repeat.values() for s in tests]))

    least, noises = accuracy(None) - MOST_LOST, (Noise(snr, "window", seed) for snr in SNRS_DB)
    return list(takewhile(lambda noise: accuracy(noise) >= least, noises))


def _answer(trial: Trial, fold: Fold, test: Spans) -> Answers:
    """A fixed test set may have classes that the classifier has no column for."""
    dataset, places, (classifier, _) = trial.source, place_windows(test, trial.window), fold
    columns = [dataset.classes.index(label) for label in classifier.classes]
    joint = np.full((len(places), len(dataset.classes)), UNSEEN)
    joint[:, columns], familiar = examine(*fold, dataset.recordings, places, trial.window)
    truth = dataset.targets[places[:, 0]]
    return Answers(joint, truth, np.isin(truth, np.compress(classifier.seen, columns)), familiar)


def _calibrate(tests: Sequence[Answers], dataset: Dataset) -> Calibration:
    """A model gives a confidence only for familiar windows, so those are the ones to fit it to."""
    joint, truth, seen, familiar = map(np.concatenate, zip(*tests, strict=True))
    used = familiar if familiar.any() else ~familiar
    return calibrate(joint[used], truth[used], seen[used], dataset.classes)


def _held_out(trial: Trial, tests: Sequence[Answers]) -> HeldOut:
    plan, classes = trial.plan, trial.source.classes
    modes_only = plan.modes_only or trial.method.modes_only
    metric = "mode_accuracy" if modes_only and plan.metric == "accuracy" else plan.metric
    score = np.mean([measure(test.joint, test.truth, classes)[0][metric] for test in tests])
    unknown = 1 - np.mean([test.familiar.mean() for test in tests])
    summary = plan.summary
    if len(plan.splits) > MOST_SPLITS:
        summary += f" Only the first {MOST_SPLITS} of its {len(plan.splits)} splits were run."
    return HeldOut(trial.protocol, metric, float(score), float(unknown), summary)
