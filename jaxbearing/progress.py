"""Long work reports how far it has come. Only the outermost caller decides to draw a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_display: ContextVar[Progress | None] = ContextVar("display", default=None)


@contextmanager
def progress_bars() -> Iterator[None]:
    """Draw the progress of everything inside the block on standard error."""
    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as display:
        if console.is_terminal:
            console.show_cursor()  # A killed job would leave it hidden.
        token = _display.set(display)
        try:
            yield
        finally:
            _display.reset(token)


@contextmanager
def task(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Declare `total` units of work, and get the function that reports some of them done."""
    display = _display.get()
    if display is None:
        yield lambda done: None
        return
    bar = display.add_task(description, total=total)
    try:
        yield lambda done: display.advance(bar, done)
    finally:
        display.remove_task(bar)
