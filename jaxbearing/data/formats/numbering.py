"""Whether whole numbers in a table's first row are samples, or names as pandas gives them."""

import re
from collections.abc import Sequence
from enum import Enum, auto

Cells = Sequence[str]

_WHOLE = re.compile(r"[-+]?\d+")
_TRAILING_ZERO = re.compile(r"[.,]\d*0(e.*)?$", re.IGNORECASE)
_ALL_DIGITS = re.compile(r"[1-9](?:[.,]?\d){16}")


class FirstRow(Enum):
    """What a row is taken for."""

    SAMPLES = auto()
    NAMES = auto()
    EITHER = auto()


def could_be_names(row: Cells) -> bool:
    """Whether the cells are distinct whole numbers, but for a blank above an index."""
    names = row if row[0] else row[1:]
    return all(name.isdecimal() for name in names) and 0 < len(names) == len(set(names))


def judge(first: Cells, rest: Sequence[Cells]) -> FirstRow:
    """Tell what a row that `could_be_names` is, by how the rows below it are written.

    >>> judge(["0"], [["0.250"], ["-1.125"]]).name, judge(["0"], [["0.25"], ["-1"]]).name
    ('NAMES', 'SAMPLES')
    """
    if not first[0]:
        return FirstRow.NAMES
    columns = list(zip(*rest, strict=True))
    counts_on = len(first) > 1 and _counts_on(first[0], columns[0] if columns else ())
    fractions = [c for c in columns[counts_on:] if not any(map(_WHOLE.fullmatch, c))]
    if any(map(_keeps_decimals, fractions)):
        return FirstRow.NAMES
    numbers = [int(cell[:20]) for cell in first]
    is_numbered = numbers[0] <= 1 and numbers == [*range(numbers[0], numbers[0] + len(numbers))]
    if counts_on or not is_numbered:
        return FirstRow.SAMPLES
    if len(first) == 1:
        return FirstRow.EITHER if fractions else FirstRow.SAMPLES
    has_fraction = any(re.search("[.,]", cell) for column in columns for cell in column)
    return FirstRow.NAMES if has_fraction else FirstRow.EITHER


def _keeps_decimals(column: Cells) -> bool:
    """Whoever writes a trailing zero, or the very digits that Python does, writes 1 as 1.0."""
    if any(map(_TRAILING_ZERO.search, column)):
        return True
    longest = [cell.replace(",", ".") for cell in column if _ALL_DIGITS.search(cell)]
    try:
        return bool(longest) and all(repr(float(cell)) == cell for cell in longest)
    except ValueError:
        return False


def _counts_on(first: str, column: Cells) -> bool:
    """Whether a column is a time or a counter that begins with `first`."""
    try:
        a, b, c, d = (float(cell.replace(",", ".")) for cell in (first, *column[:3]))
    except ValueError:
        return False
    return b < c < d and abs((b - a) - (d - b) / 2) < (d - b) / 4
