"""How figures look and are saved, with no use of pyplot and no change to matplotlib's settings."""

import io
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font, get_font_names
from matplotlib.text import Text

from jaxbearing.report.text import printable

# Okabe and Ito's palette for colour-blind readers, less its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">")
COLOUR_MAP = "viridis"

# Matplotlib's own font has no Chinese, Japanese or Korean. These come with the common systems.
_EAST_ASIAN_FONTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    *("Hiragino Sans GB", "Arial Unicode MS"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei"),
)


def class_style(index: int) -> dict[str, Any]:
    """Keywords for `plot` or `scatter`. No two of the first 70 share both colour and marker.

    >>> class_style(7)
    {'color': '#0072B2', 'marker': '*'}
    """
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def literal(text: object) -> str:
    """Users' text for a title, label or legend, where matplotlib will draw it as it is."""
    escaped = "".join(map(_drawable, printable(str(text)))).replace("$", r"\$")
    # A legend leaves out any label that starts with an underscore.
    return "\N{ZERO WIDTH SPACE}" + escaped if escaped.startswith("_") else escaped


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] | None = None, **subplots: Any
) -> tuple[Figure, list[Axes]]:
    """A figure as wide as a page, or of `size` in inches, and its axes row by row.

    Other keywords, such as `sharex`, go to `Figure.subplots`.
    """
    figure = Figure(figsize=size or (9, 0.6 + 2.4 * rows), layout="constrained")
    axes = list(np.ravel(figure.subplots(rows, columns, squeeze=False, **subplots)))
    for ax in axes:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
    return figure, axes


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG file, sharp enough to print."""
    return _save(figure, format="png")


def to_pdf(figure: Figure) -> bytes:
    """The figure as a PDF file. It holds no date, so a rerun gives the same bytes."""
    return _save(figure, format="pdf", metadata={"CreationDate": None})


def _installed() -> list[str]:
    return sorted(set(_EAST_ASIAN_FONTS) & set(get_font_names()))


@cache
def _drawable(character: str) -> str:
    """The character, or its number if no font has it: boxes would make labels look alike."""
    fonts = (get_font(findfont(FontProperties(family=[f]))) for f in ("DejaVu Sans", *_installed()))
    known = character.isascii() or any(font.get_char_index(ord(character)) for font in fonts)
    return character if known else ascii(character)[1:-1]


def _save(figure: Figure, **options: Any) -> bytes:
    installed = _installed()
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *installed])))
    file = io.BytesIO()
    figure.savefig(file, dpi=150, **options)
    return file.getvalue()
