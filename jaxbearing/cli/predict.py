"""`jaxbearing predict`."""

from json import dumps
from pathlib import Path

import jaxbearing
from jaxbearing.cli.options import ReadingOptions
from jaxbearing.cli.printing import exit_on, show
from jaxbearing.errors import InputError
from jaxbearing.progress import progress_bars, task


def predict(
    model: Path,
    files: list[str],
    /,
    *,
    windows: bool = False,
    json: bool = False,
    reading: ReadingOptions | None = None,
) -> None:
    """Name the fault in recordings with a saved model.

    Args:
        model: The folder that train wrote.
        files: Recordings, or folders of them. One that cannot be used is reported, and the rest
            are still done.
        windows: Also give the answer for each window.
        json: Print one JSON document and nothing else.
    """
    from jaxbearing.data.given import unfolded
    from jaxbearing.report.predictions import prediction_table, window_table

    jaxbearing.set_up()
    options = (reading or ReadingOptions()).keywords()
    loaded = jaxbearing.load(model)
    files = [str(each) for each in unfolded(files)]
    predictions, entries, failures = [], [], []
    with progress_bars(), task("Predicting", len(files)) as report:
        for file in files:
            try:
                predictions.append(loaded.predict(file, **options))
                entries.append(predictions[-1].to_json(windows=windows and json))
            except InputError as error:
                failures.append(str(error))
                blank = dict.fromkeys(["mode", "severity", "at_least", "confidence"])
                entries.append({"file": file, **blank, "error": str(error)})
            report(1)
    if json:
        print(dumps(entries))
    elif predictions:
        by_window = map(window_table, predictions) if windows else ()
        show(*by_window, prediction_table(predictions))
    exit_on(failures)
