"""Manifests: tables, in CSV or a spreadsheet, with one row for each recording."""

import csv
import dataclasses
import difflib
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath

from jaxbearing.data import formats
from jaxbearing.data.blame import blaming
from jaxbearing.data.fields import value_of
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.data.limits import MAX_MANIFEST_BYTES, MAX_MANIFEST_COLUMNS, MAX_MANIFEST_ROWS
from jaxbearing.data.reading import check_file
from jaxbearing.data.rows import Row
from jaxbearing.data.times import on_date
from jaxbearing.errors import InputError
from jaxbearing.files import as_path

COLUMNS = tuple(f.name for f in dataclasses.fields(Row) if f.name not in ("path", "place"))
_KNOWN = {*COLUMNS, "date"}
_ALIASES = {
    **dict.fromkeys(["filename", "file_name", "path", "filepath", "file_path"], "file"),
    **dict.fromkeys(["sample_rate", "sampling_rate"], "fs"),
    **dict.fromkeys(["datetime", "date_time", "date/time", "timestamp"], "time"),
    **dict.fromkeys(["asset", "equipment"], "machine"),
    **dict.fromkeys(["measuring_point", "measurement_point"], "point"),
    "label": "mode",
}
_USUAL_UNITS = {"fs": "hz", "rpm": "1/min", "start": "samples", "stop": "samples"}
_TITLE_ROWS = 100

Cells = Sequence[str]
Listing = Callable[[Path], dict[str, list[str]]]


def read_manifest(path: str | os.PathLike[str], *, labelled: bool = False) -> list[Row]:
    """Parse a manifest, without opening the files that it lists.

    Args:
        labelled: Whether every row must have a mode.
    """
    file = as_path(path)
    with blaming(file):
        check_file(file, MAX_MANIFEST_BYTES)
        headings, table, decimal = _find_table(file)
        header = _columns(headings)
        if labelled and "mode" not in header:
            raise InputError("it has no column named mode. Add one that labels each file.")
    rows, names_in = [], cache(_names_in)
    for line, cells in table:
        if cells != headings and not re.match("#[ #]", cells[0]):
            place = f"{file}, row {line}"
            with blaming(place):
                values = _values(header, cells, decimal, labelled)
            located = _locate(values["file"], file.parent, names_in)
            rows.append(Row(path=located, place=place, **values))
    if not rows:
        raise InputError(f"{file}: it lists no files. Add a row for each recording.")
    return rows


def _find_table(path: Path) -> tuple[Cells, list[tuple[int, Cells]], str | None]:
    """The header that has a `file` column, the numbered rows below it, and their decimal mark."""
    with formats.parsing(kind := formats.format_of(path)):
        for table, decimal in _readings(path, kind):
            rows = _filled(table)
            for _, headings in islice(rows, _TITLE_ROWS):
                names = {_ALIASES.get(name, name) for name, _ in map(_name_and_unit, headings)}
                if "file" in names and (len(names & _KNOWN) > 1 or len(headings) == 1):
                    return headings, _within_limit(rows), decimal
    raise InputError(
        "it is no manifest, since it has no column named file. "
        "Give a table with the columns file and mode, or a folder of recordings."
    )


def _readings(path: Path, kind: formats.Format) -> Iterator[tuple[Iterable[Cells], str | None]]:
    """Each way to see the file as a table: by sheet, or by separator."""
    if kind is formats.WORKBOOK:
        from jaxbearing.data.formats.sheets import read_sheets

        yield from ((rows, None) for rows in read_sheets(path, 10 * MAX_MANIFEST_BYTES).values())
    elif kind is formats.TEXT:
        text = read_text(path)
        for separator in sorted(",;\t|", key=text[:10_000].count, reverse=True):
            rows = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
            yield rows, "." if separator == "," else None


def _filled(table: Iterable[Cells]) -> Iterator[tuple[int, Cells]]:
    """The rows that are not empty, each with its number."""
    for line, row in enumerate(table, 1):
        if len(row) > MAX_MANIFEST_COLUMNS:
            raise InputError(
                f"row {line} has more cells than the limit of {MAX_MANIFEST_COLUMNS:,}. "
                "Give a table with a row for each recording."
            )
        if row and any(cells := [cell.strip() for cell in row]):
            yield line, cells


def _within_limit(rows: Iterator[tuple[int, Cells]]) -> list[tuple[int, Cells]]:
    kept = list(islice(rows, MAX_MANIFEST_ROWS))
    if next(rows, None):
        raise InputError(
            f"it has more rows than the limit of {MAX_MANIFEST_ROWS:,}. Divide it into several."
        )
    return kept


def _name_and_unit(heading: str) -> tuple[str, str]:
    name, *unit = re.split(r"[(\[]", heading.lower(), maxsplit=1)
    return re.sub(r"[\s-]+", "_", name.strip("# \xa0")), "".join(unit).strip(" )]")


def _columns(headings: Sequence[str]) -> list[str | None]:
    """The column that each heading stands for, or None for one of the user's own."""
    parsed = [_name_and_unit(heading) for heading in headings]
    written = {name for name, _ in parsed}
    columns: list[str | None] = []
    for heading, (name, unit) in zip(headings, parsed, strict=True):
        if name in _ALIASES and _ALIASES[name] not in written:
            name = _ALIASES[name]
        if name in columns:
            raise InputError(f"it has two columns for {name}. Remove one.")
        if unit and unit != _USUAL_UNITS.get(name, unit):
            raise InputError(
                f"{heading!r} is in another unit. Give {name} in {_USUAL_UNITS[name]}."
            )
        absent = [column for column in COLUMNS if column not in written and len(column) > 4]
        if name not in _KNOWN and (meant := difflib.get_close_matches(name, absent, 1, 0.87)):
            raise InputError(f"{heading!r} is no column, but close to {meant[0]}. Rename it.")
        columns.append(name if name in _KNOWN else None)
    return columns


def _values(
    header: Sequence[str | None], cells: Sequence[str], decimal: str | None, labelled: bool
) -> dict:
    if any(cells[len(header) :]):
        raise InputError("it has more cells than the header. Quote cells that hold a comma.")
    pairs = zip(header, cells, strict=False)
    values = {column: value_of(column, cell, decimal) for column, cell in pairs if column}
    if date := values.pop("date", None):
        values["time"] = on_date(date, values.get("time"))
    for column in ("file", "mode") if labelled else ("file",):
        if values.get(column) is None:
            raise InputError(f"it has no {column}. Fill that in, or remove the row.")
    return values


def _locate(written: str, folder: Path, names_in: Listing) -> Path:
    """Find a file by a path that may come from Windows, or from the drive of another computer."""
    path = folder / as_path(written)
    if os.path.exists(path):  # noqa: PTH110 (this one never raises)
        return path
    windows = PureWindowsPath(written)
    parts = PurePosixPath(windows.as_posix()).parts
    tails = [parts[skipped:] for skipped in range(1, len(parts))] if windows.drive else [parts]
    found = (_ignoring_case(folder, tail, names_in) for tail in tails)
    return next(filter(None, found), path)


def _ignoring_case(folder: Path, parts: Sequence[str], names_in: Listing) -> Path | None:
    for part in parts:
        similar = names_in(folder).get(part.lower(), [])
        if part not in similar and len(similar) != 1:
            return None
        folder /= part if part in similar else similar[0]
    return folder


def _names_in(folder: Path) -> dict[str, list[str]]:
    """What a folder holds, by name in lower case."""
    names: dict[str, list[str]] = {"..": [".."]}
    with suppress(OSError):
        for child in folder.iterdir():
            names.setdefault(child.name.lower(), []).append(child.name)
    return names
