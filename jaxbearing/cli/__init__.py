"""The command line: argument parsing and printing, nothing else."""

import atexit
import gc
import io
import signal
import sys

from jaxbearing.errors import InputError
from jaxbearing.report.text import printable


def main(arguments: list[str] | None = None) -> None:
    """Run one command, by default this process's own. Bad input ends it with no traceback."""
    if arguments is None:
        _prepare_process()
    from jaxbearing.cli.commands import app  # late, so that Ctrl-C is provided for by now

    try:
        app(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {printable(str(error))}")
    except MemoryError:
        sys.exit("Error: out of memory. Use fewer or shorter recordings, or a smaller sweep.")


def _prepare_process() -> None:
    # Python's own handler would wait for the compiler and for threads. Ending at once is safe,
    # because every file is written whole or not at all.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for what its encoding lacks
    # Imports make many objects and little garbage. Sifting them takes a fifth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
