"""The commands. Each is imported only when it is run."""

from cyclopts import App, CycloptsPanel

from jaxbearing import __version__
from jaxbearing.report.text import printable

COMMANDS = {
    "benchmark": "Score methods over many splits of a data set.",
    "train": "Train a model on labelled recordings, and save it.",
    "predict": "Name the fault in recordings with a saved model.",
    "diagnose": "Name the fault from the physics, with no labels and no training.",
    "inspect": "Show a file's channels, and flag what is wrong with them.",
    "manifest": "Draft a manifest from file names.",
}

app = App(
    name="jaxbearing",
    help="Rolling-bearing fault diagnosis from vibration.",
    version=__version__,
    help_format="plaintext",
    error_formatter=lambda error: CycloptsPanel(printable(str(error))),
)
for name, summary in COMMANDS.items():
    app.command(f"jaxbearing.cli.{name}:{name}", name=name, help=summary)
