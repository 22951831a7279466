"""What every benchmark needs: a stopwatch, a memory gauge and a table."""

import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text


class Row(NamedTuple):
    """One job: our seconds, the fastest peer's, and our peak memory in bytes.

    Attributes:
        share: Our useful operations per second, over the device's rate for large matrix products.
    """

    name: str
    ours: float
    peer_name: str = ""
    peer: float | None = None
    peak_memory: int | None = None
    share: float | None = None

    @property
    def ratio(self) -> float | None:
        """How many times faster than the peer we are."""
        return None if self.peer is None else self.peer / self.ours


class Usage(NamedTuple):
    """What a process took: seconds, and bytes resident at its peak."""

    seconds: float
    peak_memory: int


def best_of(job: Callable[[], object], repeats: int = 5, patience: float = 1.0) -> float:
    """The seconds of the fastest of `repeats` calls, after one that warms up.

    Slow jobs stop repeating after `patience` seconds. A JAX job must wait for its own result.
    """
    job()
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def fastest(seconds: Mapping[str, float]) -> tuple[str, float]:
    """The name and seconds of the peer to beat."""
    return min(seconds.items(), key=lambda peer: peer[1])


def time_process(command: Sequence[str], env: Mapping[str, str] | None = None) -> Usage:
    """Run a command to its end, sampling the memory of it and its children."""
    with tempfile.TemporaryFile() as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, env=env, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, _resident(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(max(0.005, min(0.1, (time.perf_counter() - start) / 50)))
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read().decode(errors='replace')}")
    return Usage(seconds, peak)


def print_table(rows: Iterable[Row]) -> None:
    """Print each job beside its peer."""
    titles = "ours", "peer", "ratio", "peak memory", "of peak rate"
    ours, *figures = (Column(title, justify="right") for title in titles)
    table = Table("job", ours, "fastest peer", *figures, box=None)
    for row in rows:
        table.add_row(
            Text(row.name),
            _duration(row.ours),
            Text(row.peer_name),
            "" if row.peer is None else _duration(row.peer),
            "" if row.ratio is None else f"{row.ratio:.1f}x",
            "" if row.peak_memory is None else f"{row.peak_memory / 1e6:.0f} MB",
            "" if row.share is None else f"{row.share:.0%}",
        )
    console = Console()
    console.width = console.width if console.is_terminal else 170
    console.print(table)


def _resident(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    return 0


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"
