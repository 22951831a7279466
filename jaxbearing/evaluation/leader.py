"""In a job of several processes only the first touches the disk, so that all act alike."""

from collections.abc import Callable
from typing import ParamSpec

import jax
import numpy as np

from jaxbearing.errors import InputError
from jaxbearing.training.processes import gather, is_leader

Arguments = ParamSpec("Arguments")


def by_leader(
    action: Callable[Arguments, bytes | None], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> bytes:
    """The first process acts. All must call this, and get its answer or raise its `InputError`."""
    if jax.process_count() == 1:
        return action(*args, **kwargs) or b""
    answer, complaint = b"", b""
    if is_leader():
        try:
            answer = action(*args, **kwargs) or b""
        except InputError as error:
            complaint = str(error).encode(errors="backslashreplace")
    if complaint := _leaders(complaint):
        raise InputError(complaint.decode())
    return _leaders(answer)


def _leaders(own: bytes) -> bytes:
    """The first process's bytes."""
    (size,) = gather(np.array([len(own)]), 1)
    return gather(np.frombuffer(own.ljust(size), np.uint8), size).tobytes() if size else b""
