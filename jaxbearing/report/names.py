"""What results are called, and the noise they were scored under."""

from collections import Counter
from collections.abc import Iterable, Sequence

from jaxbearing.evaluation.result import Result

METRICS = {"accuracy": "accuracy", "auroc": "AUROC"}
_REFERENCES = {"window": "each window's own power", "fixed": "a fixed power of 1"}


def distinguish(results: Sequence[Result], ignoring: str = "") -> list[str]:
    """Each result's method, with whichever of its other settings differ among `results`."""
    words = setting_words(results, ignoring)
    return [", ".join([result.method, *own]) for result, own in zip(results, words, strict=True)]


def setting_words(results: Sequence[Result], ignoring: str = "") -> list[list[str]]:
    """For each result, those of its protocol, noise and rate that not all `results` share."""
    words = [_words(result) for result in results]
    distinct = Counter(name for name, word in {p for own in words for p in own.items()} if word)
    return [
        [word for name, word in own.items() if word and name != ignoring and distinct[name] > 1]
        for own in words
    ]


def noise_protocol(results: Iterable[Result]) -> str:
    """A sentence for the caption of any table or figure of these results."""
    noisy = [result for result in results if result.noise]
    if not noisy:
        return "No noise added."
    references = " or to ".join(dict.fromkeys(_REFERENCES[str(each.noise)] for each in noisy))
    own = ", ".join(dict.fromkeys(each.method for each in noisy if each.settings["own_noise"]))
    exception = f", except that one model of {own} serves all levels" if own else ""
    return (
        f"White Gaussian noise relative to {references}, then scaled to unit variance; "
        f"trained and tested at each level{exception}."
    )


def _words(result: Result) -> dict[str, str]:
    return {
        "protocol": result.protocol,
        "snr_db": "no noise" if result.snr_db is None else f"{result.snr_db:g} dB",
        "noise": f"{result.noise} noise" if result.noise else "",
        "learning_rate": f"rate {result.learning_rate:g}" if result.learning_rate else "",
    }
