"""Which methods meet which protocols, at which points of a sweep."""

from collections.abc import Sequence
from functools import cache
from math import isfinite

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols import default_protocols, divide, prescribed_window
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, limit_training
from jaxbearing.errors import InputError
from jaxbearing.evaluation.scoring import Point, Trial
from jaxbearing.methods.extraction import Noise, NoiseReference
from jaxbearing.methods.hierarchy import choose_heads
from jaxbearing.methods.method import Method
from jaxbearing.methods.network import Network
from jaxbearing.methods.packing import LONGEST_WINDOW

MOST_CLASSES = 1_000
MOST_SPLITS = 10_000
MOST_RUNS = 1_000_000
MOST_POINTS = 1_000
MOST_DECIBELS = 200
SHORTEST_WINDOW = 16


def plan_trials(
    dataset: Dataset,
    methods: Sequence[Method],
    protocols: Sequence[str] = (),
    *,
    splits: int,
    seed: int,
    window: int | None = None,
    per_class: int | None = None,
) -> tuple[list[Trial], list[str]]:
    """Every trial, and for each default protocol that the data does not allow, the reason.

    Methods with the same window get the very same splits.
    """
    if not 2 <= len(dataset.classes) <= MOST_CLASSES:
        raise InputError(
            f"{dataset.name}: it has {len(dataset.classes)} classes, and needs from 2 to "
            f"{MOST_CLASSES}. A class is a mode with a severity, so check both."
        )
    _check_range("--seed", seed, 0, 2**31 - 1)
    _check_range("--window", window, SHORTEST_WINDOW, LONGEST_WINDOW)
    _check_range("--per-class", per_class, 1, 2**31)

    @cache
    def plan(protocol: str, window: int) -> Plan:
        if window < SHORTEST_WINDOW:
            raise InputError(
                f"{dataset.name}: at {dataset.fs:g} Hz, a window would have only {window} samples. "
                "Check that the sample rate is in Hz and not in kHz, or give --window."
            )
        full = divide(protocol, dataset, window, splits, seed)
        return limit_training(full, dataset, window, per_class) if per_class else full

    trials, reasons = [], []
    for protocol in dict.fromkeys(protocols or default_protocols(dataset)):
        for method in (each.suited_to(dataset) for each in methods):
            length = window or prescribed_window(protocol, dataset) or method.window(dataset.fs)
            try:
                trial = Trial(method, protocol, plan(protocol, length), dataset, length)
                _check_question(trial)
                trials.append(trial)
            except ImpossibleError as error:
                if protocols:
                    raise InputError(f"{dataset.name}: {error}") from None
                reasons.append(str(error))
    if not trials:
        raise InputError(f"{dataset.name}: no protocol is possible. {reasons[0]}")
    return trials, list(dict.fromkeys(reasons))


def sweep(
    method: Method,
    snrs: Sequence[float | None],
    reference: NoiseReference,
    rates: Sequence[float],
    seed: int,
) -> list[Point]:
    """Each noise level with each learning rate, for a method that has one to change."""
    if (count := max(len(snrs), 1) * max(len(rates), 1)) > MOST_POINTS:
        raise InputError(
            f"--snr and --learning-rate make {count:,} combinations, and a sweep takes at most "
            f"{MOST_POINTS:,}. Give fewer."
        )
    for snr in snrs:
        _check_range("--snr", snr, -MOST_DECIBELS, MOST_DECIBELS)
    if reference not in ("window", "fixed"):
        raise InputError(f"--noise must be window or fixed, not {reference!r}.")
    if not all(isfinite(rate) and rate > 0 for rate in rates):
        raise InputError("--learning-rate must be above 0.")
    noises = [None if snr is None else Noise(float(snr), reference, seed) for snr in snrs]
    has_rate = isinstance(method.learner, Network)
    own: list[float | None] = [float(rate) for rate in rates if has_rate]
    points = [Point(noise, rate) for noise in noises or [None] for rate in own or [None]]
    return list(dict.fromkeys(points))


def check_size(samples: Sequence[Trial], sweeps: Sequence[Sequence[Point]], splits: int) -> None:
    """Refuse too large a job before its splits are drawn. `samples` have one repeat each."""
    _check_range("--splits", splits, 1, MOST_SPLITS)
    runs = int(splits) * sum(map(_count_runs, samples, sweeps))
    if runs > MOST_RUNS:
        raise InputError(
            f"This would train {runs:,} models, and a benchmark takes at most {MOST_RUNS:,}. "
            "Give fewer --splits, methods, protocols, noise levels or learning rates."
        )


def _count_runs(trial: Trial, points: Sequence[Point]) -> int:
    classes, hierarchical = trial.dataset.classes, trial.method.hierarchical
    heads = choose_heads(classes, np.ones(len(classes), bool), hierarchical=hierarchical)
    return len(trial.plan.splits) * len(heads) * len(set(map(trial.training_point, points)))


def _check_question(trial: Trial) -> None:
    """With one class left, every answer would be right."""
    if len(trial.dataset.classes) < 2:
        raise ImpossibleError(
            f"Under the {trial.protocol} protocol, {trial.method.name} is scored on the mode "
            "alone, and the data has only one. Add recordings of another mode."
        )


def _check_range(option: str, value: float | None, lowest: int, highest: int) -> None:
    if value is not None and not lowest <= value <= highest:
        raise InputError(f"{option} must be from {lowest:,} to {highest:,}, not {value}.")
