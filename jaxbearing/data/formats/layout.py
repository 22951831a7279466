"""Find the values, the names and the units in rows that also hold titles and notes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from jaxbearing.data.formats.cells import BARE_DATE, Kind, kind_of
from jaxbearing.data.rates import SECONDS
from jaxbearing.data.settings import Settings, stated_settings

Row = Sequence[str]

_VALUES = Kind.NUMBER, Kind.MISSING, Kind.STAMP
_UNIT = re.compile(
    rf"[(\[].*[)\]]|{'|'.join(SECONDS)}|m?g|m?v(olts?)?|m?a|n|k?pa|k?hz|rpm|.?c|counts?|-|"
    r"(in|[m\u03bcu]?m)(/s(ec)?(\^?2|\u00b2)?)?|ips|"
)
_MANGLED = re.compile(
    r"(about|approx\w*|around|ca|circa)\W{1,4}\d+([.,]\d+)?\W?\w{0,2}|over(load|range|flow)"
    r"|[-+~<>]?\d+"
    r"|[^\w#%]{0,4}\d*[.,\uff0e]\d+(e[-+]?\d+)?\W{0,4}(m?[gv]|m?m/s\S{0,2})?",
    re.IGNORECASE,
)
_NAME_AND_UNIT = re.compile(r"[(\[]([^()\[\]]+)[)\]]$|[ /]+(?:in )?(m?s|k?Hz|g)$")


@dataclass(frozen=True)
class Shape:
    """The kind of each cell in a typical row of values."""

    kinds: tuple[Kind, ...]

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Shape":
        """The commonest shape, in which any column that often holds a number is one of numbers."""
        shapes = [tuple(map(kind_of, row)) for row in reversed(rows)]
        counted = Counter(shape for shape in shapes if Kind.NUMBER in shape)
        commonest = counted.most_common(1)[0][0] if counted else ()
        columns = zip(*(shape for shape in shapes if len(shape) == len(commonest)), strict=True)
        kinds = tuple(
            Kind.NUMBER if 4 * column.count(Kind.NUMBER) > len(column) else kind
            for kind, column in zip(commonest, columns, strict=False)
        )
        return cls(kinds)

    @cached_property
    def columns(self) -> list[int]:
        """The columns of numbers and of time stamps."""
        return [index for index, kind in enumerate(self.kinds) if kind in _VALUES]

    def cells(self, row: Row) -> list[str]:
        """A row's cells in those columns."""
        return [row[index] if index < len(row) else "" for index in self.columns]

    def with_numbers_in(self, columns: Collection[int]) -> "Shape":
        """This shape, with further columns of values."""
        kinds = [*self.kinds, *[Kind.BLANK] * (max(columns, default=0) + 1 - len(self.kinds))]
        for index in {*columns} - {*self.columns}:
            kinds[index] = Kind.NUMBER
        return Shape(tuple(kinds))

    def fits(self, row: Row) -> bool:
        """Whether a row is one of values, perhaps damaged, and not one of names or notes."""
        if len(row) == len(self.kinds) > 1 and self._begins_like_values(row):
            return True
        if len(row) == len(self.kinds) == 1 and _MANGLED.fullmatch(row[0]):
            return True
        pairs = list(zip(map(kind_of, row), self.kinds[: self.columns[-1] + 1], strict=False))
        intruder = any(kind is Kind.TEXT and usual is not Kind.TEXT for kind, usual in pairs)
        return not intruder and any(kind in _VALUES and usual in _VALUES for kind, usual in pairs)

    def _begins_like_values(self, row: Row) -> bool:
        """With a number, or with a mangled one or a date that only values follow."""
        first, *others = (row[index] for index in self.columns)
        margin = [row[index] for index in range(self.columns[0]) if self.kinds[index] is Kind.BLANK]
        if any(margin[-1:] if others else margin):  # Oscilloscopes put notes beside the first rows.
            return False
        is_midnight = self.kinds[self.columns[0]] is Kind.STAMP and re.fullmatch(BARE_DATE, first)
        is_number = re.search(r"\d[.,\uff0e]\d", first) or _MANGLED.fullmatch(first)
        mangled = others and (is_midnight or is_number)
        followed = all(kind_of(cell) in _VALUES for cell in others)
        return kind_of(first) in _VALUES or bool(mangled and followed)


def first_value_row(rows: Iterable[Row], shape: Shape) -> int | None:
    """Where the values begin. A few numbers above a full row of names belong to the notes."""
    start = None
    for index, row in enumerate(rows):
        if shape.fits(row) and not (start is None and _is_dashes(row)):
            start = index if start is None else start
        elif start is not None and _is_all_text(row, shape):
            start = None
        if start is not None and index > start + 4:
            break
    return start


def stuck_rows(rows: Iterable[Row]) -> int:
    """How many of the first rows are values after all, with one word in the place of a number.

    >>> stuck_rows([["off", "0.1"], ["off", "0.3"], ["off", "0.2"], ["mean", "0.2"]])
    3
    """
    forms = ([cell if kind_of(cell) is Kind.TEXT else kind_of(cell) for cell in r] for r in rows)
    form, run = next(groupby(forms), ([], ()))
    length = sum(1 for _ in run) if Kind.NUMBER in form else 0
    return length if length >= 3 else 0


def _is_all_text(row: Row, shape: Shape) -> bool:
    texts = [cell for cell in row if kind_of(cell) is Kind.TEXT]
    return len(set(texts)) >= len(shape.columns) > 1


def _is_dashes(row: Row) -> bool:
    """As a row of units may be."""
    return {cell for cell in row if cell} == {"-"}


def names_and_units(above: Sequence[Row], shape: Shape) -> list[tuple[str, str | None]]:
    """Each value column's name and unit, from the rows above the values."""
    worded = (row for row in above if any(re.search(r"\w", cell) for cell in row))
    cells = [shape.cells([row[0].lstrip("#% "), *row[1:]]) for row in worded]
    rows = [row for row in cells if stated_settings(["\t".join(row)]) == Settings()]
    units = [""] * len(shape.columns)
    if len(rows) > 1 and _is_header(rows[-2]) and all(map(_is_unit, rows[-1])):
        units = [cell.strip("()[]") for cell in rows.pop()]
    names = rows[-1] if rows and _is_header(rows[-1]) else [""] * len(units)
    return [(name, unit or _unit_in(name)) for name, unit in zip(names, units, strict=True)]


def _is_header(cells: Row) -> bool:
    """Every column has a name, but perhaps a leading index, and no name is a date or a value."""
    has_value = any(re.fullmatch(r"-?\d+[-./:,][-\d./:, ]+", cell) for cell in cells)
    return all(cells[1:]) and any(cells) and not has_value


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell.casefold()))


def _unit_in(name: str) -> str | None:
    match = _NAME_AND_UNIT.search(name[-40:])
    unit = match and (match[1] or match[2]).strip()
    return unit if unit and _is_unit(unit) else None
