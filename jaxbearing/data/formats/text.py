"""Delimited text, as acquisition software, scripts and spreadsheets write it."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import signals
from jaxbearing.data.formats.cells import Kind, split
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.data.formats.dialect import Dialect, dialect_of
from jaxbearing.data.formats.layout import Shape, first_value_row, names_and_units
from jaxbearing.data.formats.values import parse_values
from jaxbearing.data.settings import stated_settings
from jaxbearing.errors import InputError

_MARGIN = 2000  # Lines of notes that may stand above the values, and below them.
_SAMPLE = 60  # Lines that decide the dialect and the shape.
_WIDE = 64  # A table wider than this, and wider than long, has a channel in each row.
_NO_NUMBERS = "it holds no column of numbers. Export the samples, one in each row."
_CUT_OFF = "its last row is incomplete, so it is probably cut off. Copy or export it again."


def read(path: Path) -> list[Channel]:
    """Read the numeric columns of a text file."""
    limits.check_size(path.stat().st_size, limits.MAX_TEXT_BYTES)
    return parse(read_text(path))


def parse(text: str, notes: Sequence[str] = ()) -> list[Channel]:
    """Read the numeric columns of a table. `notes` are further lines that may state its rate."""
    text = text.replace("\u2212", "-")
    top = _first_lines(text, 2 * _MARGIN)
    sample = _sample_of(top)
    if not sample:
        raise InputError(_NO_NUMBERS)
    dialect = dialect_of([line[:2000] for line in sample], top[:_MARGIN])
    width = len(split(sample[len(sample) // 2], dialect.separator))
    if width > max(_WIDE, len(top)):
        return parse(_transposed(top, dialect, width), notes)
    limits.check_channels(width)
    shape = Shape.of([split(line, dialect.separator) for line in sample])
    rows = (split(line, dialect.separator) for line in top)
    start = first_value_row(rows, shape) if shape.columns else None
    if start is None:
        raise InputError(_NO_NUMBERS)
    stop, footer = _end_of_values(text, dialect, shape)
    body = text[sum(len(line) + 1 for line in top[:start]) : stop].encode()
    lines = [*notes, *(_as_statement(line, dialect) for line in top[:start] + footer)]
    columns = _columns(top[:start], body, dialect, shape)
    return signals(columns, stated_settings(lines, dialect.decimal))


def _columns(above: Sequence[str], body: bytes, dialect: Dialect, shape: Shape) -> list[Channel]:
    header = [_header_cells(line, dialect) for line in above]
    labels = names_and_units(header, shape)
    width = max([len(shape.kinds), *(len(row) for row in header[-2:] if all(row[1:]))])
    values = parse_values(body, dialect, shape, width if labels[-1][0] else len(shape.kinds))
    last_row = split(body[body.rfind(b"\n") + 1 :].decode(), dialect.separator)
    cut_off = _CUT_OFF if len(last_row) <= shape.columns[-1] else None
    return [
        Channel(
            name,
            array,
            unit="s" if shape.kinds[index] is Kind.STAMP else unit,
            defect=cut_off or _stray_first_value(array),
        )
        for index, (name, unit), array in zip(shape.columns, labels, values, strict=True)
    ]


def _stray_first_value(values: np.ndarray) -> str | None:
    """A count or a rate above the samples would pass for the largest impact of all."""
    rest = values[1:]
    if len(rest) < _SAMPLE or not values[0].is_integer() or (rest == rest.round()).all():
        return None
    if not abs(values[0] - rest[0]) > 10 * (float(rest.max()) - float(rest.min())):
        return None
    return (
        f"its first value, {values[0]:g}, is a whole number far from all the others, so it may be "
        "a setting or a column's name. Remove that row."
    )


def _first_lines(text: str, count: int) -> list[str]:
    return [match[0] for match in islice(re.finditer("(?m)^.*", text), count)]


def _sample_of(top: Sequence[str]) -> list[str]:
    """Lines that are almost surely values: the latter of those that begin with a number."""
    numeric = [line for line in top if re.match(r'[\s",;|]{0,99}[-+]?[.,]?\d', line)]
    labelled = [line for line in top if re.search(r"\d", line)]
    lines = numeric if 4 * len(numeric) > len(labelled) else labelled
    lines = lines[len(lines) // 3 :]
    return lines[:: len(lines) // _SAMPLE + 1]


def _transposed(lines: Sequence[str], dialect: Dialect, width: int) -> str:
    """Turn a few long rows, one for each channel, into columns."""
    long = [line for line in lines if len(line) > width]
    if len(long) > limits.MAX_CHANNELS:
        limits.check_channels(width)
    rows = [split(line, dialect.separator) for line in long]
    if len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length. Save each channel as a column.")
    return "\n".join(map("\t".join, zip(*rows, strict=True)))


def _end_of_values(text: str, dialect: Dialect, shape: Shape) -> tuple[int, list[str]]:
    """Where the last row of values ends, and the lines below it."""
    stop = text.find("\n", len(text.rstrip(' \t\n,;|"')))
    stop = len(text) if stop < 0 else stop
    footer: list[str] = []
    while len(footer) < _MARGIN and stop > 0:
        begin = text.rfind("\n", 0, stop) + 1
        if shape.fits(split(text[begin:stop], dialect.separator)):
            return stop, footer
        footer.append(text[begin:stop])
        stop = begin - 1
    raise InputError(f"over {_MARGIN:,} lines of text follow its values. Remove them.")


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
