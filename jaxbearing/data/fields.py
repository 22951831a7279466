"""The value of each cell in a manifest, however people type it."""

import math
import re
from collections.abc import Callable
from typing import Any

from jaxbearing.data.conditions import as_condition
from jaxbearing.data.formats.cells import GROUPED, Kind, kind_of
from jaxbearing.data.labels import as_mode
from jaxbearing.errors import InputError
from jaxbearing.physics.geometry import fault_orders

_BLANKS = {"-", "na", "n/a", "#n/a", "nan", "none", "null"}
_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_UNITS = {"fs": {"hz": 1, "khz": 1000}, "rpm": {"rpm": 1, "1/min": 1, "r/min": 1}}


def value_of(column: str, cell: str, decimal: str | None = ".") -> Any:
    """The typed value of a cell, or None if it is blank.

    Args:
        decimal: The mark that `1,200` and `1.200` are read by, if the file's format settles it.

    >>> value_of("fs", "25,6 kHz"), value_of("rpm", "1,200"), value_of("severity", "n/a")
    (25600.0, 1200.0, None)
    """
    if not cell or (cell.lower() in _BLANKS and column not in ("file", "mode", "condition")):
        return None
    if column in _UNITS:
        return _quantity(column, cell, decimal)
    if column == "severity":
        return _number(column, cell, "," if "," in cell and "." not in cell else ".")
    if column in ("start", "stop"):
        return _sample(column, cell)
    return _PARSERS.get(column, str)(cell)


def _number(column: str, cell: str, decimal: str | None) -> float:
    if kind_of(cell) is not Kind.NUMBER:
        raise InputError(f"{column} is {cell[:40]!r}. Give a plain number.")
    text = re.sub(r"[\s']", "", cell)
    if not re.fullmatch(GROUPED % "[.,]", text):
        decimal = re.findall("[.,]", "." + text)[-1]
    elif len(re.findall("[.,]", text)) > 1:
        decimal = "," if "." in text else "."
    elif decimal is None and re.fullmatch(r"\d{3}[.,]\d\d[1-9]", text):
        decimal = text[3]  # Rates of several hundred kHz are round, and no shaft turns so fast.
    elif decimal is None:
        raise InputError(
            f"{column} is {cell!r}, where the mark could stand for decimals or for thousands. "
            "Write the number without a thousands mark and without trailing zeros."
        )
    number = float(text.replace("," if decimal == "." else ".", "").replace(",", "."))
    if not 0 <= number < math.inf:
        raise InputError(f"{column} is {cell[:40]!r}. Give a finite number, 0 or more.")
    return number


def _quantity(column: str, cell: str, decimal: str | None) -> float:
    units = [unit for unit in _UNITS[column] if cell.lower().endswith(unit)]
    unit = max(units, key=len, default="")
    if column == "fs" and (marked := re.fullmatch(r"\d\d?([.,])\d{3}", cell)):
        cell = cell.replace(marked[1], "")  # Nobody samples vibration at 25.6 Hz.
    number = _number(column, cell[: len(cell) - len(unit)].strip(), decimal)
    if not number:
        raise InputError(f"{column} is 0. Give a positive number, or leave the cell blank.")
    return number * _UNITS[column].get(unit, 1)


def _sample(column: str, cell: str) -> int:
    number = _number(column, cell, "," if "." in cell else ".")
    if not number.is_integer():
        raise InputError(f"{column} is {cell!r}. Give a whole number of samples, not seconds.")
    return int(number)


def _side(cell: str) -> str:
    if cell.lower() not in _SIDES:
        raise InputError(f"split is {cell[:40]!r}. Write train or test.")
    return _SIDES[cell.lower()]


def _identifier(cell: str) -> str:
    """pandas writes the whole numbers of a column with blanks as `6205.0`."""
    return re.sub(r"^(\d+)\.0$", r"\1", cell)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "mode": as_mode,
    "condition": as_condition,
    "orders": lambda cell: fault_orders(orders=cell),
    "split": _side,
    **dict.fromkeys(["bearing", "bearing_id", "channel"], _identifier),
}
