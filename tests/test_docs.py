import re
from pathlib import Path

import pytest

import jaxbearing

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jaxbearing, "set_up", lambda: None)  # the tests have chosen their devices
    names = {"__name__": "__main__"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)


def test_links_lead_somewhere():
    link = re.compile(r"\]\((?!https?:)([^)#]+)")
    targets = [page.parent / to for page in PAGES for to in link.findall(page.read_text("utf-8"))]
    assert targets
    assert [target for target in targets if not target.exists()] == []
