"""A summary and a methods section, written from a benchmark's results and settings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any

from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.evaluation.comparison import compare_all
from jaxbearing.evaluation.result import Result
from jaxbearing.report.names import METRICS, distinguish, noise_protocol
from jaxbearing.report.scores import percent


def summary(results: Sequence[Result]) -> list[str]:
    """The highest score under each protocol and noise level, and whether its lead is clear.

    Methods that were scored on different classes are not ranked against each other.
    """
    contests = defaultdict(list)
    for result in results:
        contests[result.protocol, result.snr_db, tuple(result.classes)].append(result)
    sentences = []
    for (protocol, snr_db, classes), rivals in contests.items():
        noise = "" if snr_db is None else f" at {snr_db:g} dB"
        sentences.append(
            f"Under the {protocol} protocol{noise}, on {len(classes)} classes, {_best(rivals)}"
        )
    return sentences


def methods_section(found: Benchmark) -> list[str]:
    """Paragraphs on the data, the methods, the protocols, the scores and the software."""
    return [
        _data(found),
        *describe_methods(found),
        *dict.fromkeys(map(_protocol, found)),
        _scores(found),
        describe_software(found.environment),
    ]


def describe_methods(results: Iterable[Result]) -> list[str]:
    """A paragraph for each method: what it does, and its training recipe."""
    return list(
        dict.fromkeys(f"{r.method}: {r.method_summary} {_recipe(r)}".strip() for r in results)
    )


def describe_software(environment: dict[str, Any]) -> str:
    """The versions and devices that gave the results."""
    versions = ", ".join(f"{name} {version}" for name, version in environment["versions"].items())
    device = environment["device"]
    return (
        f"Software: {versions}. Devices: {device['count']} of kind {device['kind']} "
        f"({device['machine']}). The code's hash starts with {environment['code_sha256'][:12]}."
    )


def _best(results: Sequence[Result]) -> str:
    scored = [result for result in results if not isnan(result.mean)]
    if not scored:
        return "training diverged in every split."
    best = max(scored, key=lambda result: result.mean)
    name = distinguish(results)[results.index(best)]
    verb = "scores highest, with" if len(scored) > 1 else "has"
    score = f"{METRICS[best.metric]} of {percent(best, best.metric)}%"
    return f"{name} {verb} an {score}.{_lead(best, scored)}"


def _lead(best: Result, results: Sequence[Result]) -> str:
    pairs = [each for each in compare_all(results) if best in each[:2]]
    unclear = [r.method for each in pairs if not each.higher for r in each[:2] if r is not best]
    if unclear:
        return f" These splits do not set it apart from {' or '.join(dict.fromkeys(unclear))}."
    return " Its lead is clear in every paired comparison." if pairs else ""


def _data(found: Benchmark) -> str:
    data, conditions = found.data, found.settings["conditions"]
    chosen = f", at condition {' and '.join(conditions)}" if conditions else ""
    return (
        f"The data set {data['name']} gave {len(data['recordings'])} recordings at "
        f"{data['fs']:,g} Hz{chosen}, in {len(data['classes'])} classes: "
        f"{', '.join(data['classes'])}."
    )


def _recipe(result: Result) -> str:
    learner = result.settings["learner"]
    if not isinstance(learner, dict) or not {"epochs", "batch_size", "head_rates"} <= set(learner):
        return ""
    rates = learner["head_rates"]
    own = ", ".join(f"{rates[head]:g} for {head}" for head in rates if head in result.curves)
    rate = f"a learning rate of {learner['learning_rate']:g}" + (f" ({own})" if own else "")
    return (
        f"Training took {'up to ' if learner['patience'] else ''}{learner['epochs']} epochs in "
        f"batches of {learner['batch_size']}, starting from "
        f"{'each rate of the sweep' if result.learning_rate else rate}."
    )


def _protocol(result: Result) -> str:
    windows = result.windows
    return (
        f"{result.protocol}: {result.protocol_summary} On average a split had "
        f"{windows['train']:,} training and {windows['test']:,} test windows of "
        f"{windows['length']:,} samples."
    )


def _scores(found: Benchmark) -> str:
    auroc = " AUROC is the mean over the faulty modes, each against the rest."
    return (
        f"Splits of each protocol: {len(found[0].per_split)}, from seed {found.settings['seed']}. "
        f"{noise_protocol(found)} Scalers and models were fitted to training windows alone. "
        "Accuracy gives each class the same weight, and a window is right when both its mode and "
        f"its severity are.{auroc if any(result.metric == 'auroc' for result in found) else ''}"
    )
