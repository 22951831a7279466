"""A report built block by block: one page, and a file of each table and figure on it."""

from collections.abc import Iterable

from matplotlib.figure import Figure

from jaxbearing.report.page import Block, Image, Page, Section
from jaxbearing.report.style import to_pdf, to_png
from jaxbearing.report.table import Table

PAGE = "report.html"


class Report:
    """Collects sections, and gives the files for `write_folder`.

    >>> report = Report("Pumps")
    >>> report.section("Scores", "All is well.")
    >>> report.table("scores", Table("Scores", ["pump"], [["A"]]))
    >>> list(report.files())
    ['report.html', 'tables/scores.csv', 'tables/scores.md', 'tables/scores.tex']
    """

    def __init__(self, title: str, subtitle: str = "") -> None:
        self.title, self.subtitle = title, subtitle
        self._sections: dict[str, list[Block]] = {}
        self._files: dict[str, bytes] = {}
        self._current = ""

    def section(self, title: str, *blocks: Block) -> None:
        """Start a section, or go back to the one with this title, and add to it."""
        self._current = title
        self.add(*blocks)

    def add(self, *blocks: Block) -> None:
        """Add paragraphs and notes to the current section."""
        self._sections.setdefault(self._current, []).extend(blocks)

    def table(self, name: str, table: Table) -> None:
        """Add a table, which is also saved as CSV, Markdown and LaTeX under `tables/`."""
        self._files |= table.files(f"tables/{name}")
        self.add(table)

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Add a figure, which is also saved as PNG and PDF under `figures/`."""
        png = to_png(figure)
        figure.set_layout_engine("none")  # it is laid out now, and doing that is the slow part
        self._files |= {f"figures/{name}.png": png, f"figures/{name}.pdf": to_pdf(figure)}
        self.add(Image(png, caption))

    def files(self) -> dict[str, bytes]:
        """The page and all that is on it, by file name."""
        sections = [Section(title, blocks) for title, blocks in self._sections.items() if blocks]
        return {PAGE: Page(self.title, sections, self.subtitle).to_html().encode()} | self._files


def file_names(tables: Iterable[str] = (), figures: Iterable[str] = ()) -> list[str]:
    """The files of a report with these tables and figures, for `check_folder`."""
    return [
        PAGE,
        *(f"tables/{name}.{kind}" for name in tables for kind in ("csv", "md", "tex")),
        *(f"figures/{name}.{kind}" for name in figures for kind in ("png", "pdf")),
    ]
