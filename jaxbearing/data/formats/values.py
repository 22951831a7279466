"""Parse a text table's rows of values, once its dialect and its shape are known."""

import io
import re
import warnings

import numpy as np
import pandas as pd

from jaxbearing.data.formats.cells import BARE_DATE, CLOCK, Kind
from jaxbearing.data.formats.dialect import Dialect
from jaxbearing.data.formats.layout import Shape
from jaxbearing.errors import InputError

_DAY = 86_400


def parse_values(body: bytes, dialect: Dialect, shape: Shape, width: int) -> list[np.ndarray]:
    """An array for each value column. What is no number becomes NaN, and empty rows are dropped.

    Args:
        width: How many cells a row may have, before any remark.
    """
    if b"#" in body:
        body = re.sub(rb"\n#[ #].*", b"", body)
    # A header one cell wider than the table lets rows of any length through, and shows the excess.
    header = dialect.separator.join(map(str, range(width + 1))) + "\n"
    with warnings.catch_warnings(action="ignore"):  # of the text in a damaged column
        frame = pd.read_csv(
            io.BytesIO(header.encode() + body),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            decimal=dialect.decimal,
            usecols=[*shape.columns, width],
            index_col=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
        )
    excess = np.isfinite(_numbers(frame.pop(str(width)), dialect))
    if excess.any():
        raise InputError(
            f"the row of sample {excess.argmax():,} has more cells than the others. "
            "Check its separators, or export the file again."
        )
    if len(shape.kinds) > 1:
        frame = frame.dropna(how="all")
    return [
        _seconds(column) if shape.kinds[index] is Kind.STAMP else _numbers(column, dialect)
        for index, (_, column) in zip(shape.columns, frame.items(), strict=True)
    ]


def _numbers(column: pd.Series, dialect: Dialect) -> np.ndarray:
    if column.dtype.kind not in "iuf":
        column = column.astype(object).map(lambda cell: _plain(cell, dialect))
    return pd.to_numeric(column, errors="coerce").to_numpy(np.float64, copy=True)


def _plain(cell: object, dialect: Dialect) -> object:
    if not isinstance(cell, str):
        return cell
    return cell.strip().replace(dialect.thousands, "").replace(dialect.decimal, ".")


def _seconds(stamps: pd.Series) -> np.ndarray:
    """Seconds since the first midnight. The date is left aside, since its order is in doubt."""
    clocks = stamps.astype(str).str.replace(f"^{BARE_DATE}$", "0:00:00", regex=True)
    parts = clocks.str.replace(",", ".").str.extract(CLOCK).astype(float).to_numpy()
    return np.unwrap(parts @ [3600, 60, 1], period=_DAY)
