"""What one cell of a text table holds."""

import csv
import re
from enum import Enum, auto
from functools import lru_cache

CLOCK = r"(\d{1,2}):(\d\d):(\d\d(?:[.,]\d+)?)"
BARE_DATE = r"\d{1,4}[-./]\d\d?[-./]\d{1,4}"  # as spreadsheets write midnight
MISSING = re.compile(r"[-+]?(nan|inf(inity)?)|n/?a|null|none|#[a-z/0]+[!?]?|--?", re.IGNORECASE)
GROUPED = r"[-+]?[1-9]\d{0,2}(?:%s\d{3})+"
_NUMBER = re.compile(
    r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?"
    + "|"
    + GROUPED % "[,' \xa0\u202f]"
    + r"(\.\d+)?|"
    + GROUPED % "[. \xa0\u202f]"
    + r"(,\d+)?",
    re.IGNORECASE | re.ASCII,
)
_DATE = r"[\w./-]{6,12}|\d\d? [A-Za-z]+ \d{2,4}|[A-Za-z]+ \d\d?,? \d{2,4}"
_STAMP = re.compile(rf"(({_DATE})[ T])?{CLOCK}(Z|[-+]\d\d:?\d\d| [AP]M)?", re.ASCII)


class Kind(Enum):
    """A cell's kind. `MISSING` is a marker, such as NaN, in the place of a number."""

    BLANK = auto()
    MISSING = auto()
    NUMBER = auto()
    STAMP = auto()
    TEXT = auto()


@lru_cache(maxsize=1024)
def kind_of(cell: str) -> Kind:
    """Classify a cell that has no space around it.

    >>> [kind_of(cell).name for cell in ("-1,5e-3", "NaN", "2024-04-21 15:54:46.3", "g")]
    ['NUMBER', 'MISSING', 'STAMP', 'TEXT']
    """
    if not cell:
        return Kind.BLANK
    if _NUMBER.fullmatch(cell):
        return Kind.NUMBER
    if MISSING.fullmatch(cell):
        return Kind.MISSING
    return Kind.STAMP if _STAMP.fullmatch(cell) else Kind.TEXT


def split(line: str, separator: str) -> list[str]:
    """The cells of one line. The separator " " stands for any run of white space."""
    if separator == " ":
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|[^ \t\r]+', line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    line = line.replace("\r", "")
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
