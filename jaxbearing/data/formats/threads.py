"""Parse the parts of a large file side by side. The libraries release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_THREADS = 8


def in_threads(parse: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """The result for each part, in order."""
    if len(parts) == 1:
        return [parse(parts[0])]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(parse, parts))
