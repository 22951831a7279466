"""Folders of recordings, labelled by their subfolders."""

import re
from pathlib import Path
from typing import Any

from jaxbearing.data.blame import blaming, listing
from jaxbearing.data.fields import value_of
from jaxbearing.data.labels import as_label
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
_BESIDE_A_REPORT = "tables", "diagnosis.csv", "plant.csv", "recordings.csv"
_SEVERITY = re.compile(
    r"(?P<size>\d+(?:[.,]\d+)?)[ _]?(?:(?P<unit>mm|um|in|mil|deg|%)(?:ch|ches|s)?)?"
)
_SIDE = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|dev")


def recordings_under(folder: Path) -> list[Path]:
    """The files in a folder, at any depth, but for documents, pictures, reports and models."""
    files = files_under(folder)
    ours = {path.parent for path in files if path.name == "jaxbearing-model.json"}
    pages = [path for path in files if path.name == "report.html"]
    ours |= {page.with_name(name) for page in pages for name in _BESIDE_A_REPORT}
    others = (path for path in files if ours.isdisjoint([path, *path.parents]))
    return [path for path in others if not _DOCUMENT.fullmatch(path.name)]


def rows_in(folder: Path) -> list[Row]:
    """The rows of a folder's own manifest, or else those of `[split/]mode/[severity/]file`."""
    for path in sorted(folder.iterdir()):
        if _MANIFEST.fullmatch(path.name):
            return read_manifest(path, labelled=True)
    files = [path.relative_to(folder) for path in recordings_under(folder) if path.parent != folder]
    with blaming(folder):
        has_split = _has_split({as_label(file.parts[0]) for file in files})
    if not files or (has_split and any(len(file.parts) < 3 for file in files)):
        raise InputError(
            f"{folder}: it has no manifest.csv, and no recordings in subfolders named after their "
            "mode. Sort them into such subfolders, or draft a manifest with `jaxbearing manifest`."
        )
    levels = ["split", "mode", "severity"][not has_split :]
    names = [dict(zip(levels, file.parts[:-1], strict=False)) for file in files]
    units = {_size_and_unit(each)[1] for each in names} - {None}
    if len(units) > 1:
        raise InputError(
            f"{folder}: its severities are in {' and '.join(sorted(map(str, units)))}. "
            "Name their subfolders in one unit."
        )
    pairs = zip(files, names, strict=True)
    return [Row(str(file), folder / file, str(folder), **_labels(each)) for file, each in pairs]


def _has_split(subfolders: set[str]) -> bool:
    """Whether the subfolders are the sides of a fixed division. Those are never taken for modes."""
    sides = sorted(name.removesuffix("ing") for name in subfolders if _SIDE.fullmatch(name))
    if len(sides) < 2:
        return False
    if sides != ["test", "train"] or len(subfolders) > 2:
        raise InputError(
            f"it has the subfolders {listing(sorted(subfolders))}, but a fixed division has only "
            "train and test. Move the other recordings into those two."
        )
    return True


def _size_and_unit(names: dict[str, str]) -> tuple[str, str | None]:
    found = _SEVERITY.fullmatch(as_label(names.get("severity", "")).replace("\u03bc", "u"))
    return (found["size"], found["unit"]) if found else ("", None)


def _labels(names: dict[str, str]) -> dict[str, Any]:
    cells = names | {"severity": _size_and_unit(names)[0]}
    return {column: value_of(column, cell.strip()) for column, cell in cells.items()}
