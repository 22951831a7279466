"""A model's folder: one Orbax checkpoint for the arrays, with the settings in a JSON file.

No system replaces a folder in one step everywhere, so checkpoints are numbered. A new one is
written under a hidden name and renamed once it is whole. Only then does the old one go.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile
from typing import Any

import jax

from jaxbearing import __version__
from jaxbearing.errors import InputError
from jaxbearing.files import write_atomically

FORMAT_VERSION = 1
SETTINGS = "jaxbearing-model.json"

Tree = dict[str, Any]


def check_destination(folder: Path) -> None:
    """Raise now, before long work, if a model cannot be saved here. Creates nothing."""
    entries = set(folder.glob("*")) - set(folder.glob(".jaxbearing-*.partial"))
    if entries and not _checkpoints(folder):
        raise InputError(
            f"{folder} is not empty and is not a model, so it stays as it is. "
            "Choose a new folder, an empty one, or that of a model to replace."
        )
    with _explaining_failure(folder):
        TemporaryFile(dir=next(p for p in (folder, *folder.parents) if os.path.lexists(p))).close()


def write_checkpoint(folder: Path, settings: Tree, arrays: Tree) -> None:
    """Save a model whole, or leave the previous one as it was."""
    import orbax.checkpoint as ocp

    check_destination(folder)
    partial = folder.absolute() / f".jaxbearing-{token_hex(8)}.partial"
    text = json.dumps(
        {"format_version": FORMAT_VERSION, "jaxbearing": __version__} | settings, indent=1
    )
    with _explaining_failure(folder):
        try:
            partial.mkdir(parents=True)
            written = partial / "checkpoint"
            ocp.PyTreeCheckpointer().save(written, jax.device_get(arrays))
            write_atomically(written / SETTINGS, text.encode())
            previous = _checkpoints(folder)
            written.rename(folder / f"checkpoint-{max(previous, default=0) + 1}")
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    for path in previous.values():
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def opening(folder: Path) -> Iterator[tuple[Tree, Tree]]:
    """A model's settings and arrays. If the block cannot make sense of them, they are damaged."""
    import orbax.checkpoint as ocp

    if not (checkpoints := _checkpoints(folder)):
        cause = "it is not a model" if folder.exists() else "there is no such folder"
        raise InputError(f"{cause}. Name the folder that `jaxbearing train --out` wrote.")
    newest = checkpoints[max(checkpoints)].absolute()
    try:
        settings = json.loads((newest / SETTINGS).read_bytes())
        if settings["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"it has format version {settings['format_version']}, and this jaxbearing reads "
                f"version {FORMAT_VERSION}. Upgrade jaxbearing."
            )
        yield settings, ocp.PyTreeCheckpointer().restore(newest)
    except InputError:
        raise
    except Exception as error:  # Orbax and its storage layer raise many kinds, this one too
        raise InputError(
            f"it is damaged ({type(error).__name__}). Copy it again, or train it again."
        ) from error


def _checkpoints(folder: Path) -> dict[int, Path]:
    paths = (settings.parent for settings in folder.glob(f"checkpoint-*/{SETTINGS}"))
    return {int(m[1]): p for p in paths if (m := re.fullmatch(r"checkpoint-(\d+)", p.name))}


@contextmanager
def _explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # Orbax reports a full disk as a ValueError
        raise InputError(
            f"Cannot save a model in {folder}: {getattr(error, 'strerror', None) or error}. "
            "Choose a folder that you may write to and that has free space."
        ) from error
