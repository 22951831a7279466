"""Acquisition settings that a file states beside its samples, in a header or as variables."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from jaxbearing.data import rates
from jaxbearing.data.rates import LOWEST_UNLABELLED_RATE, SECONDS, Rate

_HERTZ = {
    **dict.fromkeys(["hz", "s/s", "sa/s", "sps", "samples/s", "samples/sec", "1/s"], 1.0),
    **dict.fromkeys(["khz", "ks/s", "ksa/s", "ksps"], 1e3),
    **dict.fromkeys(["mhz", "ms/s", "msa/s"], 1e6),
}
_ALONE = r"(?:(?<![a-z]\ )|(?<=hz\ ))"  # Not the end of "flow rate" or "rated rpm".
_NAMES = {
    "rate": r"(?:sampl(?:e|ing)?|samp|data|scan|acquisition)[ _-]?(?:rate|freq(?:uency)?)"
    r"|samples[ _]per[ _]second|abtast(?:rate|frequenz)|f_?sample|s_?rate|sfreq",
    "bare_rate": rf"f_?s|{_ALONE}(?:sr|rate)",
    "interval": r"(?:sampl(?:e|ing)|time)[ _-]?(?:interval|period|step|increment)"
    r"|delta[ _]?[xt]|dt",
    "rpm": rf"{_ALONE}(?:(?:shaft|motor|rotation(?:al)?)[ _]?)?(?:rpm|speed|drehzahl)",
}
_NAME = "|".join(f"(?P<{kind}>{names})" for kind, names in _NAMES.items())
_UNIT = r"[^\W\d_][a-z/]{0,11}|1/min|1/s"
_NUMBER = (
    r"\d{1,3}(?:[ '\xa0\u202f]\d{3})+(?![\d.,])|\d{1,20}(?:[.,]\d{1,30}){0,2}(?:e[-+]?\d{1,2})?"
)
_STATEMENT = re.compile(
    rf"""
    (?<!\w) (?:{_NAME})
    (?: [ _]{{0,3}} (?:in[ ])? [(\[]? (?P<before>{_UNIT}) [)\]]? )?
    [\s:=,;"]{{1,80}}
    (?P<number>{_NUMBER}) (?![\d:-])
    (?= [ \t]{{0,3}} [(\[]? (?P<after>{_UNIT})? (?!\w) (?P<next>\s?[:=])? )
    """,
    re.VERBOSE,
)


class Settings(NamedTuple):
    """What a file says about its acquisition. Statements that disagree count as none."""

    rate: Rate | None = None
    rpm: float | None = None

    def over(self, other: "Settings") -> "Settings":
        """These settings, with `other` filling the blanks."""
        return Settings(self.rate or other.rate, self.rpm or other.rpm)


def stated_settings(lines: Iterable[str], decimal: str = ".") -> Settings:
    """Find the sample rate and the shaft speed in lines such as `Sample rate: 25.6 kHz`.

    >>> stated_settings(["# fs = 25,6 kHz, filter = 488 Hz", "Speed (rpm): 1,797"])
    Settings(rate=Rate(hz=25600.0, tolerance=0.0), rpm=1797.0)
    """
    found: list[Rate | None] = []
    speeds = set()
    for match in (m for line in lines for m in _STATEMENT.finditer(line[:1000].casefold())):
        number = _number(match["number"], decimal)
        unit = match["before"] or ("" if match["next"] else match["after"]) or ""
        if number is None or not 0 < float(number) < math.inf:
            continue
        if match["interval"]:
            found.append(_interval(number, unit))
        elif not match["rpm"]:
            found.append(_rate(number, unit, bare=bool(match["bare_rate"])))
        elif unit in ("rpm", "1/min", "r/min", "u/min") or match["rpm"].endswith("rpm"):
            speeds.add(float(number))
    known = sorted((rate for rate in found if rate), key=lambda rate: rate.tolerance)
    agreed = known and all(rate.agrees(known[0].hz) for rate in known)
    return Settings(known[0] if agreed else None, speeds.pop() if len(speeds) == 1 else None)


def _number(text: str, decimal: str) -> Decimal | None:
    """Three digits after the mark that the table does not use for decimals are thousands."""
    thousands = "," if decimal == "." else "."
    text = re.sub(r"[\s']", "", text)
    if re.fullmatch(rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{decimal}]\d+)?", text):
        text = text.replace(thousands, "")
    text = text.replace(",", ".")
    return Decimal(text) if text.count(".") < 2 else None


def _rate(number: Decimal, unit: str, bare: bool) -> Rate | None:
    if unit and unit not in _HERTZ:
        return None
    hz = float(number * Decimal(_HERTZ.get(unit, 1)))
    return None if hz < LOWEST_UNLABELLED_RATE and (bare or not unit) else Rate(hz)


def _interval(number: Decimal, unit: str) -> Rate | None:
    if unit and unit not in SECONDS:
        return None
    last_digit = 10.0 ** int(number.as_tuple().exponent)
    rounding = max(last_digit / 2 / float(number), 1e-7)
    rate = rates.from_interval(float(number) * SECONDS.get(unit, 1.0), rounding)
    return rate if rate and (unit or rate.hz >= LOWEST_UNLABELLED_RATE) else None
