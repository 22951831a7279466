"""The cells of a spreadsheet, as text."""

import re
import zipfile
from functools import reduce
from pathlib import Path

from python_calamine import CalamineWorkbook

from jaxbearing.data.limits import MAX_CELLS, check_unpacked_size
from jaxbearing.errors import InputError


def read_sheets(path: Path, limit: int) -> dict[str, list[list[str]]]:
    """The rows of each sheet, from a workbook that unpacks to at most `limit` bytes."""
    if zipfile.is_zipfile(path):
        check_unpacked_size(path, limit)
        _check_extent(path)
    with (
        path.open("rb") as file,
        CalamineWorkbook.from_filelike(file) as book,
    ):
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
        return {
            name: [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            for name, sheet in sheets.items()
        }


def _check_extent(path: Path) -> None:
    """A sheet is read as a full rectangle, so one stray cell far out can exhaust the memory."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', part.read(4096))
            columns = reduce(lambda n, letter: 26 * n + letter - 64, corner[1], 0) if corner else 0
            if corner and columns * int(corner[2]) > MAX_CELLS:
                raise InputError(
                    f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, and the limit is "
                    f"{MAX_CELLS:,} cells. Delete stray rows and columns, or save it as CSV."
                )


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell).split())
