"""Writing so that no reader, other job, crash or full disk ever meets half a file."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from jaxbearing.errors import InputError

OWN_PREFIX = ".jaxbearing-"  # of all hidden files that the program makes
ROOM = 10_000_000  # bytes, which hold a usual model or report


def as_path(name: str | os.PathLike[str]) -> Path:
    """A path as a user gave it. `Path.expanduser` would raise at a name such as `~$rig.xlsx`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def write_atomically(path: Path, content: bytes) -> None:
    """Give `path` the whole of `content`, or raise `OSError` and leave it as it was."""
    # Not `tempfile`, whose files only their owner may read, whatever the user's umask.
    partial = partial_in(path.parent)
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def partial_in(folder: Path) -> Path:
    """A new name for a file or folder that is not whole."""
    return folder / f"{OWN_PREFIX}{token_hex(8)}.partial"


def remove_partials(folder: Path) -> None:
    """Clear away what killed or failed jobs left. Only the job whose turn it is may do so."""
    for path in folder.glob(f"{OWN_PREFIX}*.partial"):
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Create a folder, and be the only job that writes in it. A killed job's turn ends with it."""
    from filelock import FileLock

    with explaining_failure(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{OWN_PREFIX}lock"):
            try:
                yield
            finally:
                remove_partials(folder)


def check_writable(folder: Path, room: int = ROOM) -> None:
    """Raise now, before long work, unless `room` bytes can be written here. Creates nothing."""
    with explaining_failure(folder):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Move it, or choose another folder.")
        with TemporaryFile(prefix=OWN_PREFIX, dir=nearest) as file:
            file.write(bytes(room))  # Free space as reported knows nothing of quotas.


@contextmanager
def explaining_failure(folder: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a message with a remedy."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Choose a folder that you may "
            f"write to and that has {ROOM / 1e6:g} MB or more free."
        ) from error
