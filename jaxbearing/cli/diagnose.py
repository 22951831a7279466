"""`jaxbearing diagnose`."""

from json import dumps
from pathlib import Path

import jaxbearing
from jaxbearing.cli.options import ReadingOptions
from jaxbearing.cli.printing import exit_on, show
from jaxbearing.errors import InputError
from jaxbearing.progress import progress_bars


def diagnose(
    *files: str,
    manifest: str | None = None,
    unit: str | None = None,
    out: Path | None = None,
    json: bool = False,
    reading: ReadingOptions | None = None,
) -> None:
    """Name the fault from the physics, with no labels and no training.

    Args:
        files: Recordings in any format, or folders of them. They need a speed (--rpm) and a
            bearing (--bearing or --orders).
        manifest: In place of files, a table of a whole plant's recordings, with the columns
            file, machine, point, time, rpm and bearing.
        unit: Such as g, m/s2 or mm/s, for files that state none. With one, RMS levels are given.
        out: A folder for a page that shows the evidence, and for CSV files.
        json: Print one JSON document and nothing else.
    """
    if bool(files) == (manifest is not None):
        raise InputError("Name either recordings or a --manifest.")
    from jaxbearing.report.verdicts import ranking_table, silence, verdict_table

    options = {**(reading or ReadingOptions()).keywords(), "unit": unit, "out": out}
    jaxbearing.set_up()
    with progress_bars():
        if manifest is None:
            found = jaxbearing.diagnose_many(files, **options)
            document, table, notes = [each.to_json() for each in found], verdict_table(found), []
        else:
            plant = jaxbearing.diagnose_plant(manifest, **options)
            found, document, table = plant.measurements, plant.to_json(), ranking_table(plant)
            notes = [f"{point.name}: {text}" for point in plant.points if (text := silence(point))]
    if json:
        print(dumps(document))
    else:
        show(table, *notes, *([f"Report: {out / 'report.html'}"] if out else []), wide=True)
    exit_on([each.reason for each in found if each.failed])
