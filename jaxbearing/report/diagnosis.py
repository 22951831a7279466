"""The page that shows why each recording got its verdict."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from jaxbearing.data.recording import Recording
from jaxbearing.evaluation.plant import Measurement
from jaxbearing.physics.evidence import PARTS
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.levels import VELOCITY_BAND
from jaxbearing.physics.spectra import HARMONICS
from jaxbearing.report.builder import PAGE
from jaxbearing.report.page import Block, Image, Note, Page, Section
from jaxbearing.report.signals import plot_spectrum, plot_waveform
from jaxbearing.report.style import COLOURS, new_figure, to_png
from jaxbearing.report.verdicts import recording_table, verdict_table

CSV = "diagnosis.csv"
FILES = (PAGE, CSV)
MOST_SHOWN = 24
FAULT_COLOURS = dict(zip(PARTS, COLOURS[1:], strict=False))

Opener = Callable[[Measurement], Recording]


def files(found: Sequence[Measurement], recording_of: Opener) -> dict[str, str | bytes]:
    """The page and the CSV file, by name."""
    usable = [each for each in found if not each.failed]
    shown = sorted(usable, key=lambda each: each.urgency, reverse=True)[:MOST_SHOWN]
    counts = Counter(each.verdict for each in found).most_common()
    tally = f"Recordings by verdict: {', '.join(f'{n:,} {verdict}' for verdict, n in counts)}."
    sections = [
        Section("Summary", [tally, verdict_table(found), *left_out(len(usable), "recordings")]),
        *(Section(each.file, evidence_blocks(each, recording_of)) for each in shown),
    ]
    table = recording_table(found).to_csv().encode("utf-8-sig")
    return {PAGE: Page("Bearing diagnosis", sections).to_html(), CSV: table}


def left_out(count: int, things: str) -> list[Block]:
    """A note, if there are too many to draw them all."""
    note = Note(f"Only the {MOST_SHOWN} most urgent of the {count:,} {things} are drawn below.")
    return [note] if count > MOST_SHOWN else []


def evidence_blocks(found: Measurement, recording_of: Opener) -> list[Block]:
    """The verdict, the levels, and the figure of the waveform, the band and the envelope."""
    blocks: list[Block] = [
        Note(f"Verdict: {found.verdict}. {found.reason}", found.verdict in PARTS)
    ]
    if found.failed:
        return blocks
    source = "found in the signal" if found.speed_confirmed else "as stated"
    facts = f"Shaft speed {found.rpm:.0f} rpm, {source}."
    if found.levels:
        facts += (
            f" Acceleration {found.levels.acceleration:.3g} m/s² RMS. Velocity "
            f"{found.levels.velocity:.3g} mm/s RMS from {'{:g} to {:g}'.format(*VELOCITY_BAND)} Hz."
        )
    return [*blocks, facts, _figure(found, recording_of(found))]


def plot_envelope_spectrum(ax: Axes, spectrum: np.ndarray, orders: FaultOrders) -> None:
    """Depth of modulation against order, with each fault's harmonics marked."""
    axis, depths = spectrum
    for mode, order in orders._asdict().items():
        lines = order * np.arange(1, HARMONICS + 1)
        style = {"color": FAULT_COLOURS[mode], "linewidth": 0.9, "linestyles": "dashed"}
        ax.vlines(lines, 0, 1, transform=ax.get_xaxis_transform(), label=mode, **style)  # type: ignore[arg-type]
    ax.plot(axis, depths, color=COLOURS[0], linewidth=0.8)
    ax.set(xlim=(0, axis[-1]), xlabel="Order (times shaft speed)", ylabel="Depth of modulation")
    ax.set_ylim(0, 1.15 * max(depths[axis > 0.2].max(initial=0), 0.1))
    ax.legend(ncols=len(PARTS), loc="lower right", bbox_to_anchor=(1, 1), frameon=False)


def _figure(found: Measurement, recording: Recording) -> Image:
    figure, axes = new_figure(rows=1 if found.spectrum is None else 3)
    plot_waveform(axes[0], recording.samples, recording.fs, recording.unit)
    if found.spectrum is None or found.band is None or found.orders is None:
        return Image(to_png(figure), "The waveform.")
    low, high = found.band
    plot_spectrum(axes[1], recording.samples, recording.fs, recording.unit)
    axes[1].axvspan(low, high, color="0.88", zorder=0)
    plot_envelope_spectrum(axes[2], found.spectrum, found.orders)
    caption = (
        f"The waveform; its spectrum, with the band from {low:.0f} to {high:.0f} Hz shaded; and "
        "that band's squared envelope spectrum, with each fault's harmonics dashed."
    )
    return Image(to_png(figure), caption)
