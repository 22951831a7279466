"""One table, written for spreadsheets, papers, pages and the terminal. Text stays text in each."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import rich.box
import rich.console
import rich.table
from rich.text import Text

from jaxbearing.report.text import printable

Cell = str | float | None

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?", re.ASCII)
_MISSING = "\N{EN DASH}"
_LONGEST_LINE = 50  # LaTeX wraps a column with a longer cell
_NOT_IN_PDFTEX = re.compile(
    "[^ -~À-ÏÑ-Ýß-ïñ-ýĀ-ăĆ-ďĞğİıŁ-ńŇňŐ-œŘ-šŤťŮ-űŹ-ž°µ²³\u2013\u2014\u2018\u2019“”…]+"
)
_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # else arguments of the last \\
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "\N{MINUS SIGN}": "$-$",
    }
)


@dataclass(frozen=True)
class Table:
    """A titled table. `rich.print` shows it in the terminal, and a `Section` on a page.

    A cell is text, a number, or None where there is no value. Numbers are shown to six digits,
    and go to CSV in full. For any other format, pass text.

    >>> print(Table("Noise", ["SNR (dB)", "note"], [[-8, "a|b"]]).to_markdown())
    ### Noise
    <BLANKLINE>
    | SNR (dB) | note |
    | ---: | :--- |
    | -8 | a\\|b |
    <BLANKLINE>
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def __post_init__(self) -> None:
        if any(len(row) != len(self.header) for row in self.rows):
            raise ValueError(f"Each row of {self.title!r} needs {len(self.header)} cells.")

    def shown(self, escape: Callable[[str], str] = str) -> list[list[str]]:
        """The header and then the rows, as the text that a reader sees."""
        return [[escape(_show(cell)) for cell in row] for row in (self.header, *self.rows)]

    def numeric_columns(self) -> list[bool]:
        """Which columns to align right: those whose every value starts with a number."""
        return [
            all(cell in ("", _MISSING) or _NUMBER.match(cell) for cell in column[1:])
            for column in zip(*self.shown(), strict=True)
        ]

    def to_csv(self) -> str:
        """The header and rows alone, with nothing that a spreadsheet would take for a formula."""
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(_for_spreadsheet, row) for row in (self.header, *self.rows))
        return text.getvalue()

    def to_markdown(self) -> str:
        """A heading, a pipe table and the caption."""
        header, *rows = self.shown(_escape_markdown)
        rule = ["---:" if numeric else ":---" for numeric in self.numeric_columns()]
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        title, caption = (_escape_markdown(printable(t)) for t in (self.title, self.caption))
        parts = title and f"### {title}", grid, caption and f"*{caption}*"
        return "\n\n".join(filter(None, parts)) + "\n"

    def to_latex(self) -> str:
        """A `table` float. It needs booktabs, and a Unicode engine for scripts other than Latin."""
        header, *rows = (" & ".join(row) + r" \\" for row in self.shown(_escape_latex))
        widths = (max(map(len, column)) for column in zip(*self.shown(), strict=True))
        columns = "".join(
            r"p{0.45\linewidth}" if width > _LONGEST_LINE else "r" if numeric else "l"
            for width, numeric in zip(widths, self.numeric_columns(), strict=True)
        )
        caption = ". ".join(filter(None, (self.title, self.caption)))
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_escape_latex(printable(caption))}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def to_html(self) -> str:
        """A `<table>` to put in a page."""
        from jaxbearing.report.templates import render  # the terminal has no use for Jinja

        return render("table.html", table=self)

    def files(self, stem: str) -> dict[str, bytes]:
        """The CSV, Markdown and LaTeX files, for `write_folder`."""
        return {
            f"{stem}.csv": self.to_csv().encode("utf-8-sig"),  # Excel needs the mark to see UTF-8
            f"{stem}.md": self.to_markdown().encode(),
            f"{stem}.tex": self.to_latex().encode(),
        }

    def __rich__(self) -> rich.console.Group:
        header, *rows = self.shown()
        grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name, numeric in zip(header, self.numeric_columns(), strict=True):
            grid.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
        for row in rows:
            grid.add_row(*map(Text, row))
        title = [Text(printable(self.title), "bold")] if self.title else []
        caption = [Text(printable(self.caption), "dim")] if self.caption else []
        return rich.console.Group(*title, grid, *caption)


def _is_missing(cell: object) -> bool:
    return cell is None or (isinstance(cell, Real) and math.isnan(cell))


def _show(cell: object) -> str:
    if _is_missing(cell):
        return _MISSING
    if isinstance(cell, Real) and not isinstance(cell, Integral):
        return f"{cell:.6g}"
    return printable(str(cell))


def _for_spreadsheet(cell: object) -> object:
    if _is_missing(cell):
        return None
    if isinstance(cell, Real) and math.isfinite(cell):
        return cell
    text = printable(str(cell))
    is_formula = text.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return "'" + text if is_formula else text


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", text)


def _escape_latex(text: str) -> str:
    text = unicodedata.normalize("NFC", text).translate(_LATEX_ESCAPES)
    text = re.sub(r"(?<![^\s(])-(?=\.?\d)", "$-$", text)  # a minus sign, not a hyphen
    text = re.sub("-(?=-)", "-{}", text)  # two hyphens, not a dash
    return _NOT_IN_PDFTEX.sub(lambda found: _by_engine(found[0]), text)


def _by_engine(text: str) -> str:
    """The text for a Unicode engine. pdfLaTeX would stop at it, so it gets a stand-in."""
    return rf"{{\ifdefined\Umathchar {text}\else {''.join(map(_stand_in, text))}\fi}}"


def _stand_in(character: str) -> str:
    """A Latin letter without its accent, or else the character's number."""
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() and base.isalpha() else f"[U+{ord(character):04X}]"
