"""A model's folder: one Orbax checkpoint for the arrays, with the settings in a JSON file.

No system replaces a folder in one step everywhere, so checkpoints are numbered. A new one is
written under a hidden name and renamed once it is whole. Only then does the old one go.

A checksum covers the settings and all the files. Nothing is built from a model that fails it,
since a wrong number there could give wrong answers, or ask for any amount of time and memory.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import jax

from jaxbearing import __version__
from jaxbearing.errors import InputError
from jaxbearing.files import (
    OWN_PREFIX,
    check_writable,
    explaining_failure,
    partial_in,
    remove_partials,
    taking_turns,
    write_atomically,
)
from jaxbearing.training.processes import is_leader

FORMAT_VERSION = 1
SETTINGS = "jaxbearing-model.json"

Tree = dict[str, Any]


def check_destination(folder: Path) -> None:
    """Raise now, before long work, if a model cannot be saved here. Creates nothing."""
    if not is_leader():
        return
    _check_replaceable(folder)
    check_writable(folder)
    check_writable(Path(gettempdir()))


def write_checkpoint(folder: Path, settings: Tree, arrays: Tree) -> None:
    """Save a model whole, or leave the previous one as it was. In a cluster, one process does."""
    if not is_leader():
        return
    _check_replaceable(folder)
    check_writable(folder, room=0)
    contents = _serialise(arrays)
    with taking_turns(folder):
        remove_partials(folder)
        written = partial_in(folder)
        for name, content in contents.items():
            (written / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(written / name, content)
        seal(written, {"format_version": FORMAT_VERSION, "jaxbearing": __version__} | settings)
        previous = _checkpoints(folder)
        written.rename(folder / f"checkpoint-{max(previous, default=0) + 1}")
        for path in previous.values():
            with suppress(OSError):  # Windows refuses while another job reads it.
                path.rename(partial_in(folder))


def seal(checkpoint: Path, settings: Tree) -> None:
    """Put the settings beside the arrays, with the checksum of both."""
    sealed = json.loads(json.dumps(settings | {"files": [*_files(checkpoint)]}))
    sealed["sha256"] = _checksum(checkpoint, sealed)
    write_atomically(checkpoint / SETTINGS, json.dumps(sealed, indent=1).encode())


@contextmanager
def opening(folder: Path) -> Iterator[tuple[Tree, Tree]]:
    """A model's settings and arrays. If the block cannot make sense of them, they are damaged."""
    try:
        yield _read_newest(folder)
    except (InputError, PermissionError):
        raise
    except Exception as error:
        raise InputError(
            "it is damaged, or was edited after it was saved. Copy it again, or train it again."
        ) from error


def _read_newest(folder: Path) -> tuple[Tree, Tree]:
    checkpoints = _checkpoints(folder)
    try:
        if not checkpoints:
            cause = "it is not a model" if folder.exists() else "there is no such folder"
            raise InputError(f"{cause}. Name the folder that `jaxbearing train --out` wrote.")
        return _read(checkpoints[max(checkpoints)].absolute())
    except Exception:
        if _checkpoints(folder) == checkpoints:
            raise
    return _read_newest(folder)  # Another job has replaced it meanwhile.


def _read(checkpoint: Path) -> tuple[Tree, Tree]:
    settings = json.loads((checkpoint / SETTINGS).read_bytes())
    if (version := settings["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"it has format version {version}, and this jaxbearing reads version "
            f"{FORMAT_VERSION}. Upgrade jaxbearing."
        )
    if settings["sha256"] != _checksum(checkpoint, settings):
        raise ValueError("The checksum differs.")
    try:
        return settings, _checkpointer().restore(checkpoint)
    except Exception as error:  # Orbax and its storage layer raise many kinds, this one too
        raise InputError(
            "it is whole, but Orbax cannot read it. Move it to a folder with no unusual character "
            "in its path, or upgrade orbax-checkpoint."
        ) from error


def _serialise(arrays: Tree) -> dict[str, bytes]:
    """Orbax's files, made elsewhere: under a path such as `rig [2]` it silently loses arrays."""
    with explaining_failure(Path(gettempdir())), TemporaryDirectory(prefix=OWN_PREFIX) as scratch:
        checkpoint = Path(scratch, "checkpoint").absolute()
        try:
            _checkpointer().save(checkpoint, jax.device_get(arrays))
            _checkpointer().restore(checkpoint)
        except ValueError as error:  # as its storage layer reports a full disk
            raise OSError(str(error).partition(" [")[0]) from error
        return {name: path.read_bytes() for name, path in _files(checkpoint).items()}


def _checksum(checkpoint: Path, settings: Tree) -> str:
    """Neither the layout of the JSON file counts, nor any file that a system adds later."""
    digest = hashlib.sha256(json.dumps(settings | {"sha256": None}, sort_keys=True).encode())
    present = _files(checkpoint)
    for name in settings["files"]:
        with present[name].open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files(checkpoint: Path) -> dict[str, Path]:
    paths = (path for path in checkpoint.rglob("*") if path.is_file() and path.name != SETTINGS)
    return {path.relative_to(checkpoint).as_posix(): path for path in sorted(paths)}


def _checkpointer() -> Any:
    """One that waits for no other process of a cluster job, as each holds the whole model."""
    import orbax.checkpoint as ocp

    own = jax.process_index()
    alone = ocp.options.MultiprocessingOptions(primary_host=own, active_processes={own})
    handler = ocp.PyTreeCheckpointHandler(multiprocessing_options=alone)
    return ocp.Checkpointer(handler, multiprocessing_options=alone)


def _check_replaceable(folder: Path) -> None:
    is_empty = all(path.name.startswith(OWN_PREFIX) for path in folder.glob("*"))
    if not is_empty and not _checkpoints(folder):
        raise InputError(
            f"{folder} is not empty and is not a model, so it stays as it is. "
            "Choose a new folder, an empty one, or that of a model to replace."
        )


def _checkpoints(folder: Path) -> dict[int, Path]:
    paths = (settings.parent for settings in folder.glob(f"checkpoint-*/{SETTINGS}"))
    return {int(m[1]): p for p in paths if (m := re.fullmatch(r"checkpoint-(\d+)", p.name))}
