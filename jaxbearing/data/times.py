"""The `time` column of a manifest, as people and loggers write it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from jaxbearing.errors import InputError

Time = datetime | float

_STAMP = re.compile(
    r"(\d{1,4})[-./_](\d{1,2})[-./_](\d{1,4})"
    r"(?:[\s,._T-]+(\d{1,2})[-:._](\d\d)(?:[-:._](\d\d))?\s*([AP]M)?)?",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_REMEDY = "Write every time like 2024-03-31 14:05, or every time as a number."


def parse_times(texts: Sequence[str]) -> Sequence[Time]:
    """Dates, or plain numbers such as running hours. Dates with a zone are moved to UTC.

    Whether the day or the month comes first is settled by the whole column.

    >>> [str(time) for time in parse_times(["01/02/2024", "13/02/2024 2:30 pm"])]
    ['2024-02-01 00:00:00', '2024-02-13 14:30:00']
    """
    with suppress(ValueError):
        numbers = [float(re.sub(r",(?=\d{3}\b)", "", text).replace(",", ".")) for text in texts]
        if all(map(math.isfinite, numbers)):
            return numbers
    readings = [[_date(text, day_first) for text in texts] for day_first in (True, False)]
    complete = {tuple(filter(None, dates)) for dates in readings if all(dates)}
    if len(complete) > 1:
        odd = next(text for text, one, other in zip(texts, *readings, strict=True) if one != other)
        raise InputError(f"the time {odd!r} could have the day or the month first. {_REMEDY}")
    if not complete:
        odd = texts[max(dates.index(None) for dates in readings)]
        raise InputError(f"the time {odd!r} is no date like the others. {_REMEDY}")
    return complete.pop()


def on_date(date: str, time: str | None) -> str:
    """One text for a date column and a time column. A time that is no time of day stands alone.

    >>> on_date("2024-03-31 00:00:00", "2:05 PM"), on_date("31.03.2024", None)
    ('2024-03-31 2:05 PM', '31.03.2024')
    """
    if time and re.fullmatch(r"(?i)\d\d?:\d\d[\d:.,]*\s*([AP]M|Z|[-+][\d:]+)?", time):
        return f"{re.split(r'[ T]+(?=[0-9]+:)', date)[0]} {time}"
    return time or date


def _date(text: str, day_first: bool) -> datetime | None:
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(text)
        return date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
    for number, name in enumerate(_MONTHS, 1):
        text = re.sub(rf"(?i)^(\d\d?)[ -]{name}[a-z]*[ -]", rf"\1.{number}.", text)
    if not (found := _STAMP.fullmatch(text)):
        return None
    *parts, half = found.groups()
    year, month, day, hour, minute, second = (int(part or 0) for part in parts)
    if len(parts[0]) < 4:
        if len(parts[2]) < 4:
            return None
        year, day = day, year
        if not day_first and "." not in text[:3]:  # Nobody puts the month first with dots.
            month, day = day, month
    if half:
        hour = hour % 12 + 12 * (half.upper() == "PM")
    with suppress(ValueError):
        return datetime(year, month, day, hour, minute, second)
    return None
