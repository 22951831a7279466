"""The report of a benchmark: a summary, tables, figures and a methods section."""

from collections.abc import Iterable, Sequence

from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.evaluation.result import Result
from jaxbearing.report import curves, scores
from jaxbearing.report.builder import Report, file_names
from jaxbearing.report.classes import plot_confusion
from jaxbearing.report.names import distinguish, noise_protocol
from jaxbearing.report.page import Note
from jaxbearing.report.prose import methods_section, summary
from jaxbearing.report.style import literal, new_figure
from jaxbearing.report.text import slug

_TABLES = "scores", "heads", "severities", "comparisons", "audit"
_SWEEPS = {
    "noise": ("snr_db", curves.plot_noise_sweep),
    "rates": ("learning_rate", curves.plot_rate_sweep),
}
_MOST_HEADS = 6


def report_names(trials: Iterable[tuple[str, str]]) -> list[str]:
    """Every file that the report may have, for these pairs of method and protocol."""
    stems = [_stem(index, *trial) for index, trial in enumerate(dict.fromkeys(trials))]
    each = [f"{kind}-{stem}" for stem in stems for kind in ("confusion", "curves")]
    return file_names(_TABLES, ["scores", *_SWEEPS, *each])


def benchmark_report(found: Benchmark) -> Report:
    """The page, with its tables and figures."""
    results, name = found.results, found.data["name"]
    methods = ", ".join(dict.fromkeys(result.method for result in results))
    report = Report(f"Benchmark on {name}", methods)
    report.section("Summary", *(Note(text, warning=True) for text in scores.warnings(found)))
    report.add(*summary(results), *map(Note, found.notes))

    report.section("Scores")
    for stem, table in scores.score_tables(found).items():
        report.table(stem, table)
    if severities := scores.severity_table(results, f"Expected severity on {name}"):
        report.table("severities", severities)
    _add_score_figures(report, results, f"{name}. {noise_protocol(results)}")

    for index, (label, result) in enumerate(_one_for_each_trial(results)):
        footing = f"{label}, on {name}. {noise_protocol([result])}"
        stem = _stem(index, result.method, result.protocol)
        _add_confusion(report, result, stem, footing)
        _add_curves(report, result, stem, footing)

    report.section("Data audit")
    report.table("audit", scores.audit_table({name: found.audit}))
    report.section("Methods", *methods_section(found))
    return report


def _add_score_figures(report: Report, results: Sequence[Result], footing: str) -> None:
    figure, (ax,) = new_figure(size=(9, min(1 + 0.35 * len(results), 40)))
    curves.plot_scores(ax, results)
    report.figure("scores", figure, f"A dot for each split, and a bar at their mean, on {footing}")
    for stem, (setting, plot) in _SWEEPS.items():
        if len({getattr(result, setting) for result in results} - {None}) > 1:
            figure, (ax,) = new_figure(size=(9, 4))
            plot(ax, results, legend=False)
            figure.legend(loc="outside right upper", frameon=False)
            report.figure(stem, figure, f"Mean and SD over the splits, on {footing}")


def _one_for_each_trial(results: Sequence[Result]) -> list[tuple[str, Result]]:
    """The name and result of each method under each protocol, at a sweep's first point."""
    first: dict[tuple[str, str], tuple[str, Result]] = {}
    for label, result in zip(distinguish(results), results, strict=True):
        first.setdefault((result.method, result.protocol), (label, result))
    return list(first.values())


def _add_confusion(report: Report, result: Result, stem: str, footing: str) -> None:
    if not result.confusion.any():
        return
    side = min(max(0.36 * len(result.classes), 2.4), 7)
    figure, (ax,) = new_figure(size=(side + 2.6, side + 1.7))
    plot_confusion(ax, result.confusion, result.classes)
    report.section("Confusion matrices")
    caption = f"{footing} In % of each true class, over {result.confusion.sum():,} test windows."
    report.figure(f"confusion-{stem}", figure, caption)


def _add_curves(report: Report, result: Result, stem: str, footing: str) -> None:
    heads = dict(list(result.curves.items())[:_MOST_HEADS])
    if not heads:
        return
    kinds = [kind for kind in curves.CURVES if all(kind in each for each in heads.values())]
    rows = -(-len(kinds) // 3)
    figure, axes = new_figure(rows, 3, size=(9, 0.4 + 2.4 * rows))
    for ax, kind in zip(axes, kinds, strict=False):
        curves.plot_curves(ax, {head: each[kind] for head, each in heads.items()}, kind, False)
    for ax in axes[len(kinds) :]:
        ax.remove()
    if len(heads) > 1:
        names = [literal(f"{head} head") for head in heads]
        figure.legend(axes[0].lines, names, loc="outside upper center", ncols=6, frameon=False)
    report.section("Training curves")
    some = f" The first {_MOST_HEADS} heads only." if len(heads) < len(result.curves) else ""
    report.figure(f"curves-{stem}", figure, f"{footing} {curves.SPREAD}{some}")


def _stem(index: int, method: str, protocol: str) -> str:
    return f"{index + 1}-{slug(method)}-{slug(protocol)}"
