import numpy as np
import pytest

from experiments.ahdcnn import accuracy, noise, paper, sizes, training
from experiments.ahdcnn.claims import judge_claims
from experiments.common import Experiment
from experiments.verdicts import leads, reaches
from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.evaluation.comparison import compare
from jaxbearing.methods.table import get_method


def test_a_run_converges_at_its_first_good_epoch_and_settles_after_its_last_poor_one():
    curves = np.array([[0.5, 0.99, 0.9, 1, 1], [1, 1, 1, 1, 0.5], [0.1] * 5], np.float32)
    assert training.first_epoch(curves).tolist() == [2, 1, np.inf]
    assert training.settled_epoch(curves).tolist() == [4, np.inf, np.inf]


def test_verdicts_can_go_against_the_paper(make_result):
    good, poor = make_result("a", [0.9, 0.92, 0.94]), make_result("b", [0.5, 0.51, 0.55])
    close = make_result("c", [0.93, 0.9, 0.9])
    assert leads([compare(good, poor)]) == "holds"
    assert leads([compare(good, poor), compare(good, close)]) == "not shown"
    assert leads([compare(poor, good), compare(good, close)]) == "reversed"
    assert [reaches(ours, 99.7) for ours in (100, 98.8, 98.6)] == ["holds", "holds", "fails"]


@pytest.mark.real_data
def test_the_size_beyond_the_training_range_is_underestimated(tmp_path, monkeypatch):
    experiment = Experiment("", tmp_path, quick=True)
    monkeypatch.setattr(experiment, "method", lambda _: get_method("wpe-svm"))
    result = sizes.beyond_range(experiment, "A")
    assert result.windows["train"] == 500
    assert {name for name in result.scores if name.startswith("severity:")} == {
        "severity:inner 0.028",
        "severity:ball 0.028",
    }
    assert sizes.mean_score([result], "severity_error") >= 0.007 - 1e-9


def test_each_table_has_our_figures_beside_the_papers(tmp_path, monkeypatch, make_result):
    """Made-up results stand in for training: the rule scores 90% and all else 99%."""

    def benchmark(data, methods, splits=20, snr=(None,), learning_rate=(None,), **options):
        results = [
            made_up(get_method(method).name, level, rate, options.get("noise"))
            for method in methods
            for level in snr
            for rate in learning_rate
        ]
        return Benchmark(results, [], [], {}, {}, {})

    def made_up(name, snr, rate, reference):
        values = np.array([0.9, 0.901, 0.899] if name == "ahdcnn" else [0.99] * 3)
        names = [accuracy.head_score(h, kind) for h in paper.HEADS for kind in ("accuracy", "loss")]
        names += ["accuracy", "faulty_accuracy", "macro_f1", "severity_error"]
        curves = dict.fromkeys(["loss", "accuracy", "learning_rate"], np.ones((3, 4)))
        settings = {"snr_db": snr, "noise": reference, "learning_rate": rate}
        scores, heads = dict.fromkeys(names, values), dict.fromkeys(paper.HEADS, curves)
        return make_result(name, values, scores=scores, curves=heads, **settings)

    experiment = Experiment("", tmp_path)
    monkeypatch.setattr(experiment, "benchmark", benchmark)
    monkeypatch.setattr(experiment, "figure", lambda *_: None)
    monkeypatch.setattr(sizes, "beyond_range", lambda *_: made_up("ahdcnn", None, None, None))
    for part in accuracy.compare_loads, accuracy.compare_methods, noise.study_noise:
        part(experiment)
    for part in training.study_convergence, training.study_rates, training.study_batches:
        part(experiment)
    judge_claims(experiment)

    tables = {path.stem: path.read_text("utf-8") for path in tmp_path.glob("tables/*.md")}
    assert "| A | ahdcnn | 90.00 | 90.00 | 90.00 | 90.00 | 90.00 ± 0.10 |" in tables["table-5"]
    assert "| A | ahdcnn, paper | 100.00 | 100.00 | 99.27 | 100.00 | 99.75 |" in tables["table-5"]
    assert "| AWMSCNN (quoted) | 97.97 |" in tables["table-8"]
    assert "fixed power" in tables["table-9-fixed"]
    assert "| Accuracy on set A | 99.75 | 90.00 | fails |" in tables["claims"]
    assert "| Leads hdcnn | 0.61 | -9.00 (-9.50 to -8.50)\\* | reversed |" in tables["claims"]
    assert all("No noise added" in text or "Gaussian noise" in text for text in tables.values())
