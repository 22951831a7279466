"""Draft a manifest from what file names say."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from jaxbearing.data.blame import listing
from jaxbearing.data.folders import recordings_under
from jaxbearing.data.labels import as_mode
from jaxbearing.data.manifest import COLUMNS
from jaxbearing.errors import InputError

_NUMBER = r"\d+(?:[.,]\d+)?"
_NUMERIC = {"severity", "fs", "rpm", "start", "stop"}
_FIELD = r"\{([^{}]*)\}"


class Draft(NamedTuple):
    """The rows for the files that a pattern matches, and the files that it does not."""

    rows: list[dict[str, str]]
    unmatched: list[str]

    def to_csv(self) -> str:
        """The manifest. No cell begins as a spreadsheet's formula does."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self.rows[0])
        for row in self.rows:
            file, *cells = row.values()
            path = f"./{file}" if re.match(r"[-=+@#~\s]", file) else file
            writer.writerow([path, *(re.sub(r"^[-=+@\s]+(?![\d.]+$)", "", c) for c in cells)])
        return text.getvalue()


def draft(folder: Path, pattern: str, constants: Mapping[str, str]) -> Draft:
    """Match the end of each path under `folder` against a pattern such as `{mode}_{rpm}.mat`.

    Args:
        constants: Cells that are the same in every row.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Name the one with the recordings.")
    fields = _fields(pattern)
    expression = re.compile(rf"(?:.*?/)??{''.join(_pieces(pattern))}", re.IGNORECASE)
    rows, unmatched = [], []
    for name in (path.relative_to(folder).as_posix() for path in recordings_under(folder)):
        if match := expression.fullmatch(name):
            cells = {field: _cell(field, match[field] or "") for field in fields}
            rows.append(
                {"file": name} | cells | {k: v for k, v in constants.items() if k not in cells}
            )
        else:
            unmatched.append(name)
    if not rows:
        raise InputError(
            f"{folder}: no file matches {pattern!r}. Fit the pattern to names such as: "
            f"{listing(unmatched, 3) or '(the folder has no recordings)'}."
        )
    return Draft(rows, unmatched)


def _fields(pattern: str) -> list[str]:
    fields = re.findall(_FIELD, pattern)
    known = [column for column in COLUMNS if column != "file"]
    if not set(fields) <= set(known) or len(set(fields)) < len(fields):
        raise InputError(
            f"The pattern {pattern!r} names a field twice, or one that is no column. Use each of "
            f"these at most once, and * for text to skip: {', '.join(known)}."
        )
    return fields


def _pieces(pattern: str) -> Iterator[str]:
    """A healthy file has no severity in its name, nor the mark that would set it apart."""
    for piece in re.split(r"([-_ /]?\{severity\}|\{[^{}]*\}|\*+)", pattern.replace("\\", "/")):
        if piece.endswith("{severity}"):
            yield f"(?:{re.escape(piece.removesuffix('{severity}'))}(?P<severity>{_NUMBER}))?"
        elif field := re.fullmatch(_FIELD, piece):
            yield f"(?P<{field[1]}>{_NUMBER if field[1] in _NUMERIC else '[^/]+?'})"
        else:
            yield "[^/]*?" if piece.startswith("*") else re.escape(piece)


def _cell(field: str, text: str) -> str:
    if field in _NUMERIC:
        return text.replace(",", ".")
    return as_mode(text.strip("_- ")) if field == "mode" else text
