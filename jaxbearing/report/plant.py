"""The page that ranks a plant's measuring points and shows their trends."""

from datetime import datetime

from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter

from jaxbearing.evaluation.plant import Plant, Point
from jaxbearing.physics.evidence import PARTS
from jaxbearing.physics.trend import PERSISTENCE, limits
from jaxbearing.report.builder import PAGE
from jaxbearing.report.diagnosis import (
    FAULT_COLOURS,
    MOST_SHOWN,
    Opener,
    evidence_blocks,
    left_out,
)
from jaxbearing.report.page import Block, Image, Note, Page, Section
from jaxbearing.report.style import new_figure, to_png
from jaxbearing.report.verdicts import ranking_table, recording_table, silence, when

RANKING, RECORDINGS = "plant.csv", "recordings.csv"
FILES = (PAGE, RANKING, RECORDINGS)


def files(plant: Plant, recording_of: Opener) -> dict[str, str | bytes]:
    """The page and the two CSV files, by name."""
    points = plant.points
    failures = [Note(each.reason, warning=True) for each in plant.measurements if each.failed]
    sections = [
        Section("Ranking", [ranking_table(plant), *left_out(len(points), "points")]),
        *([Section("Files that could not be used", failures)] if failures else []),
        *(
            Section(f"{rank}. {point.name}", _point_blocks(point, recording_of))
            for rank, point in enumerate(points[:MOST_SHOWN], 1)
        ),
    ]
    tables = {
        RANKING: ranking_table(plant, full=True),
        RECORDINGS: recording_table(plant.measurements),
    }
    page = Page("Bearings of the plant", sections).to_html()
    return {PAGE: page} | {name: t.to_csv().encode("utf-8-sig") for name, t in tables.items()}


def plot_trend(ax: Axes, point: Point) -> None:
    """Each fault's share of the vibration over time, with the onset and its limit marked."""
    history = point.history
    times: list = [
        index if each.time is None else each.time for index, each in enumerate(history, 1)
    ]
    for mode in PARTS:
        shares = [each.shares[mode] * (each.scores[mode] > 0) for each in history]
        ax.plot(times, shares, ".-", color=FAULT_COLOURS[mode], linewidth=0.9, label=mode)
    if point.onset:
        position, mode = point.onset
        ax.axhline(limits(history)[mode], color=FAULT_COLOURS[mode], linewidth=0.9, linestyle=":")
        ax.axvline(times[position], color="black", linewidth=0.9, label="first persists")
    if isinstance(times[0], datetime):
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    ax.set(xlabel="Recording" if history[0].time is None else "Time", ylabel="Depth of modulation")
    ax.set_ylim(0, max(ax.get_ylim()[1], 0.5))
    ax.legend(ncols=len(PARTS) + 1, loc="lower right", bbox_to_anchor=(1, 1), frameon=False)


def _point_blocks(point: Point, recording_of: Opener) -> list[Block]:
    blocks: list[Block] = [Note(text, warning=True) for text in [silence(point)] if text]
    if len(point.history) > 1:
        figure, (ax,) = new_figure()
        plot_trend(ax, point)
        caption = f"No fault's evidence has stayed raised for {PERSISTENCE} recordings."
        if point.onset and point.since:
            caption = (
                f"Evidence for the {PARTS[point.onset.mode]} first persists from "
                f"{when(point.since)}. The dotted limit comes from this point's early recordings."
            )
        blocks.append(Image(to_png(figure), caption))
    latest = point.latest
    return [*blocks, f"Latest evidence: {latest.file}", *evidence_blocks(latest, recording_of)]
