"""Delimited text, as acquisition software, scripts and spreadsheets write it."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import signals
from jaxbearing.data.formats import edges
from jaxbearing.data.formats.cells import Kind, kind_of, split
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.data.formats.dialect import Dialect, dialect_of, widened
from jaxbearing.data.formats.layout import Row, Shape, first_value_row, names_and_units, stuck_rows
from jaxbearing.data.formats.numbering import FirstRow, could_be_names, judge
from jaxbearing.data.formats.values import parse_values
from jaxbearing.data.settings import stated_settings
from jaxbearing.errors import InputError

_WIDE = 64  # A table wider than this, and wider than long, has a channel in each row.
_NO_NUMBERS = "it holds no column of numbers. Export the samples, one in each row."
_NUMBERED = (
    "its first row could hold samples, or the numbers that pandas names columns by. "
    "Put names in that row if it is a header, and above it if not."
)


def read(path: Path) -> list[Channel]:
    """Read the numeric columns of a text file."""
    limits.check_size(size := path.stat().st_size, limits.MAX_TEXT_BYTES)
    if size > limits.LARGE_BYTES:
        sample, _, width = _survey(edges.first_lines(read_text(path, edges.TOP)))
        if size / len(sample[0]) > 2 * limits.MAX_CHANNELS:  # too many rows to be the channels
            limits.check_channels(width)
    return parse(read_text(path))


def parse(text: str, notes: Sequence[str] = ()) -> list[Channel]:
    """Read the numeric columns of a table. `notes` are further lines that may state its rate."""
    text = text.replace("\u2212", "-")
    top = edges.first_lines(text)
    sample, dialect, width = _survey(top)
    if width == 1:
        dialect = widened(dialect, [*top[: edges.MARGIN], *text[-4096:].split("\n")])
    if width > _WIDE and text.count("\n") < min(width, limits.MAX_CHANNELS):
        return parse(_transposed(text.split("\n"), dialect, width), notes)
    limits.check_channels(width)
    shape = Shape.of([split(line, dialect.separator) for line in sample])
    start, first_row = _start_of_values(top, dialect, shape)
    stop, footer = edges.end_of_values(text, dialect, shape)
    span = range(sum(len(line) + 1 for line in top[:start]), stop)
    lines = [*notes, *(_as_statement(line, dialect) for line in top[:start] + footer)]
    defect = (
        _NUMBERED if first_row is FirstRow.EITHER else edges.cut_off(text, span, dialect, shape)
    )
    header = [_header_cells(line, dialect) for line in top[:start]]
    shape = _with_first_columns(top[start : start + limits.SHORTEST_SIGNAL], dialect, shape)
    values = parse_values(text, span, dialect, shape, _width(header, shape))
    columns = _columns(header, values, shape.with_numbers_in(values), defect)
    return signals(columns, stated_settings(lines, dialect.decimal))


def _survey(top: Sequence[str]) -> tuple[list[str], Dialect, int]:
    """Some rows of values, their dialect, and how many cells they have."""
    if not (sample := edges.sample_of(top)):
        raise InputError(_NO_NUMBERS)
    dialect = dialect_of([line[:2000] for line in sample], top[: edges.MARGIN])
    return sample, dialect, len(split(sample[len(sample) // 2], dialect.separator))


def _start_of_values(top: Sequence[str], dialect: Dialect, shape: Shape) -> tuple[int, FirstRow]:
    """The line of the first samples, and what the first row of numbers was taken for."""
    rows = (split(line, dialect.separator) for line in top)
    start = first_value_row(rows, shape) if shape.columns else None
    if start is None:
        raise InputError(_NO_NUMBERS)
    start -= stuck_rows(split(line, dialect.separator) for line in reversed(top[:start]))
    first_row = _judge_first_row(top, start, dialect, shape)
    return start + (first_row is FirstRow.NAMES), first_row


def _judge_first_row(top: Sequence[str], start: int, dialect: Dialect, shape: Shape) -> FirstRow:
    """Below a row of names, numbers are samples."""
    first = shape.cells(split(top[start], dialect.separator))
    if not could_be_names(first):
        return FirstRow.SAMPLES
    header = [_header_cells(line, dialect) for line in top[:start]]
    if any(name for name, _ in names_and_units(header, shape)):
        return FirstRow.SAMPLES
    rows = (split(line, dialect.separator) for line in top[start + 1 : start + 4 * edges.SAMPLE])
    return judge(first, [shape.cells(row) for row in rows if shape.fits(row)])


def _with_first_columns(first: Sequence[str], dialect: Dialect, shape: Shape) -> Shape:
    """A column that ends early is absent from the typical row."""
    columns = enumerate(zip(*(split(line, dialect.separator) for line in first), strict=False))
    others = ((index, cells) for index, cells in columns if index not in shape.columns)
    found = [index for index, cells in others if {*map(kind_of, cells)} == {Kind.NUMBER}]
    return shape.with_numbers_in(found)


def _width(header: Sequence[Row], shape: Shape) -> int:
    """The names may reach further than the typical row."""
    is_named = names_and_units(header, shape)[-1][0]
    width = max([len(shape.kinds), *(len(row) for row in header[-2:] if is_named and all(row[1:]))])
    limits.check_channels(width)
    return width


def _columns(
    header: Sequence[Row], values: dict[int, np.ndarray], shape: Shape, defect: str | None
) -> list[Channel]:
    return [
        Channel(
            name,
            values[index],
            unit="s" if shape.kinds[index] is Kind.STAMP else unit,
            defect=defect or _stray_first_value(values[index]),
        )
        for index, (name, unit) in zip(shape.columns, names_and_units(header, shape), strict=True)
    ]


def _stray_first_value(values: np.ndarray) -> str | None:
    """A count or a rate above the samples would pass for the largest impact of all."""
    rest = values[1:]
    if len(rest) < edges.SAMPLE or not values[0].is_integer():
        return None
    distance = abs(float(values[0]) - float(rest[0]))
    parts = rest[: edges.SAMPLE], rest  # The few first values nearly always settle it.
    if not all(0 < 10 * (float(x.max()) - float(x.min())) < distance for x in parts):
        return None
    return (
        f"its first value, {values[0]:g}, is a whole number far from all the others, so it may be "
        "a setting or a column's name. Remove that row."
    )


def _transposed(lines: Sequence[str], dialect: Dialect, width: int) -> str:
    """Turn a few long rows, one for each channel, into columns."""
    long = [line for line in lines if len(line) > width]
    rows = [split(line, dialect.separator) for line in long]
    if len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length. Save each channel as a column.")
    return "\n".join(map("\t".join, zip(*rows, strict=True)))


def _header_cells(line: str, dialect: Dialect) -> list[str]:
    """Between columns of spaces, `Time (s)` is still one name."""
    line = re.sub(r"^ *[#%]+ *", "", line)
    if dialect.separator != " ":
        return split(line, dialect.separator)
    if re.match(r"\s*[(\[]", line):
        return line.split()
    return [c.strip('"') for c in re.findall(r'"[^"]*"|\S+(?: [(\[][^)\]]{1,20}[)\]])?', line)]


def _as_statement(line: str, dialect: Dialect) -> str:
    """In `Rate,500,500` the commas part cells, while in `Rate: 12,000` one marks thousands."""
    in_cells = dialect.separator == "," and re.match(r"[^,\d]*,", line)
    return "\t".join(split(line, ",")) if in_cells else line
