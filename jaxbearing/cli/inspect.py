"""`jaxbearing inspect`."""

from json import dumps
from pathlib import Path

from rich.console import Console

import jaxbearing
from jaxbearing.cli.options import ReadingOptions


def inspect(
    file: str,
    /,
    *,
    out: Path | None = None,
    json: bool = False,
    reading: ReadingOptions | None = None,
) -> None:
    """Show a file's channels, and flag what is wrong with them.

    Args:
        file: A recording in any format.
        out: A folder for plots of each channel's waveform, spectrum and energy matrix.
        json: Print one JSON document and nothing else.
    """
    from jaxbearing.report.inspection import channel_table, warnings
    from jaxbearing.report.text import printable

    if out is not None:
        jaxbearing.set_up()
    found = jaxbearing.inspect(file, out=out, **(reading or ReadingOptions()).keywords())
    if json:
        print(dumps(found.to_json()))
        return
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = max(console.width, 120)  # A number is never folded over two lines.
    console.print(channel_table(found.file, found.channels))
    for warning in warnings(found.channels):
        console.print(
            printable(f"Warning: {found.file}: {warning}"), style="yellow", soft_wrap=True
        )
    if out is not None:
        console.print(printable(f"Plots: {out / 'report.html'}"), soft_wrap=True)
