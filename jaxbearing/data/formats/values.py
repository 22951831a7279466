"""Parse a text table's rows of values, once its dialect and its shape are known."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from jaxbearing.data.formats.cells import BARE_DATE, CLOCK, Kind
from jaxbearing.data.formats.dialect import Dialect
from jaxbearing.data.formats.layout import Shape
from jaxbearing.data.limits import SHORTEST_SIGNAL
from jaxbearing.errors import InputError
from jaxbearing.threads import in_threads

_HALF_DAY = 43_200
_PIECE = 2**20  # Characters parsed at a time, by one thread. Wide tables need more.
_PIECE_PER_COLUMN = 2**15


class _Piece(NamedTuple):
    """Some rows of a table: whether each lacks its last value, and the columns with any number."""

    short: np.ndarray
    columns: dict[int, np.ndarray]


def parse_values(
    text: str, span: range, dialect: Dialect, shape: Shape, width: int
) -> dict[int, np.ndarray]:
    """An array for each column. What is no number becomes NaN, and empty rows are dropped.

    Beside the shape's columns, these are any others with enough numbers, such as one that ends
    early or starts late.

    Args:
        span: Where in `text` the rows are.
        width: How many cells a row may have, before any remark.
    """

    def parse(part: slice) -> _Piece:
        return _parse_piece(text[part], dialect, shape, width)

    parts = list(_parts(text, span, max(_PIECE, _PIECE_PER_COLUMN * width)))
    pieces = in_threads(parse, parts)
    if dialect.separator == " ":
        _check_not_short(pieces)
    present = sorted({index for piece in pieces for index in piece.columns})
    columns = {index: _joined(pieces, index) for index in present}
    if width in columns:
        raise InputError(
            f"the row of sample {np.isfinite(columns[width]).argmax():,} has more cells than the "
            "others. Check its separators, or export the file again."
        )
    stamps = (index for index in shape.columns if shape.kinds[index] is Kind.STAMP)
    columns |= {index: np.unwrap(columns[index], period=_HALF_DAY) for index in stamps}
    return {
        index: values
        for index, values in columns.items()
        if index in shape.columns or np.isfinite(values).sum() >= SHORTEST_SIGNAL
    }


def _parts(text: str, span: range, size: int) -> Iterator[slice]:
    """Whole lines, about `size` characters at a time."""
    start = span.start
    while start < span.stop:
        end = text.find("\n", start + size, span.stop)
        stop = span.stop if end < 0 else end
        yield slice(start, stop)
        start = stop


def _parse_piece(lines: str, dialect: Dialect, shape: Shape, width: int) -> _Piece:
    if "#" in lines:
        lines = re.sub(r"\n#[ #].*", "", lines)
    # A header one cell wider than the table lets rows of any length through, and shows the excess.
    header = dialect.separator.join(map(str, range(width + 1)))
    frame = pd.read_csv(
        io.BytesIO(f"{header}\n{lines}".encode()),
        sep=r"\s+" if dialect.separator == " " else dialect.separator,
        decimal=dialect.decimal,
        usecols=range(width + 1),
        index_col=False,
        skipinitialspace=" " in lines,
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    cells = [column.to_numpy() for _, column in frame.items()]
    if len(shape.kinds) > 1 and pd.isna(cells[shape.columns[0]]).any():
        filled = ~np.all([pd.isna(cells[index]) for index in shape.columns], axis=0)
        cells = [column[filled] for column in cells]
    kinds = dict(enumerate(shape.kinds))
    columns = {
        index: _seconds(column) if kinds.get(index) is Kind.STAMP else _numbers(column, dialect)
        for index, column in enumerate(cells)
    }
    numeric = {i: c for i, c in columns.items() if i in shape.columns or not np.isnan(c).all()}
    return _Piece(pd.isna(cells[shape.columns[-1]]), numeric)


def _check_not_short(pieces: Sequence[_Piece]) -> None:
    if (short := np.concatenate([piece.short for piece in pieces])).any():
        raise InputError(
            f"the row of sample {short.argmax():,} is cut off or lacks a cell, and spaces do not "
            "show which. Export it again, with tabs between the columns."
        )


def _joined(pieces: Sequence[_Piece], index: int) -> np.ndarray:
    parts = (
        piece.columns.pop(index, np.broadcast_to(np.nan, len(piece.short))) for piece in pieces
    )
    return np.concatenate(list(parts), dtype=np.float64)


def _numbers(cells: np.ndarray, dialect: Dialect) -> np.ndarray:
    if cells.dtype.kind in "iuf":
        return cells
    positions, distinct = pd.factorize(cells, use_na_sentinel=False)
    plain = [
        str(cell).strip().replace(dialect.thousands, "").replace(dialect.decimal, ".")
        for cell in distinct
    ]
    return np.asarray(pd.to_numeric(plain, errors="coerce"), np.float64)[positions]


def _seconds(stamps: np.ndarray) -> np.ndarray:
    """Seconds by the clock, which may be one of 12 hours. The date's order is in doubt."""
    clocks = pd.Series(stamps).astype(str).str.replace(f"^{BARE_DATE}$", "0:00:00", regex=True)
    parts = clocks.str.replace(",", ".").str.extract(CLOCK).astype(float).to_numpy()
    return parts @ [3600, 60, 1]
