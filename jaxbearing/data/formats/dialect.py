"""Work out a table's separator and decimal mark from a sample of its lines."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from jaxbearing.data.formats.cells import GROUPED, Kind, kind_of, split
from jaxbearing.data.limits import SHORTEST_SIGNAL
from jaxbearing.errors import InputError

_SEPARATORS = "\t", ";", "|", ",", " "
_ONLY_A_FRACTION = re.compile(r"(^|,)(-0|0\d+|\d+[eE]-\d+)(,|$)")


class Dialect(NamedTuple):
    """How a table is written. The separator " " stands for any run of white space."""

    separator: str
    decimal: str
    thousands: str


def dialect_of(sample: Sequence[str], top: Sequence[str]) -> Dialect:
    """Choose the dialect under which most of `sample` reads as numbers.

    Args:
        top: The file's first lines, whose header can tell a decimal comma from a separator.

    >>> dialect_of(["0,5 -1,25", "0,75 2"], [])
    Dialect(separator=' ', decimal=',', thousands='')
    """
    present = [s for s in _SEPARATORS if 2 * sum(s in line for line in sample) > len(sample)]
    if present and not _unread(sample, present[0]):
        separator = present[0]
    else:
        separator = min([*present, ";"], key=lambda separator: _unread(sample, separator))
    if separator == "," and _commas_are_decimal(sample, top):
        separator = ";"
    rows = [[c if kind_of(c) is Kind.NUMBER else "" for c in split(s, separator)] for s in sample]
    numbers = [cell for row in rows for cell in row if cell]
    decimal = _decimal_mark(numbers, separator)
    for column in zip_longest(*rows, fillvalue="") if separator != "," else ():
        _check_not_grouped(column, decimal)
    marks = set(re.findall(r"[^\w+-]", "".join(numbers))) - {decimal}
    return Dialect(separator, decimal, min(marks, default=""))


def widened(dialect: Dialect, lines: Sequence[str]) -> Dialect:
    """The dialect of one column, with the separator of another that is in only some `lines`."""
    for separator in _SEPARATORS:
        parted = [line for line in lines if separator in line]
        rows = (split(line, separator) for line in parted if kind_of(line.strip()) is Kind.TEXT)
        if sum({*map(kind_of, row)} == {Kind.NUMBER} for row in rows) >= SHORTEST_SIGNAL:
            return dialect._replace(separator=separator)
    return dialect


def _unread(lines: Sequence[str], separator: str) -> int:
    """How many characters end up in cells that hold no value."""
    cells = (cell for line in lines for cell in split(line, separator))
    return sum(len("".join(cell.split())) for cell in cells if kind_of(cell) is Kind.TEXT)


def _commas_are_decimal(sample: Sequence[str], top: Sequence[str]) -> bool:
    """`12,5` is one number or two. Decide where the file shows which, and refuse otherwise."""
    lines = [line.strip() for line in sample if re.fullmatch(r"[-+\d,eE]+", line.strip())]
    if 2 * len(lines) <= len(sample):
        return False
    fractions = any(_ONLY_A_FRACTION.search(line) for line in lines)
    if not all(re.fullmatch(r"[-+]?\d*(,\d+)?([eE][-+]?\d+)?", line) for line in lines):
        if fractions and all(line.count(",") % 2 for line in lines):
            raise _ambiguous(lines[0])
        return False
    if fractions or any("," not in line for line in lines):
        return True
    wholes = [line.partition(",")[0] for line in lines]
    if all(w.isdecimal() for w in wholes) and sorted(set(wholes), key=int) == wholes:
        return False
    titles = [line for line in top if re.search(r"[^\W\d_eE]", line)]
    if not titles:
        raise _ambiguous(lines[0])
    return len(split(titles[-1], ",")) != 2


def _ambiguous(line: str) -> InputError:
    return InputError(
        f"in lines such as {line[:40]!r}, a comma could be a decimal mark or a separator. "
        "Save it with decimal points, or with tabs between the columns and a header."
    )


def _decimal_mark(numbers: Sequence[str], separator: str) -> str:
    """A mark is the decimal one if some number cannot be read with it as a thousands mark."""
    if not any("," in number for number in numbers):
        return "."
    last = {number: re.findall("[.,]", number)[-1:] for number in numbers}
    doubtful = [number for number in numbers if re.fullmatch(GROUPED % "[.,]", number)]
    certain = {mark for number in last.keys() - doubtful for mark in last[number]}
    if len(certain) > 1:
        raise InputError("it mixes decimal points and decimal commas. Save it with one of them.")
    if certain:
        return certain.pop()
    return "." if separator == "," or not any("," in number for number in doubtful) else ","


def _check_not_grouped(column: Sequence[str], decimal: str) -> None:
    """Beside 377, the mark in 2.362 may part thousands, unless a number shows that it does not."""
    marked = [number for number in column if decimal in number]
    is_doubtful = marked and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", n) for n in marked)
    if is_doubtful and any(re.fullmatch(r"[-+]?\d{3}", number) for number in column):
        raise InputError(
            f"the mark in {marked[0]!r} could stand for decimals or for thousands. "
            "Save it without thousands marks."
        )
