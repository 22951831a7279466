import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import jaxbearing
from jaxbearing.evaluation.audit import Finding
from jaxbearing.evaluation.scoring import Trial
from jaxbearing.report.benchmark import benchmark_report, report_names

SMALL = {"method": "wpe-svm", "protocol": "random", "condition": 1800, "splits": 2}


@pytest.fixture(scope="module")
def found():
    return jaxbearing.benchmark(**SMALL)


def test_out_gets_a_labelled_page_with_its_tables_and_figures(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    found = jaxbearing.benchmark(**SMALL, out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "The data is simulated" in page
    assert f"{100 * found[0].mean:.2f}" in page
    assert all(finding.check in page for finding in found.audit)
    assert (tmp_path / "figures/confusion-1-wpe-svm-random.pdf").read_bytes().startswith(b"%PDF")
    for name in "scores", "heads", "severities":
        table = (tmp_path / f"tables/{name}.tex").read_text("utf-8")
        assert "simulated" in table
        assert "No noise added" in table
    assert json.loads((tmp_path / "results.json").read_bytes()) == found.to_json()
    assert (tmp_path / "mine.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["report.html", "figures/confusion-1-wpe-svm-random.png"])
def test_a_clash_is_found_before_any_training(tmp_path, monkeypatch, name):
    monkeypatch.setattr(Trial, "score", lambda *_: pytest.fail("it trained"))
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine")
    with pytest.raises(jaxbearing.InputError, match="did not write"):
        jaxbearing.benchmark(**SMALL, out=tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_warnings_come_before_any_score_and_stay_text(found, make_result):
    name, curves = "<b>$net", {"mode": {"loss": np.ones((1, 3))}}
    noisy = {"noise": "window", "curves": curves, "confusion": np.zeros((2, 2), int)}
    results = [make_result(name, [0.5, np.nan], snr_db=snr, **noisy) for snr in (0, 4)]
    audit = [Finding("loudness", "Too <i>loud.", True)]
    files = benchmark_report(replace(found, results=results, audit=audit)).files()
    page = files["report.html"].decode()
    assert page.index("diverged in 1 of 2 splits") < page.index("50.00")
    assert page.index("Too &lt;i&gt;loud.") < page.index("50.00")
    assert "<b>" not in page
    assert "figures/noise.png" in files
    assert set(files) <= set(report_names([(name, "random")]))


def test_without_out_matplotlib_is_not_imported():
    code = (
        "import sys, jaxbearing.api.benchmark, jaxbearing.cli.benchmark, jaxbearing.report.scores;"
        "sys.exit('matplotlib' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
