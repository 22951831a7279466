"""`jaxbearing benchmark`."""

from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import jaxbearing
from jaxbearing.cli.options import ReadingOptions
from jaxbearing.cli.printing import show, warn
from jaxbearing.progress import progress_bars

if TYPE_CHECKING:
    from jaxbearing.evaluation.benchmark import Benchmark


def benchmark(
    data: str = "simulated",
    /,
    *,
    method: list[str] | None = None,
    protocol: list[str] | None = None,
    condition: list[str] | None = None,
    snr: list[float] | None = None,
    noise: Literal["window", "fixed"] = "window",
    learning_rate: list[float] | None = None,
    splits: int = 20,
    seed: int = 0,
    window: int | None = None,
    per_class: int | None = None,
    precision: Literal["float32", "bfloat16"] | None = None,
    device: Literal["cpu", "gpu", "tpu"] | None = None,
    distributed: bool = False,
    out: Path | None = None,
    dry_run: bool = False,
    json: bool = False,
    reading: ReadingOptions | None = None,
) -> None:
    """Score methods over many splits of a data set.

    Args:
        data: simulated, cwru, cwru-paper, cwru-both-ends, a manifest or a folder.
        method: robust (the default), envelope, ahdcnn, hdcnn, multipath, wdcnn, forest and
            more. Repeat it to compare methods on the same splits.
        protocol: random, blocked, condition, bearing or fixed. By default blocked, condition
            and bearing, as far as the data allows.
        condition: An operating point to include. By default, all.
        snr: Add white noise at this signal-to-noise ratio in dB, as in --snr=-4.
        noise: What --snr is relative to: each window's own power, or a fixed power of 1.
        learning_rate: Train at this rate. Repeat it for a sweep.
        splits: How many times each protocol is repeated.
        seed: Fixes the splits, the initial weights and the noise.
        window: Samples in a window. By default the power of two nearest 85 ms.
        per_class: Train on at most this many windows of each class.
        precision: What networks compute in while they train. By default float32.
        device: Where to compute. By default, the fastest kind that JAX finds.
        distributed: Share the runs among the processes of a cluster job.
        out: A folder for the report. Run again to go on after an interruption.
        dry_run: Show the classes, the windows and the possible protocols, and train nothing.
        json: Print one JSON document and nothing else.
    """
    options = (reading or ReadingOptions()).keywords()
    if dry_run:
        from jaxbearing.cli.dry_run import show_outline

        show_outline(data, method, protocol, condition, window, options, json=json)
        return
    from jaxbearing.training.processes import is_leader

    jaxbearing.set_up(device, distributed=distributed)
    with progress_bars():
        found = jaxbearing.benchmark(
            data,
            method=method,
            protocol=protocol,
            condition=condition,
            snr=snr,
            noise=noise,
            learning_rate=learning_rate,
            splits=splits,
            seed=seed,
            window=window,
            per_class=per_class,
            precision=precision,
            out=out,
            **options,
        )
    if not is_leader():
        return
    if json:
        print(dumps(found.to_json()))
    else:
        _show(found, out)


def _show(found: "Benchmark", out: Path | None) -> None:
    from jaxbearing.report.scores import score_tables, warnings

    for table in score_tables(found).values():
        show(table, "")
    show(*found.notes)
    warn(warnings(found))
    if out is not None:
        show(f"Report: {out / 'report.html'}")
