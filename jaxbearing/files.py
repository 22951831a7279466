"""Writing a file so that no reader, crash or full disk ever leaves half of it."""

import os
from pathlib import Path
from secrets import token_hex


def write_atomically(path: Path, content: bytes) -> None:
    """Give `path` the whole of `content`, or raise `OSError` and leave it as it was."""
    # Not `tempfile`, whose files only their owner may read, whatever the user's umask.
    partial = path.with_name(f".jaxbearing-{token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
