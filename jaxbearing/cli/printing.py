"""How every command prints. Users' text stays text, whatever markup it holds."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from jaxbearing.report.text import printable

if TYPE_CHECKING:
    from jaxbearing.report.table import Table

WIDE = 120  # columns, in which no number is folded over two lines


def show(*parts: "str | Table", style: str = "", wide: bool = False) -> None:
    """Print tables and lines. The terminal wraps a long line, so a path can be copied whole."""
    console = Console()
    console.width = max(console.width, WIDE * wide)
    for part in parts:
        if isinstance(part, str):
            console.print(Text(printable(part), style), soft_wrap=True)
        else:
            console.print(part)


def warn(warnings: Sequence[str]) -> None:
    """Print lines that must not be overlooked."""
    show(*(f"Warning: {warning}" for warning in warnings), style="bold red")


def exit_on(failures: Sequence[str]) -> None:
    """End with an error if any file could not be used."""
    if failures:
        sys.exit("\n".join(f"Error: {printable(failure)}" for failure in failures))
