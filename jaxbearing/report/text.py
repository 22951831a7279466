"""Users' text, made fit to show and to name a file with."""

import re

# Control characters, marks that reverse the direction of writing, and undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""`text` on one line, with whatever a terminal or a page would act on spelled out.

    >>> print(printable("pump\n2 \x1b[31m"))
    pump 2 \x1b[31m
    """
    line = " ".join(text.replace("\t", " ").splitlines()).strip()
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line)


def slug(text: str) -> str:
    """`text` as part of a file name. Texts may share a slug, so number them where that matters.

    >>> slug("../Pump 2: côté moteur")
    'pump-2-côté-moteur'
    """
    return "-".join(re.findall(r"\w+", text.casefold()))[:50] or "unnamed"
