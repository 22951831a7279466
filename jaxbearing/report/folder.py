"""Writing into a user's folder without ever harming what else is there.

A hidden ledger lists a fingerprint, of name and content, of each file written. A file may be
replaced only if its fingerprint is listed. The ledger only grows, and grows before the files are
written, so wherever a job is cut short the next one still knows which files are the program's.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryFile

from filelock import FileLock

from jaxbearing.errors import InputError
from jaxbearing.files import write_atomically

_LEDGER = ".jaxbearing-written"
_LOCK = ".jaxbearing-lock"


def check_folder(folder: str | Path, names: Iterable[str] = ()) -> None:
    """Raise now, before long work, if `write_folder` would refuse these names. Creates nothing."""
    folder, names = Path(folder), list(names)
    _check_names(names)
    with _explaining_failure(folder):
        for parent in {folder, *((folder / name).parent for name in names)}:
            _check_writable(parent)
        ledger = folder / _LEDGER
        written = set(ledger.read_bytes().split()) if ledger.exists() else set()
        clashes = [name for name in names if not _is_replaceable(folder, name, written)]
    if clashes:
        raise InputError(
            f"{folder} already holds {', '.join(clashes)}, which jaxbearing did not write or "
            "which changed since. Move what you want to keep, or choose another output folder."
        )


def write_folder(folder: str | Path, files: Mapping[str, str | bytes]) -> None:
    """Write each file whole, text as UTF-8. If any name clashes, write none of them.

    Args:
        folder: Created if it is missing. Jobs that share it take turns.
        files: Contents by relative name, such as `"figures/loss.png"`.
    """
    folder = Path(folder)
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    check_folder(folder, contents)
    with _explaining_failure(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / _LOCK):
            check_folder(folder, contents)  # again, as the wait for the lock may have been long
            _add_to_ledger(folder, contents)
            for name, content in contents.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(folder / name, content)


@contextmanager
def _explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. "
            "Choose an output folder that you may write to and that has free space."
        ) from error


def _check_names(names: list[str]) -> None:
    """Names come from the program, so a bad one is its fault and no `InputError`."""
    paths = [PureWindowsPath(name) for name in names]  # reads both slashes and ignores case
    if any(path.anchor or ".." in path.parts for path in paths) or len(set(paths)) < len(paths):
        raise ValueError(f"Names must be distinct in any case and stay in the folder: {names}")


def _check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Move it, or choose another output folder.")
    TemporaryFile(dir=nearest).close()


def _is_replaceable(folder: Path, name: str, written: set[bytes]) -> bool:
    path = folder / name
    if path.is_symlink() or not path.is_file():
        return not os.path.lexists(path)
    return _fingerprint(name, path.read_bytes()) in written


def _fingerprint(name: str, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(name) + b"\0" + content).hexdigest().encode()


def _add_to_ledger(folder: Path, contents: Mapping[str, bytes]) -> None:
    with (folder / _LEDGER).open("ab") as ledger:
        # Each entry starts its own line, so one that was cut short cannot spoil the next.
        ledger.writelines(b"\n" + _fingerprint(*file) for file in contents.items())
        ledger.flush()
        os.fsync(ledger.fileno())
