"""Start-up, as whole processes: `python -m benchmarks.start`."""

import sys
from collections.abc import Iterator

from benchmarks.timing import Row, Usage, print_table, time_process

# Our arguments to Python, and what a user of the peers imports for the same job.
JOBS = {
    "jaxbearing --help": (["-m", "jaxbearing", "--help"], None),
    "import jaxbearing.optim": (["-c", "import jaxbearing.optim"], "import torch"),
    "import train_many": (["-c", "from jaxbearing import train_many"], "import torch"),
}


def rows() -> Iterator[Row]:
    """The fastest of a few starts."""
    for name, (arguments, peer) in JOBS.items():
        ours, theirs = _start(arguments), (peer, _start(["-c", peer]).seconds) if peer else ()
        yield Row(name, ours.seconds, *theirs, peak_memory=ours.peak_memory)


def _start(arguments: list[str]) -> Usage:
    return min(time_process([sys.executable, *arguments]) for _ in range(3))


if __name__ == "__main__":
    print_table(rows())
