"""Delimited text, as acquisition software, scripts and spreadsheets write it."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import signals
from jaxbearing.data.formats.cells import CLOCK, Kind, split
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.data.formats.dialect import Dialect, dialect_of
from jaxbearing.data.formats.layout import Shape, first_value_row, names_and_units
from jaxbearing.data.settings import stated_settings
from jaxbearing.errors import InputError

_MARGIN = 2000  # Lines of notes that may stand above the values, and below them.
_SAMPLE = 60
_DAY = 86_400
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
    dialect = dialect_of(sample, top[:_MARGIN])
    shape = Shape.of([split(line, dialect.separator) for line in sample])
    if len(shape.columns) > limits.MAX_CHANNELS:
        return parse(_transposed(top, dialect, len(shape.columns)), notes)
    rows = (split(line, dialect.separator) for line in top)
    start = first_value_row(rows, shape) if shape.columns else None
    if start is None:
        raise InputError("it holds no column of numbers. Export the samples, one in each row.")
    stop, last_row, footer = _end_of_values(text, dialect, shape)
    body = text[sum(len(line) + 1 for line in top[:start]) : stop].encode()
    above = [_header_cells(line, dialect) for line in top[:start]]
    defect = _CUT_OFF if len(last_row) <= shape.columns[-1] else None
    columns = [
        Channel(name, values, unit="s" if shape.kinds[index] is Kind.STAMP else unit, defect=defect)
        for index, (name, unit), values in zip(
            shape.columns, names_and_units(above, shape), _values(body, dialect, shape), strict=True
        )
    ]
    lines = [*notes, *(_as_statement(line, dialect) for line in top[:start] + footer)]
    return signals(columns, stated_settings(lines, dialect.decimal))


def _first_lines(text: str, count: int) -> list[str]:
    return [match[0] for match, _ in zip(re.finditer("(?m)^.*", text), range(count), strict=False)]


def _sample_of(top: Sequence[str]) -> list[str]:
    """Lines that are almost surely values: the latter of those that begin with a number."""
    numeric = [line for line in top if re.match(r'[\s",;|]{0,99}[-+]?[.,]?\d', line)]
    labelled = [line for line in top if re.search(r"\d", line)]
    lines = numeric if 4 * len(numeric) > len(labelled) else labelled
    lines = lines[len(lines) // 3 :]
    return [line[:100_000] for line in lines[:: len(lines) // _SAMPLE + 1]]


def _transposed(lines: Sequence[str], dialect: Dialect, width: int) -> str:
    """Turn a few long rows, one for each channel, into columns."""
    long = [line for line in lines if len(line) > width]
    if len(long) > limits.MAX_CHANNELS:
        limits.check_channels(width)
    rows = [split(line, dialect.separator) for line in long]
    if len({len(row) for row in rows}) > 1:
        raise InputError("its rows differ in length. Save each channel as a column.")
    return "\n".join(map("\t".join, zip(*rows, strict=True)))


def _end_of_values(text: str, dialect: Dialect, shape: Shape) -> tuple[int, list[str], list[str]]:
    """Where the last row of values ends, its cells, and the lines below it."""
    stop = len(text.rstrip(' \t\n,;|"'))
    stop = len(text) if (end := text.find("\n", stop)) < 0 else end
    footer: list[str] = []
    while len(footer) < _MARGIN and stop > 0:
        begin = text.rfind("\n", 0, stop) + 1
        row = split(text[begin:stop], dialect.separator)
        if shape.fits(row):
            return stop, row, footer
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


def _values(body: bytes, dialect: Dialect, shape: Shape) -> list[np.ndarray]:
    """Parse the rows of values. What is no number becomes NaN, and empty rows are dropped."""
    body = _without_comments(body)
    frame = pd.read_csv(
        io.BytesIO(body),
        sep=r"\s+" if dialect.separator == " " else dialect.separator,
        decimal=dialect.decimal,
        header=None,
        names=range(shape.columns[-1] + 1),
        usecols=shape.columns,
        index_col=False,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    if len(shape.kinds) > 1:
        frame = frame.dropna(how="all")
    return [
        _seconds(frame[index])
        if shape.kinds[index] is Kind.STAMP
        else _numbers(frame[index], dialect)
        for index in shape.columns
    ]


def _without_comments(body: bytes) -> bytes:
    return re.sub(rb"\n#[ #].*", b"", body) if b"#" in body else body


def _numbers(column: pd.Series, dialect: Dialect) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        cells = column.astype(str).str.strip()
        if dialect.thousands:
            cells = cells.str.replace(dialect.thousands, "")
        column = pd.to_numeric(cells.str.replace(dialect.decimal, "."), errors="coerce")
    return column.to_numpy(np.float64, copy=True)


def _seconds(stamps: pd.Series) -> np.ndarray:
    """Seconds since the first midnight. The date is left aside, since its order is in doubt."""
    parts = stamps.astype(str).str.replace(",", ".").str.extract(CLOCK).astype(float).to_numpy()
    return np.unwrap(parts @ [3600, 60, 1], period=_DAY)
