from pathlib import Path

import pytest

from experiments.common import Experiment, run
from jaxbearing.evaluation.scoring import Trial
from jaxbearing.report.scores import score_table


def score(experiment):
    found = experiment.benchmark("simulated", ["wpe-svm"], protocol="random", condition=1800)
    experiment.section("Scores")
    experiment.table("scores", score_table(found.results))


def test_a_quick_run_is_labelled_and_a_second_one_trains_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run("demo", "Demo", [score], ["--quick"])
    out = Path("results/demo/quick")
    page = (out / "report.html").read_text("utf-8")
    for text in "Quick run", "over 2 splits", "The data is simulated", "loudness":
        assert text in page
    assert "(quick run)" in (out / "tables/scores.md").read_text("utf-8")
    assert "wpe-svm" in capsys.readouterr().out

    monkeypatch.setattr(Trial, "score", lambda *_: pytest.fail("it trained"))
    run("demo", "Demo", [score], ["--quick"])
    assert (out / "report.html").read_text("utf-8") == page


def test_only_a_quick_run_is_shortened(tmp_path):
    full, quick = Experiment("", tmp_path), Experiment("", tmp_path, quick=True)
    assert (full.splits(), full.method("ahdcnn").learner.epochs) == (20, 150)
    assert (quick.splits(), quick.method("ahdcnn").learner.epochs) == (2, 5)


def test_a_page_of_the_users_own_stops_the_run_at_once(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(SystemExit, match="did not write"):
        run("demo", "Demo", [lambda _: pytest.fail("it began")], ["--out", str(tmp_path)])
