"""Each claim of the paper beside what was measured, with a verdict that follows fixed rules."""

from collections.abc import Iterator

from experiments.ahdcnn import paper
from experiments.ahdcnn.accuracy import head_score
from experiments.ahdcnn.noise import READINGS
from experiments.ahdcnn.runs import FIXED, RATES, RULE, by_batch_size, by_rate, clean, noisy
from experiments.ahdcnn.sizes import mean_score, size_results
from experiments.ahdcnn.training import convergence, show_epoch
from experiments.common import Experiment
from experiments.verdicts import TOLERANCE, Claim, leads, reaches, report_claims, verdict
from jaxbearing.evaluation.comparison import compare
from jaxbearing.report.scores import difference

SPEED_UP = 2  # the paper's own ratio of epochs is 3
MODERATE_RATES = RATES[2:-1]


def judge_claims(experiment: Experiment) -> None:
    """The summary at the top of the page."""
    claims = [
        claim
        for group in (_accuracies, _leads, _training, _noise, _sizes)
        for claim in group(experiment)
    ]
    rules = (
        f"The rule must converge {SPEED_UP} times as fast, and the rate may move the accuracy by "
        f"{TOLERANCE:g} point. Set B unless stated. No noise added, but where a row names it: "
        "window noise is relative to the signal, and fixed noise to 0 dBW."
    )
    report_claims(experiment, claims, rules)


def _accuracies(experiment: Experiment) -> Iterator[Claim]:
    for loads in paper.LOADS:
        ours, published = 100 * clean(experiment, loads)[RULE].mean, paper.TABLE_5[loads, RULE][-1]
        yield f"Accuracy on set {loads}", f"{published}", f"{ours:.2f}", reaches(ours, published)


def _leads(experiment: Experiment) -> Iterator[Claim]:
    results = clean(experiment, "B")
    for name, published in paper.LEADS.items():
        comparison = compare(results[RULE], results[name])
        yield f"Leads {name}", f"{published}", difference(comparison), leads([comparison])
    lower = [
        clean(experiment, loads)[RULE].summarise(score)[0]
        < clean(experiment, loads)[FIXED].summarise(score)[0]
        for loads in paper.LOADS
        for score in (head_score(head, "loss") for head in paper.HEADS)
    ]
    ours = f"{sum(lower)} of {len(lower)}"
    yield "Heads with a lower test loss", "20 of 20", ours, verdict(all(lower))


def _training(experiment: Experiment) -> Iterator[Claim]:
    rule, fixed = (convergence(clean(experiment, "B")[name]) for name in (RULE, FIXED))
    yield (
        "Epochs with and without rule",
        " and ".join(map(str, paper.EPOCHS_TO_CONVERGE.values())),
        f"{show_epoch(rule)} and {show_epoch(fixed)}",
        verdict(rule <= fixed / SPEED_UP < float("inf")),
    )

    for rates in MODERATE_RATES, RATES:
        swept = [r for r in by_rate(experiment) if r.method == RULE and r.learning_rate in rates]
        low, high = (100 * extreme(r.mean for r in swept) for extreme in (min, max))
        holds = high - low <= TOLERANCE and not any(r.diverged for r in swept)
        claim = f"Rates {rates[0]} to {rates[-1]} alike"
        yield claim, None, f"{low:.2f} to {high:.2f}", verdict(holds)

    sizes = by_batch_size(experiment)
    chosen, best = sizes[paper.BATCH_SIZE], max(sizes, key=lambda size: sizes[size].mean)
    outcome = leads([compare(chosen, other) for other in sizes.values() if other is not chosen])
    yield "Best batch size", f"{paper.BATCH_SIZE}", f"{best}", outcome


def _noise(experiment: Experiment) -> Iterator[Claim]:
    for reference in READINGS:
        at = {(result.method, result.snr_db): result for result in noisy(experiment, reference)}
        for snr in -8, 0:
            ours, published = 100 * at[RULE, snr].mean, paper.TABLE_9[RULE][paper.SNRS.index(snr)]
            yield (
                f"At {snr} dB, {reference} noise",
                f"{published}",
                f"{ours:.2f}",
                reaches(ours, published),
            )
        rivals = [compare(at[RULE, snr], at[name, snr]) for name, snr in at if name != RULE]
        behind = {each.first.snr_db for each in rivals if not each.difference > 0}
        levels = len(paper.SNRS)
        best = f"{levels - len(behind)} of {levels}"
        yield f"Levels won, {reference} noise", f"{levels} of {levels}", best, leads(rivals)


def _sizes(experiment: Experiment) -> Iterator[Claim]:
    for name, results in zip(("seen sizes", "0.028 in"), size_results(experiment), strict=True):
        error = mean_score(results, "severity_error")
        yield f"Size error (in), {name}", None, f"{error:.5f}", None
