"""A benchmark's scores as tables, narrow enough for a terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np

from jaxbearing.evaluation.audit import Finding
from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.evaluation.comparison import Comparison, compare_all
from jaxbearing.evaluation.result import Result
from jaxbearing.report.names import METRICS, distinguish, noise_protocol, setting_words
from jaxbearing.report.table import Cell, Table

INTERVAL = (
    "A star marks an interval that excludes 0. It is Nadeau and Bengio's corrected t interval, "
    "which allows for overlapping splits but not for the number of pairs, and says nothing of "
    "other recordings."
)


def score_tables(found: Benchmark) -> dict[str, Table]:
    """The scores and, where there are any, the heads' scores and the paired differences."""
    results, name = found.results, found.data["name"]
    tables = {"scores": score_table(results, f"Scores on {name}")}
    if any("accuracy:" in score for result in results for score in result.scores):
        tables["heads"] = head_table(results, f"Mode and severity on {name}")
    if comparisons := compare_all(results):
        tables["comparisons"] = comparison_table(comparisons, f"Paired differences on {name}")
    return tables


def percent(result: Result, score: str, *, spread: bool = True) -> str:
    """A score's mean and standard deviation over the splits, in percent. Empty if it has none."""
    mean, std = result.summarise(score)
    if isnan(mean):
        return ""
    return f"{100 * mean:.2f}" + (f" ± {100 * std:.2f}" if spread and _splits([result]) > 1 else "")


def score_table(results: Sequence[Result], title: str = "Scores") -> Table:
    """A row for each result, with its headline score."""
    clean = "none" if any(result.noise for result in results) else ""
    columns = {
        "method": [r.method for r in results],
        "protocol": [r.protocol for r in results],
        "SNR (dB)": [clean if r.snr_db is None else f"{r.snr_db:g}" for r in results],
        "rate": [f"{r.learning_rate:g}" if r.learning_rate else "" for r in results],
        "accuracy": [percent(r, "accuracy") for r in results],
        "macro-F1": [percent(r, "macro_f1", spread=False) for r in results],
        "AUROC": [percent(r, "auroc") if r.metric == "auroc" else "" for r in results],
        "diverged": [str(len(r.diverged) or "") for r in results],
    }
    over = f"Mean ± SD over {_splits(results)} splits" if _splits(results) > 1 else "One split"
    caption = f"{over}, in %. Accuracy is class-balanced. {noise_protocol(results)}"
    return _filled(title, columns, caption + _unequal_windows(results))


def head_table(results: Sequence[Result], title: str = "Mode and severity") -> Table:
    """A row for each result, with the accuracy of the mode and of each mode's severity."""
    heads = dict.fromkeys(name for r in results for name in r.scores if "accuracy:" in name)
    names = {"mode_accuracy": "mode"} | {name: name.partition(":")[2] + " size" for name in heads}
    columns = {"method": distinguish(results)} | {
        name: [percent(r, score, spread=False) for r in results] for score, name in names.items()
    }
    caption = "Mean accuracy in % of the mode alone, and of the severity once the mode is given."
    return _filled(title, columns, f"{caption} {noise_protocol(results)}")


def comparison_table(comparisons: Sequence[Comparison], title: str = "Paired differences") -> Table:
    """A row for each pair of methods. A star marks an interval that excludes 0."""
    results = [result for each in comparisons for result in each[:2]]
    words = setting_words(results)
    columns = {
        "first": [each.first.method for each in comparisons],
        "second": [each.second.method for each in comparisons],
        "under": [
            ", ".join(dict.fromkeys(a + b)) for a, b in zip(words[::2], words[1::2], strict=True)
        ],
        "difference (95% interval)": [difference(each) for each in comparisons],
    }
    metrics = " or ".join(dict.fromkeys(METRICS[result.metric] for result in results))
    caption = f"First minus second, in points of {metrics}. {INTERVAL} {noise_protocol(results)}"
    return _filled(title, columns, caption)


def severity_table(results: Sequence[Result], title: str = "Expected severity") -> Table | None:
    """The error of the expected severity, if the data has severities."""
    rows: list[list[Cell]] = [
        [name, *(float(f"{value:.3g}") for value in result.summarise("severity_error"))]
        for name, result in zip(distinguish(results), results, strict=True)
        if "severity_error" in result.scores
    ]
    caption = (
        "The mean absolute error of the severities weighted by their probabilities, in the data's "
        f"own unit. {noise_protocol(results)}"
    )
    return Table(title, ["method", "error", "SD"], rows, caption) if rows else None


def audit_table(audits: Mapping[str, Sequence[Finding]]) -> Table:
    """What the audit found in each of the named data sets."""
    where = defaultdict(list)
    for name, findings in audits.items():
        for finding in findings:
            where[finding].append(name)
    rows = [("all" if len(at) == len(audits) else "; ".join(at), f) for f, at in where.items()]
    columns = {
        "data": [name if len(audits) > 1 else "" for name, _ in rows],
        "check": [finding.check for _, finding in rows],
        "flagged": ["YES" if finding.flag else "no" for _, finding in rows],
        "result": [finding.result for _, finding in rows],
    }
    caption = "Checks for ways to score well without diagnosing anything."
    return _filled(
        f"Audit of {', '.join(audits) if len(audits) < 2 else 'the data'}", columns, caption
    )


def difference(comparison: Comparison) -> str:
    """A paired difference and its interval, in points."""
    values = comparison.difference, comparison.low, comparison.high
    mean, low, high = 100 * np.clip(values, -1, 1)
    if isnan(mean):
        return "diverged"
    interval = "no spread" if isnan(low) else f"{low:.2f} to {high:.2f}"
    return f"{mean:.2f} ({interval}){'*' if comparison.higher else ''}"


def warnings(found: Benchmark) -> list[str]:
    """What must be read before any score: diverged runs, and what the audit flagged."""
    flagged = [finding.result for finding in found.audit if finding.flag]
    return divergence_warnings(found.results) + flagged


def divergence_warnings(results: Sequence[Result]) -> list[str]:
    """A sentence for each result in which a run diverged."""
    return [
        f"{name}: training diverged in {len(result.diverged)} of {len(result.per_split)} splits. "
        "The scores leave those out, so they flatter the method. Try a lower learning rate."
        for name, result in zip(distinguish(results), results, strict=True)
        if result.diverged
    ]


def _unequal_windows(results: Sequence[Result]) -> str:
    """A longer window is easier to classify and leaves fewer to test, which a reader must know."""
    lengths: dict[str, dict[str, int]] = defaultdict(dict)
    for result in results:
        lengths[result.protocol][result.method] = result.windows["length"]
    unequal = (each for each in lengths.values() if len(set(each.values())) > 1)
    listed = dict.fromkeys(f"{n:,} for {method}" for each in unequal for method, n in each.items())
    return f" Samples in a window: {'; '.join(listed)}." if listed else ""


def _filled(title: str, columns: Mapping[str, Sequence[str]], caption: str) -> Table:
    """A table of the columns that are not empty."""
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return Table(title, list(filled), list(zip(*filled.values(), strict=True)), caption)


def _splits(results: Sequence[Result]) -> int:
    return len(results[0].per_split)
