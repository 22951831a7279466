"""Writing into a user's folder without ever harming what else is there.

A hidden ledger lists a fingerprint, of name and content, of each file written. A file may be
replaced only if its fingerprint is listed. The ledger only grows, and grows before the files are
written, so wherever a job is cut short the next one still knows which files are the program's.
"""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PureWindowsPath

from jaxbearing.errors import InputError
from jaxbearing.files import (
    OWN_PREFIX,
    as_path,
    check_writable,
    explaining_failure,
    remove_partials,
    taking_turns,
    write_atomically,
)

_LEDGER = f"{OWN_PREFIX}written"


def check_folder(folder: str | Path, names: Iterable[str] = ()) -> None:
    """Raise now, before long work, if `write_folder` would refuse these names. Creates nothing."""
    folder = as_path(folder)
    _check_places(folder, list(names))
    check_writable(folder)


def write_folder(folder: str | Path, files: Mapping[str, str | bytes]) -> None:
    """Write each file whole, text as UTF-8. If any name clashes, write none of them.

    Args:
        folder: Created if it is missing. Jobs that share it take turns.
        files: Contents by relative name, such as `"figures/loss.png"`.
    """
    folder = as_path(folder)
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    _check_places(folder, contents)
    with taking_turns(folder):
        _check_places(folder, contents)  # again, as the wait for a turn may have been long
        _add_to_ledger(folder, contents)
        for parent in _parents(folder, contents):
            parent.mkdir(parents=True, exist_ok=True)
            remove_partials(parent)
        for name, content in contents.items():
            write_atomically(folder / name, content)


def _check_places(folder: Path, names: Collection[str]) -> None:
    _check_names(names)
    for parent in _parents(folder, names):
        check_writable(parent, room=0)
    with explaining_failure(folder):
        # The ledger is read last, so that it lists whatever another job has written meanwhile.
        found = {name: _occupant(folder, name) for name in names if os.path.lexists(folder / name)}
        ledger = folder / _LEDGER
        written = set(ledger.read_bytes().split()) if ledger.exists() else set()
    if clashes := [name for name, fingerprint in found.items() if fingerprint not in written]:
        raise InputError(
            f"{folder} already holds {', '.join(clashes)}, which jaxbearing did not write or "
            "which changed since. Move what you want to keep, or choose another output folder."
        )


def _check_names(names: Collection[str]) -> None:
    """Names come from the program, so a bad one is its fault and no `InputError`."""
    paths = [PureWindowsPath(name) for name in names]  # reads both slashes and ignores case
    if any(path.anchor or ".." in path.parts for path in paths) or len(set(paths)) < len(paths):
        raise ValueError(f"Names must be distinct in any case and stay in the folder: {[*names]}")


def _parents(folder: Path, names: Iterable[str]) -> set[Path]:
    return {(folder / name).parent for name in names}


def _occupant(folder: Path, name: str) -> bytes | None:
    """The fingerprint of what has this name, or None if that is no plain file."""
    path = folder / name
    is_plain = path.is_file() and not path.is_symlink()
    return _fingerprint(name, path.read_bytes()) if is_plain else None


def _fingerprint(name: str, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(name) + b"\0" + content).hexdigest().encode()


def _add_to_ledger(folder: Path, contents: Mapping[str, bytes]) -> None:
    with (folder / _LEDGER).open("ab") as ledger:
        # Each entry starts its own line, so one that was cut short cannot spoil the next.
        ledger.writelines(b"\n" + _fingerprint(*file) for file in contents.items())
        ledger.flush()
        os.fsync(ledger.fileno())
