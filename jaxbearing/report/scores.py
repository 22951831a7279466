"""A benchmark's scores as a table."""

from collections.abc import Sequence
from math import isnan

from jaxbearing.evaluation.result import Result
from jaxbearing.report.table import Table


def percent(result: Result, score: str) -> str:
    """A score's mean and standard deviation over the splits, in percent."""
    mean, std = result.summarise(score)
    return "" if isnan(mean) else f"{100 * mean:.2f} ± {100 * std:.2f}"


def score_table(results: Sequence[Result], title: str) -> Table:
    """A row for each result: the mode, each severity head, and both together."""
    heads = dict.fromkeys(name for r in results for name in r.scores if "accuracy:" in name)
    columns = {
        "method": [r.method for r in results],
        "protocol": [r.protocol for r in results],
        "SNR (dB)": ["" if r.snr_db is None else f"{r.snr_db:g}" for r in results],
        "rate": [f"{r.learning_rate:g}" if r.learning_rate else "" for r in results],
        "mode": [percent(r, "mode_accuracy") for r in results],
        **{f"{name.partition(':')[2]} size": [percent(r, name) for r in results] for name in heads},
        "overall": [percent(r, "accuracy") for r in results],
        "AUROC": [percent(r, "auroc") if r.metric == "auroc" else "" for r in results],
        "diverged": [str(len(r.diverged) or "") for r in results],
    }
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    caption = f"Class-balanced accuracy in %: mean ± SD over {len(results[0].per_split)} splits."
    return Table(title, list(filled), list(zip(*filled.values(), strict=True)), caption)
