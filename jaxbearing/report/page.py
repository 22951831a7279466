"""One self-contained HTML page, described by plain values so that none needs its own template."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field

from jaxbearing import __version__
from jaxbearing.report.table import Table
from jaxbearing.report.templates import render


@dataclass(frozen=True)
class Note:
    """A paragraph set apart from the rest."""

    text: str
    warning: bool = False


@dataclass(frozen=True)
class Image:
    """A figure, as `style.to_png` gives it. The caption also stands in for it in screen readers."""

    png: bytes = field(repr=False)
    caption: str

    @property
    def url(self) -> str:
        """The picture itself, in the form of an address."""
        return "data:image/png;base64," + b64encode(self.png).decode()


Block = str | Note | Table | Image


@dataclass(frozen=True)
class Section:
    """A heading and what stands under it. A string is a paragraph of plain text."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    """A page that runs no script and loads nothing, so it can be mailed, archived or printed.

    >>> page = Page("Pump <2>", [Section("Verdict", ["Outer race.", Note("Check the speed.")])])
    >>> "<h1>Pump &lt;2&gt;</h1>" in page.to_html()
    True
    """

    title: str
    sections: Sequence[Section]
    subtitle: str = ""

    def to_html(self) -> str:
        """The whole document."""
        return render("page.html", page=self, version=__version__)
