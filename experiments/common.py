"""What all experiments share: the command line, the store, and printing and saving the report."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from rich.console import Console

import jaxbearing
from jaxbearing.api.benchmark import STORE
from jaxbearing.data.sources import Source
from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.methods.method import Method
from jaxbearing.methods.network import Network
from jaxbearing.methods.table import get_method
from jaxbearing.progress import progress_bars
from jaxbearing.report.builder import PAGE, Report
from jaxbearing.report.folder import check_folder, write_folder
from jaxbearing.report.page import Note
from jaxbearing.report.prose import describe_methods, describe_software
from jaxbearing.report.scores import audit_table, divergence_warnings
from jaxbearing.report.table import Table
from jaxbearing.report.text import printable

SPLITS, QUICK_SPLITS, QUICK_EPOCHS = 20, 2, 5
SUMMARY = "Summary"  # the first section, which holds the warnings
QUICK = "Quick run, with fewer splits and epochs: these figures show only that the code runs."


class Experiment(Report):
    """A report that runs its own benchmarks, and prints each table as it is added."""

    def __init__(self, title: str, out: Path, *, quick: bool = False) -> None:
        super().__init__(title, "Quick run" if quick else "")
        self.out, self.quick = out, quick
        self._found: list[Benchmark] = []
        self._console = Console(markup=False, highlight=False, emoji=False)
        self.section(SUMMARY)
        if quick:
            self.warn(QUICK)

    def method(self, method: str | Method, quick_epochs: int = QUICK_EPOCHS) -> Method:
        """A method as this run trains it: a network gets few epochs in a quick run."""
        method = get_method(method)
        if not self.quick or not isinstance(method.learner, Network):
            return method
        epochs = min(method.learner.epochs, quick_epochs)
        return replace(method, learner=replace(method.learner, epochs=epochs))

    def splits(self, full: int = SPLITS) -> int:
        """How many splits this run uses where a full one uses `full`."""
        return min(full, QUICK_SPLITS) if self.quick else full

    def benchmark(
        self, data: Source, methods: Sequence[str | Method], splits: int = SPLITS, **options: Any
    ) -> Benchmark:
        """`jaxbearing.benchmark`, shortened in a quick run. No result is ever computed twice."""
        with progress_bars():
            found = jaxbearing.benchmark(
                data,
                method=[self.method(method) for method in methods],
                splits=self.splits(splits),
                **{"store": self.out / STORE} | options,
            )
        self._found.append(found)
        for warning in divergence_warnings(found.results):
            self.warn(f"{_data_name(found)}: {warning}")
        return found

    def warn(self, text: str) -> None:
        """Print a warning, and put it at the top of the page."""
        self._console.print(f"Warning: {printable(text)}\n", style="bold red")
        self._sections[SUMMARY].append(Note(text, warning=True))

    def table(self, name: str, table: Table) -> None:
        """Add a table, print it and save its files."""
        if self.quick:
            table = replace(table, title=f"{table.title} (quick run)")
        super().table(name, table)
        self._console.print(table, "")
        write_folder(self.out, table.files(f"tables/{name}"))

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Add a figure. That of a quick run is marked, as its file travels with no caption."""
        if self.quick:
            figure.text(0.002, 0.005, "Quick run", size=7, color="grey")
        super().figure(name, figure, caption)

    def finish(self) -> None:
        """Close with what all benchmarks noted and how they were run, and save everything."""
        notes = dict.fromkeys(note for found in self._found for note in found.notes)
        self.section("What the scores cannot show", *map(Note, notes))
        if audits := {_data_name(found): found.audit for found in self._found}:
            super().table("audit", audit_table(audits))
        flagged = {f.check: None for audit in audits.values() for f in audit if f.flag}
        if flagged:
            self.warn(
                f"The audit flagged the recordings' {' and '.join(flagged)}. "
                "Its table is near the end of the report."
            )
        self.section("Methods", *describe_methods(r for found in self._found for r in found))
        self.add(*(describe_software(found.environment) for found in self._found[:1]))
        write_folder(self.out, self.files())
        for line in *notes, f"Report: {self.out / PAGE}":
            self._console.print(printable(line))


def _data_name(found: Benchmark) -> str:
    conditions = ", ".join(found.settings["conditions"])
    return found.data["name"] + (f" at {conditions}" if conditions else "")


def run(
    name: str,
    title: str,
    parts: Sequence[Callable[[Experiment], None]],
    arguments: Sequence[str] | None = None,
) -> None:
    """The command `python -m experiments.NAME`: do each part in turn, and save the report."""
    parser = argparse.ArgumentParser(prog=f"python -m experiments.{name}", description=title)
    parser.add_argument("--quick", action="store_true", help="2 splits and few epochs")
    parser.add_argument(
        "--out",
        type=Path,
        help=f"folder for the report: results/{name}, or results/{name}/quick with --quick. "
        "Run again to go on after an interruption",
    )
    options = parser.parse_args(arguments)
    out = options.out or Path("results", name, "quick" if options.quick else "")
    try:
        check_folder(out, [PAGE])
        experiment = Experiment(title, out, quick=options.quick)
        for part in parts:
            part(experiment)
        experiment.finish()
    except (jaxbearing.InputError, OSError) as error:
        sys.exit(f"Error: {error}")
