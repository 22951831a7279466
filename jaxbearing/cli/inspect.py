"""`jaxbearing inspect`."""

from json import dumps
from pathlib import Path

import jaxbearing
from jaxbearing.cli.options import ReadingOptions
from jaxbearing.cli.printing import show, warn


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

    if out is not None:
        jaxbearing.set_up()
    found = jaxbearing.inspect(file, out=out, **(reading or ReadingOptions()).keywords())
    if json:
        print(dumps(found.to_json()))
        return
    show(channel_table(found.file, found.channels), wide=True)
    warn([f"{found.file}: {warning}" for warning in warnings(found.channels)])
    if out is not None:
        show(f"Report: {out / 'report.html'}")
