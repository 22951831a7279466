"""List the files that a person put in a folder."""

import os
from pathlib import Path

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__"}


def files_under(folder: Path) -> list[Path]:
    """Every file at any depth, sorted, without hidden ones and those that systems leave behind."""
    files = []
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent)
        visited.add(here.resolve())
        folders[:] = [f for f in folders if _is_meant(f) and (here / f).resolve() not in visited]
        files += [here / name for name in names if _is_meant(name) and (here / name).is_file()]
    return sorted(files)


def _is_meant(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _CLUTTER
