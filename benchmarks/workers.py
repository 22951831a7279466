"""Jobs in processes of their own, which answer in a JSON file named by their last argument."""

import json
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jax

from benchmarks.timing import Usage, time_process

# PyTorch is tried as one process with threads and, on a CPU, as a process per core.
WORKERS = {1, (os.cpu_count() or 1) if jax.default_backend() == "cpu" else 1}


def describe(arrangement: str, workers: int) -> str:
    """A peer's name."""
    return f"PyTorch {arrangement}, {'a process per core' if workers > 1 else 'one process'}"


def ask(module: str, arguments: Sequence[object]) -> tuple[Any, Usage]:
    """Run one of this package's modules, and return its answer and what it took."""
    with TemporaryDirectory() as folder:
        out = Path(folder, "answer.json")
        command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, (*arguments, out))]
        usage = time_process(command)
        return json.loads(out.read_bytes()), usage


def ask_each(module: str, calls: Sequence[Sequence[object]]) -> list[Any]:
    """The answers of several processes that run at once."""
    with ThreadPoolExecutor(len(calls)) as pool:
        return [answer for answer, _ in pool.map(partial(ask, module), calls)]
