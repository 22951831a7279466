"""The cells of a spreadsheet, as text."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial, reduce
from itertools import chain
from pathlib import Path
from typing import IO

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

from jaxbearing.data.limits import MAX_CELLS, check_unpacked_size
from jaxbearing.errors import InputError


def read_sheets(path: Path, limit: int) -> dict[str, Iterator[list[str]]]:
    """The rows of each sheet, from a workbook that unpacks to at most `limit` bytes."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(archive, limit)
            _check_extent(archive)
    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    return {name: _rows(sheet) for name, sheet in sheets.items()}


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    rows = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
    return (list(map(_text, row)) for row in rows)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that spreadsheets keep
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).split())


def _check_extent(archive: zipfile.ZipFile) -> None:
    """A sheet is read as a full rectangle, so one stray cell far out can exhaust the memory."""
    cells = 0
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as sheet:
                letters, rows = _corner(sheet)
            cells += rows * reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)
            if cells > MAX_CELLS:
                raise InputError(
                    f"a sheet reaches to cell {letters.decode()}{rows}, and the limit is "
                    f"{MAX_CELLS:,} cells. Delete stray rows and columns, or save it as CSV."
                )


def _corner(sheet: IO[bytes]) -> tuple[bytes, int]:
    """The last column and row. A sheet need not state them, and some state just A1."""
    xml = sheet.read(4096)
    if stated := re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml):
        return stated[1], int(stated[2])
    columns, rows = {b"A"}, 0
    for more in chain([b""], iter(partial(sheet.read, 2**20), b"")):
        xml = xml[-4096:] + more
        columns.update(re.findall(rb' r="([A-Z]{2,3})\d', xml))  # Up to Z, any sheet is in bounds.
        if row := re.match(rb'row r="(\d+)', xml[xml.rfind(b'row r="') :]):
            rows = max(rows, int(row[1]))
    return max(columns, key=lambda letters: (len(letters), letters)), rows
