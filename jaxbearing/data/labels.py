"""One spelling for each label, however it was typed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from jaxbearing.data.recording import HEALTHY

_HEALTHY_SPELLINGS = {
    *("healthy", "health", "normal", "baseline", "normalbaseline", "good", "ok", "intact"),
    *("undamaged", "nofault", "faultfree", "faultless", "nodefect"),
}
_LETTER = r"[^\W\d_]"
_JOINT = re.compile(rf"(?<=[^\W_])[ _-]+(?={_LETTER})|(?<={_LETTER})[ _-](?=\d)")


def as_label(text: object) -> str:
    """Without the differences of case, spacing, Unicode form and a final full stop.

    >>> as_label(" Inner  Race.")
    'inner race'
    """
    return " ".join(unicodedata.normalize("NFKC", str(text)).lower().split()).rstrip(".")


def as_mode(text: object) -> str:
    """A label, with the usual ways to say healthy made one.

    >>> as_mode("No_Fault")
    'healthy'
    """
    mode = as_label(text)
    return HEALTHY if essence(mode) in _HEALTHY_SPELLINGS else mode


def essence(text: str) -> str:
    """A label without what joins its words. A sign, and the break between two numbers, stay.

    >>> [essence(text) for text in ("Inner-Race", "inner_race", "IR 1-11", "load -5")]
    ['innerrace', 'innerrace', 'ir1_11', 'load -5']
    """
    return re.sub(r"(?<=\d)[ -](?=\d)", "_", _JOINT.sub("", as_label(text)))


def spelled_alike(values: Sequence[Any]) -> list[Any]:
    """Give labels of one essence their commonest spelling. Numbers and blanks pass through.

    >>> spelled_alike(["inner race", "inner_race", None, "inner_race"])
    ['inner_race', 'inner_race', None, 'inner_race']
    """
    counts = Counter(sorted(value for value in values if isinstance(value, str)))
    commonest = {essence(label): label for label, _ in reversed(counts.most_common())}
    spelling = {label: commonest[essence(label)] for label in counts}
    return [spelling.get(value, value) for value in values]
