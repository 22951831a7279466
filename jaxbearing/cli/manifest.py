"""`jaxbearing manifest`."""

import sys
from pathlib import Path

from jaxbearing.cli.options import ReadingOptions


def manifest(folder: Path, /, *, pattern: str, reading: ReadingOptions | None = None) -> None:
    """Draft a manifest from file names, and print it. Save it in the folder as manifest.csv.

    Args:
        folder: Where the recordings are. Its subfolders are searched too.
        pattern: How their paths end, with columns in braces and * for text to skip,
            such as '{mode}{severity}_{rpm}.mat' or '{mode}/{bearing_id}_*.wav'.
    """
    from dataclasses import asdict

    from jaxbearing.data.blame import listing
    from jaxbearing.data.drafting import draft
    from jaxbearing.report.text import printable

    reading = reading or ReadingOptions()
    reading.keywords()  # An unknown bearing is refused now, and not when the manifest is used.
    given = {column: value for column, value in asdict(reading).items() if value is not None}
    constants = {k: v if isinstance(v, str) else f"{v:.12g}" for k, v in given.items()}
    drafted = draft(folder, pattern, constants)
    if sys.stdout.isatty():
        print(*map(printable, drafted.to_csv().splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(drafted.to_csv().encode(errors="backslashreplace"))
    if drafted.unmatched:
        left_out = printable(listing(drafted.unmatched))
        print(f"Left out, as the pattern does not match them: {left_out}.", file=sys.stderr)
