"""Folders of recordings, labelled by their subfolders."""

import re
from pathlib import Path
from typing import Any

from jaxbearing.data.fields import value_of
from jaxbearing.data.manifest import read_manifest
from jaxbearing.data.rows import Row
from jaxbearing.data.walking import files_under
from jaxbearing.errors import InputError

_MANIFEST = re.compile(r"manifest\.(csv|tsv|xlsx?|ods)", re.IGNORECASE)
_DOCUMENT = re.compile(
    r"(readme|licen[cs]e|notes|manifest)(\..*)?|.*\.(md|pdf|docx?|pptx?|html?|png|jpe?g|gif|svg|"
    r"bmp|fig|json|xml|ya?ml|ini|log|bak|lnk|py|ipynb|m|tdms_index)",
    re.IGNORECASE,
)
_SEVERITY = re.compile(r"(\d+(?:[.,]\d+)?)[ _]?(mm|um|in|inch|mils?|deg|%)?", re.IGNORECASE)


def recordings_under(folder: Path) -> list[Path]:
    """The files in a folder, at any depth, but for documents and pictures."""
    return [path for path in files_under(folder) if not _DOCUMENT.fullmatch(path.name)]


def rows_in(folder: Path) -> list[Row]:
    """The rows of a folder's own manifest, or else those of `[split/]mode/[severity/]file`."""
    for path in sorted(folder.iterdir()):
        if _MANIFEST.fullmatch(path.name):
            return read_manifest(path, labelled=True)
    files = [path.relative_to(folder) for path in recordings_under(folder) if path.parent != folder]
    sides = {file.parts[0].lower() for file in files}
    has_split = sides in ({"train", "test"}, {"training", "testing"})
    if not files or (has_split and any(len(file.parts) < 3 for file in files)):
        raise InputError(
            f"{folder}: it has no manifest.csv, and no recordings in subfolders named after their "
            "mode. Sort them into such subfolders, or draft a manifest with `jaxbearing manifest`."
        )
    return [
        Row(str(file), folder / file, str(folder), **_labels(file, has_split)) for file in files
    ]


def _labels(file: Path, has_split: bool) -> dict[str, Any]:
    cells = dict(zip(["split", "mode", "severity"][not has_split :], file.parts[:-1], strict=False))
    size = _SEVERITY.fullmatch(cells.get("severity", "").strip())
    cells["severity"] = size[1] if size else ""
    return {column: value_of(column, cell) for column, cell in cells.items()}
