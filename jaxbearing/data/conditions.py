"""Operating points: derive them from shaft speeds, and find those that a user names."""

import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import replace

from jaxbearing.data.blame import listing
from jaxbearing.data.labels import as_label, essence
from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError

Condition = float | str
_SAME_SPEED = 0.005


def as_condition(value: Condition) -> Condition:
    """A number where it reads as one, else a label whose case and spacing do not matter.

    >>> as_condition("1,5"), as_condition(" Full  Load ")
    (1.5, 'full load')
    """
    text = as_label(value)
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def with_conditions(recordings: Sequence[Recording]) -> list[Recording]:
    """Let the shaft speed stand for each missing condition. Speeds within 0.5% are one."""
    groups: list[list[float]] = []
    for rpm in sorted({r.rpm for r in recordings if r.condition is None and r.rpm}):
        if not groups or rpm > groups[-1][0] * (1 + _SAME_SPEED):
            groups.append([])
        groups[-1].append(rpm)
    typical = {rpm: float(statistics.median_low(group)) for group in groups for rpm in group}
    return [
        replace(r, condition=typical[r.rpm]) if r.condition is None and r.rpm else r
        for r in recordings
    ]


def matching(
    asked: Sequence[Condition], present: Collection[Condition], name: str
) -> set[Condition]:
    """The conditions `present` in the data set `name` that were asked for. None asked means all."""
    return {_nearest(as_condition(one), present, name) for one in asked} or set(present)


def _nearest(asked: Condition, present: Collection[Condition], name: str) -> Condition:
    numbers = sorted(c for c in present if not isinstance(c, str))
    labels = sorted(c for c in present if isinstance(c, str))
    wanted = essence(asked) if isinstance(asked, str) else asked
    found: list[Condition] = [one for one in labels if wanted in (essence(one), as_condition(one))]
    if isinstance(asked, float):
        close = [number for number in numbers if math.isclose(number, asked, rel_tol=_SAME_SPEED)]
        found += sorted(close, key=lambda number: abs(number - asked))
    if found:
        return found[0]
    choices = listing([f"{number:g}" for number in numbers] + [repr(label) for label in labels])
    remedy = f"Choose from: {choices}." if present else "Give its manifest a condition column."
    shown = f"{asked:g}" if isinstance(asked, float) else repr(asked)
    raise InputError(f"{name} has no condition {shown}. {remedy}")
