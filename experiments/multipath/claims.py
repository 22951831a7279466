"""Each claim of the paper beside what was measured, with a verdict that follows fixed rules."""

from collections.abc import Iterator

from experiments.common import Experiment
from experiments.multipath.ablation import BOTH, WHOLE, ablations
from experiments.multipath.hidden import silhouette
from experiments.multipath.runs import RAW, WAVELET, best_epoch, mixed_speeds, repeats
from experiments.multipath.scores import PAPER, figures
from experiments.verdicts import Claim, leads, reaches, report_claims, verdict
from jaxbearing.evaluation.comparison import compare
from jaxbearing.report.scores import difference


def judge_claims(experiment: Experiment) -> None:
    """The summary at the top of the page."""
    rules = (
        "Other claims hold if the figures are on the side that the paper says. Pairs are with and "
        "without the wavelet. CWRU at 0 hp unless stated, and parts on small training sets."
    )
    report_claims(experiment, [*_wavelet(experiment), *_parts(experiment)], rules)


def _wavelet(experiment: Experiment) -> Iterator[Claim]:
    wavelet, raw = repeats(experiment)
    paper, ours = PAPER[WAVELET], figures(wavelet)
    for claim, result in zip(
        ("Accuracy", "Accuracy at mixed speeds (HIT-SM)"),
        (wavelet, *mixed_speeds(experiment)),
        strict=False,
    ):
        held = reaches(100 * result.mean, float(paper["accuracy"]))
        yield claim, paper["accuracy"], f"{100 * result.mean:.2f}", held
    held = verdict(float(ours["worst"]) >= float(paper["worst"]))
    yield "Worst of the repeats", paper["worst"], ours["worst"], held
    lead, published = (
        compare(wavelet, raw),
        float(paper["accuracy"]) - float(PAPER[RAW]["accuracy"]),
    )
    yield "The wavelet leads", f"{published:.2f}", difference(lead), leads([lead])

    for claim, name, lower in (
        ("It lowers the loss", "loss", wavelet.summarise("loss")[0] < raw.summarise("loss")[0]),
        ("It takes fewer epochs", "epochs", best_epoch(wavelet) < best_epoch(raw)),
    ):
        theirs, pair = f"{paper[name]}, {PAPER[RAW][name]}", f"{ours[name]}, {figures(raw)[name]}"
        yield claim, theirs, pair, verdict(lower)
    spreads = f"{100 * wavelet.std:.2f}, {100 * raw.std:.2f}"
    yield "It varies less (SD)", None, spreads, verdict(wavelet.std < raw.std)
    tight, loose = (silhouette(experiment, name) for name in (WAVELET, RAW))
    pair = f"{tight:.2f}, {loose:.2f}"
    yield "It clusters better (silhouette)", None, pair, verdict(tight > loose)


def _parts(experiment: Experiment) -> Iterator[Claim]:
    results = ablations(experiment)
    asked = [
        (part, "accuracy") for part in ("denoising", "overlap", "attention", "extra paths", BOTH)
    ]
    for part, score in *asked, (BOTH, "steadiness"):
        lead = compare(results[WHOLE], results[part], score)
        yield f"{score.capitalize()} added by {part}", None, difference(lead), leads([lead])
