"""The cells of a spreadsheet, as text."""

import zipfile
from pathlib import Path

from python_calamine import CalamineWorkbook

from jaxbearing.data.limits import check_unpacked_size


def read_sheets(path: Path, limit: int) -> dict[str, list[list[str]]]:
    """The rows of each sheet, from a workbook that unpacks to at most `limit` bytes."""
    if zipfile.is_zipfile(path):
        check_unpacked_size(path, limit)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
        return {
            name: [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            for name, sheet in sheets.items()
        }


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return " ".join(str(cell).split())
