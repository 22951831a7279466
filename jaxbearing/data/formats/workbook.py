"""Spreadsheets: xlsx, xls and ods. A sheet is read as the text that it would be saved as."""

from dataclasses import replace
from pathlib import Path

from jaxbearing.data.channels import Channel
from jaxbearing.data.formats import text
from jaxbearing.data.formats.sheets import read_sheets
from jaxbearing.data.limits import MAX_TEXT_BYTES

_LONGEST_NOTES = 100


def read(path: Path) -> list[Channel]:
    """Read the long sheets as tables of samples, and the short ones as notes on them."""
    sheets = {
        name: ["\t".join(row).replace('"', "") for row in rows]
        for name, rows in read_sheets(path, MAX_TEXT_BYTES).items()
    }
    enough = min(max(map(len, sheets.values())), _LONGEST_NOTES)
    tables = {name: lines for name, lines in sheets.items() if len(lines) >= enough}
    notes = [line for name, lines in sheets.items() if name not in tables for line in lines]
    return [
        replace(channel, name=f"{name}/{channel.name or index}") if len(tables) > 1 else channel
        for name, lines in tables.items()
        for index, channel in enumerate(text.parse("\n".join(lines), notes))
    ]
