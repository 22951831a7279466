"""Work side by side, in libraries that release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")


def in_threads(
    function: Callable[[Item], Done],
    items: Sequence[Item],
    report: Callable[[float], None] | None = None,
) -> list[Done]:
    """The result for each item, in order, from a thread for each core. `report` counts them."""
    if len(items) == 1:
        return [function(items[0])]
    results = []
    with ThreadPoolExecutor(cores()) as pool:
        for result in pool.map(function, items):
            results.append(result)
            if report:
                report(1)
    return results


def cores() -> int:
    """How many this process may use, which under a job scheduler is not all of the machine's."""
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
