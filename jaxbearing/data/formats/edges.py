"""The lines at a text table's edges. They tell how it is written, and where its values end."""

import random
import re
from collections.abc import Sequence

from jaxbearing.data.formats.cells import split
from jaxbearing.data.formats.dialect import Dialect
from jaxbearing.data.formats.layout import Shape, stuck_rows
from jaxbearing.errors import InputError

MARGIN = 2000  # Lines of notes that may stand above the values, and below them.
SAMPLE = 60  # Lines that decide the dialect and the shape.
TOP = 2**24  # Characters that are enough to find the first values in.
_SPREAD = sorted(random.Random(0).sample(range(2 * MARGIN), 3 * SAMPLE))  # with no rhythm
_NUMERIC, _DIGIT = re.compile(r'[\s",;|]{0,99}[-+]?[.,]?\d'), re.compile(r"\d")
_EMPTY = ' \t\r\n,;|"'
_CUT_OFF = "its last row is incomplete, so it is probably cut off. Copy or export it again."


def first_lines(text: str) -> list[str]:
    """Enough to reach from the notes well into the values, with no copy of all the text."""
    for size in (2**17, TOP):
        end = text.find("\n", size)
        lines = (text if end < 0 else text[:end]).split("\n", 2 * MARGIN)
        if end < 0 or len(lines) > 2 * MARGIN:
            break
    return lines[: 2 * MARGIN]


def sample_of(top: Sequence[str]) -> list[str]:
    """Lines that are almost surely values: the latter of those that begin with a number."""
    if len(top) == 2 * MARGIN:  # At least half are values, so a few of them will do.
        top = [top[position] for position in _SPREAD]
    numeric = list(filter(_NUMERIC.match, top))
    labelled = list(filter(_DIGIT.search, top))
    lines = numeric if 4 * len(numeric) > len(labelled) else labelled
    lines = lines[len(lines) // 3 :]
    return lines[:: len(lines) // SAMPLE + 1]


def end_of_values(text: str, dialect: Dialect, shape: Shape) -> tuple[int, list[str]]:
    """Where the last row of values ends, and the lines below it."""
    tail = text[-4096:]  # Stripping all the text would copy it.
    filled = tail.rstrip(_EMPTY)
    end = len(text) - len(tail) + len(filled) if filled else len(text.rstrip(_EMPTY))
    stop = text.find("\n", end)
    stop = len(text) if stop < 0 else stop
    footer: list[str] = []
    while len(footer) < MARGIN and stop > 0:
        begin = text.rfind("\n", 0, stop) + 1
        if shape.fits(split(text[begin:stop], dialect.separator)):
            return stop, footer
        footer.append(text[begin:stop])
        if stuck_rows(split(line, dialect.separator) for line in footer[-3:]):
            return stop + len(footer[-2]) + len(footer[-3]) + 2, footer[:-3]
        stop = begin - 1
    raise InputError(f"over {MARGIN:,} lines of text follow its values. Remove them.")


def cut_off(text: str, span: range, dialect: Dialect, shape: Shape) -> str | None:
    """Say so if the last row lacks a cell that the row above it has."""
    last = text.rfind("\n", 0, span.stop) + 1
    before = text.rfind("\n", 0, max(last - 1, 0)) + 1
    rows = text[before : span.stop].split("\n")
    *earlier, cells = (len(split(row, dialect.separator)) for row in rows)
    return _CUT_OFF if cells <= shape.columns[-1] and earlier != [cells] else None
