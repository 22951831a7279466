"""One spelling for each label, however it was typed."""

import unicodedata

from jaxbearing.data.recording import HEALTHY

_HEALTHY_SPELLINGS = {
    *("healthy", "health", "normal", "baseline", "normal baseline", "good", "ok", "intact"),
    *("undamaged", "no fault", "nofault", "fault free", "faultless", "no defect"),
}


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
    return HEALTHY if mode.replace("_", " ").replace("-", " ") in _HEALTHY_SPELLINGS else mode
