import matplotlib
import pytest

from jaxbearing.report import style
from jaxbearing.report.style import class_style, literal, new_figure, to_pdf, to_png


def test_seventy_classes_look_different():
    assert len({tuple(class_style(index).values()) for index in range(70)}) == 70


@pytest.mark.filterwarnings("error")
def test_users_text_is_drawn_as_it_is_and_settings_stay():
    settings = matplotlib.rcParams.copy()
    figure, [ax] = new_figure(size=(3, 2))
    for label in [r"$\nonsense{$", r"\$a$ $", "_hidden", "a\x00b"]:
        ax.plot([0, 1], label=literal(label))
    assert len(ax.legend().get_texts()) == 4
    assert to_png(figure).startswith(b"\x89PNG")
    assert matplotlib.rcParams.copy() == settings


@pytest.mark.filterwarnings("error")
def test_a_missing_letter_comes_from_another_installed_font(monkeypatch):
    monkeypatch.setattr(style, "_EAST_ASIAN_FONTS", ("Not installed", "STIXGeneral"))
    figure, [ax] = new_figure(size=(2, 2))
    ax.set_title(literal("\N{HIRAGANA LETTER NO}"))  # the only one in matplotlib's own fonts
    assert to_png(figure).startswith(b"\x89PNG")


def test_a_letter_that_no_font_has_is_spelled_out():
    assert literal("é \U00013000") == r"é \U00013000"


def test_a_pdf_holds_no_date():
    pdf = to_pdf(new_figure(size=(2, 2))[0])
    assert pdf.startswith(b"%PDF")
    assert b"CreationDate" not in pdf
