"""`benchmark`: score methods over many splits."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from jaxbearing import progress
from jaxbearing.data.conditions import Condition
from jaxbearing.data.sources import Source, load_dataset
from jaxbearing.evaluation.audit import audit
from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.evaluation.leader import by_leader
from jaxbearing.evaluation.provenance import describe_data, environment
from jaxbearing.evaluation.store import resume
from jaxbearing.evaluation.trials import check_size, plan_trials, sweep
from jaxbearing.files import OWN_PREFIX, as_path
from jaxbearing.methods.extraction import NoiseReference
from jaxbearing.methods.method import Method
from jaxbearing.methods.network import Network
from jaxbearing.methods.settings import settings_of
from jaxbearing.methods.speeds import at_true_speeds
from jaxbearing.methods.table import DEFAULT_METHOD, get_method
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.report.folder import check_folder, write_folder
from jaxbearing.training.run import Precision

STORE = f"{OWN_PREFIX}finished"


def benchmark(
    data: Source = "simulated",
    *,
    method: str | Method | Iterable[str | Method] = (),
    protocol: str | Iterable[str] = (),
    condition: Condition | Iterable[Condition] = (),
    snr: float | Iterable[float | None] | None = None,
    noise: NoiseReference = "window",
    learning_rate: float | Iterable[float] = (),
    splits: int = 20,
    seed: int = 0,
    window: int | None = None,
    per_class: int | None = None,
    precision: Precision | None = None,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
    out: str | Path | None = None,
    store: str | Path | None = None,
) -> Benchmark:
    """Train and test each method on the same splits. Arguments in the singular also take lists.

    Args:
        data: A built-in data set, a manifest, a folder, or recordings.
        method: A name or a `Method`. By default, `robust`.
        protocol: By default `blocked`, `condition` and `bearing`, as far as the data allows.
        condition: The operating points to pool. By default, all.
        snr: Signal-to-noise ratio in dB of added white noise. None adds none.
        noise: What `snr` is relative to: each `window`'s own power, or a `fixed` power of 1.
        learning_rate: Replaces the networks' own rates.
        splits: How many times each protocol is repeated.
        window: Samples in a window. By default, the method's choice.
        per_class: Train on at most this many windows of each class.
        precision: What networks compute in while they train: `float32` or `bfloat16`.
        fs, channel, rpm, orders: As for `read`.
        out: A folder for the report and `results.json`.
        store: A folder that keeps finished results, so that a repeated call goes on where the
            last one stopped. By default inside `out`; with neither, nothing is kept.
    """
    asked = {each if isinstance(each, str) else id(each): each for each in _listed(method)}
    methods = [_at(precision, get_method(each)) for each in asked.values() or [DEFAULT_METHOD]]
    conditions, snrs, rates = _listed(condition), _listed(snr), _listed(learning_rate)
    if out is not None:
        by_leader(check_folder, out, ["results.json"])
        store = store or Path(out) / STORE
    kept = as_path(store) if store else None
    dataset = load_dataset(
        data, conditions=conditions, fs=fs, channel=channel, rpm=rpm, orders=orders
    )
    drawing = settings_of(
        {"splits": splits, "seed": seed, "window": window, "per_class": per_class}
    )
    protocols = _listed(protocol)
    samples, _ = plan_trials(dataset, methods, protocols, **drawing | {"splits": 1})
    sweeps = [sweep(trial.method, snrs, noise, rates, drawing["seed"]) for trial in samples]
    check_size(samples, sweeps, splits)
    if any(each.needs_orders for each in methods):
        dataset = at_true_speeds(dataset)
    trials, impossible = plan_trials(dataset, methods, protocols, **drawing)
    if out is not None:
        from jaxbearing.report.benchmark import report_names

        names = report_names((trial.method.name, trial.protocol) for trial in trials)
        by_leader(check_folder, out, names)
    described, results = describe_data(dataset), []
    for done, trial in enumerate(trials):
        points = sweep(trial.method, snrs, noise, rates, drawing["seed"])
        with progress.task(f"{trial.method.name}, {trial.protocol}", len(trials)) as report:
            report(done)
            results += resume(trial, points, described, kept)
    notes = [*dataset.notes, *impossible, *(note for result in results for note in result.notes)]
    settings = {"data": dataset.name, "conditions": [str(each) for each in conditions], **drawing}
    notes = list(dict.fromkeys(notes))
    found = Benchmark(results, notes, audit(dataset), settings, described, environment())
    if out is not None:
        by_leader(_write_report, out, found)
    return found


def _write_report(out: str | Path, found: Benchmark) -> None:
    from jaxbearing.report.benchmark import benchmark_report

    numbers = {"results.json": json.dumps(found.to_json(), indent=1).encode()}
    write_folder(out, numbers | benchmark_report(found).files())


def _at(precision: Precision | None, method: Method) -> Method:
    if precision is None or not isinstance(method.learner, Network):
        return method
    return replace(method, learner=replace(method.learner, precision=precision))


def _listed(value: object) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(value)
    return [] if value is None else [value]
