import csv
import io
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from jaxbearing.report.table import Table

PIECES = [
    *"\\`*_[]<>|&~$#%^{}\"'=-:é轴",
    "<b>",
    "[red]",
    "[/]",
    ":smile:",
    "&amp;",
    "[a](b)",
    "x y",
]
awkward_text = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


def everywhere(text):
    return Table(text, [text], [[text]], text)


def in_terminal(table):
    console = Console(file=io.StringIO(), width=200, force_terminal=False)
    console.print(table)
    return console.file.getvalue()


def texts_in(html):
    root = ElementTree.fromstring(f"<body>{html}</body>")
    return [text.strip() for text in root.itertext() if text.strip()]


@given(awkward_text)
@example("".join(PIECES))
def test_text_reads_back_as_it_was(text):
    table = everywhere(text)
    markdown = MarkdownIt().enable(["table", "strikethrough"]).render(table.to_markdown())
    assert texts_in(markdown) == [text] * 4
    assert texts_in(table.to_html()) == [text] * 4
    assert [line.strip() for line in in_terminal(table).splitlines()].count(text) == 4


@pytest.mark.parametrize(
    "write", [Table.to_csv, Table.to_markdown, Table.to_latex, Table.to_html, in_terminal]
)
def test_control_characters_are_spelled_out(write):
    text = write(everywhere("a\nb\x1b[2J\x00\x9b\u202e\udce9"))
    assert "a b" in text
    assert "x1b" in text
    assert all(line.isprintable() for line in text.splitlines())


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", '"\'=1+1"'),
        ("\t@SUM(A1)", '"\'@SUM(A1)"'),
        ("-1+A1", '"\'-1+A1"'),
        ("+A1", '"\'+A1"'),
        (-np.inf, '"\'-inf"'),
        ("-8.5e-3", '"-8.5e-3"'),
        ("two  spaces.wav", '"two  spaces.wav"'),
        (np.int64(-8), "-8"),
        (np.float32(-0.1), "-0.1"),
        (np.float64(1 / 3), "0.3333333333333333"),
        (np.nan, '""'),
        (None, '""'),
    ],
)
def test_csv_has_numbers_and_no_formulas(cell, written):
    assert Table("", ["a", "b"], [[cell, 1]]).to_csv().splitlines()[1] == written + ",1"


def test_csv_file_is_marked_for_excel():
    content = everywhere('轴承, "é"').files("t")["t.csv"].decode()
    assert content[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(content[1:]))) == [['轴承, "é"']] * 2


def test_latex_is_escaped_and_has_minus_signs():
    rows = [[r"\input{a_b} 5% & $", -8], ["[wpe-2] --snr", "-0.3 ± 0.1"]]
    latex = Table("#1", ["name", "gain"], rows, "Mean.").to_latex()
    assert r"\caption{\#1. Mean.}" in latex
    assert r"\begin{tabular}{lr}" in latex
    assert r"\textbackslash{}input\{a\_b\} 5\% \& \$ & $-$8 \\" in latex
    assert r"{[}wpe-2{]} -{}-snr & $-$0.3 $\pm$ 0.1 \\" in latex


def test_numbers_are_shown_plainly():
    table = Table("", list("abcd"), [[43_200_000, 12000.0, 0.1 + 0.2, None]])
    assert table.shown()[1] == ["43200000", "12000", "0.3", "\N{EN DASH}"]


def test_a_narrow_terminal_drops_no_digit():
    console = Console(file=io.StringIO(), width=20)
    console.print(Table("", list("abc"), [[111111111, 222222222, 333333333]]))
    assert len(re.findall(r"\d", console.file.getvalue())) == 27


def test_a_table_may_be_empty_but_not_ragged():
    assert Table("", ["a"], []).to_markdown() == "| a |\n| ---: |\n"
    with pytest.raises(ValueError, match="2 cells"):
        Table("", ["a", "b"], [[1]])


def test_tables_folders_and_pages_load_nothing_heavy():
    code = "import sys; from jaxbearing.report import folder, page, table; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jax", "matplotlib", "pandas"} & set(modules)


def test_latex_wraps_a_column_of_sentences():
    latex = Table("", ["check", "result"], [["length", "A long sentence. " * 5]]).to_latex()
    assert r"\begin{tabular}{lp{0.45\linewidth}}" in latex


def test_pdflatex_gets_a_stand_in_for_what_it_lacks():
    latex = Table("", ["e\N{COMBINING ACUTE ACCENT}ą轴"], []).to_latex()
    assert r"é{\ifdefined\Umathchar ą轴\else a[U+8F74]\fi} \\" in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_text(tmp_path):
    characters = "".join(map(chr, [*range(0x250), *range(0x2010, 0x2030)])) + "ΩЖ轴😀"
    rows = [[character, "[x"] for character in characters]
    table = Table(characters[:128] + "ą轴", ["a", "b"], rows).to_latex()
    paper = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}"
    (tmp_path / "paper.tex").write_text(paper + r"\end{document}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
