"""Tell a table's signals from its time, counter and setting columns."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jaxbearing.data import rates
from jaxbearing.data.channels import Channel
from jaxbearing.data.limits import SHORTEST_SIGNAL
from jaxbearing.data.rates import LOWEST_UNLABELLED_RATE, SECONDS, Rate
from jaxbearing.data.settings import Settings, stated_settings
from jaxbearing.errors import InputError

_TIME = re.compile(r"time|zeit|temps|tiempo|elapsed|seconds|x_value|^(t|ts|secs?|date|datum)(\b|_)")
_COUNTER = re.compile(r"^(#|n|i|k|no|nr|id|idx|index|row|count(er)?|samples?)(\b|_|$)")
_FREQUENCY = re.compile(r"freq|(\b|_)k?hz\b|^(f|orders?|cpm)$")
SPECTRUM = "it holds a spectrum, not a time signal. Export the raw waveform."


def as_column(name: str, values: np.ndarray) -> Channel:
    """An array as a column, with dates and durations turned into seconds."""
    if values.dtype.kind in "mM":
        return Channel(name, (values - values[0]) / np.timedelta64(1, "s"), unit="s")
    return Channel(name, values)


def signals(columns: Sequence[Channel], settings: Settings) -> list[Channel]:
    """Keep the signals among columns of one length, with what the other columns say of them."""
    axes = [column for column in columns if _is_axis(column)]
    stated = {column: _stated_in(column) for column in columns if column not in axes}
    for setting in stated.values():
        settings = settings.over(setting)
    if any(map(_is_frequency, axes)) and not any(map(_is_time, axes)):
        return [replace(column, defect=SPECTRUM) for column in stated]
    try:
        measured, defect = _rate_of(axes, columns[0]), None
    except InputError as error:
        measured, defect, settings = None, str(error), settings._replace(rate=None)
    rate = _reconcile(settings.rate, measured)
    return [
        replace(column, rate=rate, rpm=settings.rpm, defect=column.defect or defect)
        for column, setting in stated.items()
        if setting == Settings()
    ]


def _label(column: Channel) -> str:
    """The column's own name, without the structs or the sheet that it lies in."""
    return column.name.rpartition("/")[2].casefold()


def _is_frequency(axis: Channel) -> bool:
    return bool(_FREQUENCY.search(_label(axis)) or _FREQUENCY.search((axis.unit or "").casefold()))


def _is_time(column: Channel) -> bool:
    return bool(_TIME.search(_label(column))) or (column.unit or "").casefold() in SECONDS


def _is_axis(column: Channel) -> bool:
    """Vibration falls as often as it rises. An axis only rises, but for a rare wrap or reset."""
    values = column.samples
    named = _is_time(column) or _COUNTER.search(_label(column))
    if len(values) < SHORTEST_SIGNAL and not (named or _is_frequency(column)):
        return False
    head = values[:100_000]
    rises, falls = np.count_nonzero(head[1:] > head[:-1]), np.count_nonzero(head[1:] < head[:-1])
    if named:
        return bool(rises > 4 * falls or (_is_time(column) and not falls))
    return bool(rises > 50 * falls + 2)


def _stated_in(column: Channel) -> Settings:
    """A column such as `fs` or `rpm` that repeats one value states a setting."""
    values = column.samples
    found = stated_settings([f"{_label(column)} {column.unit or ''}: {values[0]}"])
    repeats = found != Settings() and ((values == values[0]) | np.isnan(values)).all()
    return found if repeats else Settings()


def _rate_of(axes: Sequence[Channel], first: Channel) -> Rate | None:
    """The rate that the axes imply. Raises if the one that orders the rows is uneven."""
    found = None
    for axis in sorted(axes, key=lambda axis: not _is_time(axis)):
        if found and not _is_time(axis):
            break
        try:
            rate = _rate_along(axis)
        except InputError:
            if not found and (_is_time(axis) or axis is first):
                raise
            continue
        if found and rate and not _same(found, rate):
            raise InputError(
                f"its time columns imply both {found.hz:g} Hz and {rate.hz:g} Hz. "
                "Save the channels of each rate in a file of their own."
            )
        found = found or rate
    return found


def _rate_along(axis: Channel) -> Rate | None:
    values = axis.samples
    counts = not _is_time(axis) and (values[:1000] == np.round(values[:1000])).all()
    if counts and (values[1:] < values[:-1]).any():
        return None
    seconds = _unit_in_seconds(axis)
    rate = rates.from_times(values, seconds or 1.0)
    return rate if rate and (seconds or rate.hz >= LOWEST_UNLABELLED_RATE) else None


def _same(one: Rate, other: Rate) -> bool:
    return one.agrees(other.hz) or other.agrees(one.hz)


def _unit_in_seconds(axis: Channel) -> float | None:
    words = [(axis.unit or "").casefold(), re.split(r"[\W_]+", _label(axis))[-1]]
    return next((SECONDS[word] for word in words if word in SECONDS), None)


def _reconcile(stated: Rate | None, measured: Rate | None) -> Rate | None:
    if stated is None or measured is None:
        return stated or measured
    if not _same(stated, measured):
        raise InputError(
            f"it states a sample rate of {stated.hz:g} Hz, but its times imply "
            f"{measured.hz:g} Hz. Correct or remove the one that is wrong."
        )
    return min(stated, measured, key=lambda rate: rate.tolerance)
