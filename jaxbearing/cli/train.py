"""`jaxbearing train`."""

from collections.abc import Iterator
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING

import jaxbearing
from jaxbearing.cli.options import ReadingOptions
from jaxbearing.cli.printing import show
from jaxbearing.errors import InputError
from jaxbearing.progress import progress_bars

if TYPE_CHECKING:
    from jaxbearing.methods.model import Model

_METRICS = {
    "accuracy": "accuracy",
    "mode_accuracy": "accuracy of the mode alone",
    "auroc": "AUROC",
}


def train(
    data: str,
    /,
    *,
    out: Path | None = None,
    method: str = "robust",
    condition: list[str] | None = None,
    seed: int = 0,
    window: int | None = None,
    dry_run: bool = False,
    json: bool = False,
    reading: ReadingOptions | None = None,
) -> None:
    """Train a model on labelled recordings, and save it.

    Args:
        data: simulated, cwru, cwru-paper, cwru-both-ends, a manifest or a folder.
        out: The model's folder: a new one, an empty one, or that of a model to replace.
        method: robust for one machine, envelope for any rig, or another of benchmark's.
        condition: An operating point to include. By default, all.
        seed: Fixes the held-out splits and the initial weights.
        window: Samples in a window. By default, the method's choice.
        dry_run: Show the classes, the windows and the possible protocols, and train nothing.
        json: Print one JSON document and nothing else.
    """
    options = (reading or ReadingOptions()).keywords()
    if dry_run:
        from jaxbearing.cli.dry_run import show_outline

        show_outline(data, [method], None, condition, window, options, json=json)
        return
    if out is None:
        raise InputError("The model needs a folder. Name one with --out.")
    jaxbearing.set_up()
    with progress_bars():
        model = jaxbearing.train(
            data,
            out=out,
            method=method,
            condition=condition or (),
            seed=seed,
            window=window,
            **options,
        )
    if json:
        print(dumps({"model": str(out)} | model.to_json()))
    else:
        show(*_lines(model, out))


def _lines(model: "Model", out: Path) -> Iterator[str]:
    yield (
        f"Saved {out}: {model.method.name}, {len(model.classes)} classes, windows of "
        f"{model.window} samples at {model.fs:g} Hz."
    )
    for rank, each in enumerate(model.held_out):
        strictest = "" if rank else ", the strictest that the data allows"
        yield ""
        yield (
            f"Held-out {_METRICS[each.metric]}: {each.score:.2%} under the {each.protocol} "
            f"protocol{strictest}."
        )
        yield f"{each.summary} Of the held-out windows, {each.unknown:.0%} were unfamiliar."
    if model.notes:
        yield from ("", *model.notes)
