import io

import numpy as np
from rich.console import Console

from jaxbearing.evaluation.audit import Finding
from jaxbearing.evaluation.comparison import compare, compare_all
from jaxbearing.report.names import distinguish, noise_protocol
from jaxbearing.report.prose import describe_methods, summary
from jaxbearing.report.scores import audit_table, comparison_table, difference, percent, score_table


def test_a_score_has_its_spread_unless_there_is_one_split(make_result):
    assert percent(make_result("a", [0.9, 1.0]), "accuracy") == "95.00 ± 7.07"
    assert percent(make_result("a", [0.9]), "accuracy") == "90.00"


def test_a_result_that_diverged_everywhere_says_so(make_result):
    result = make_result("a", [np.nan, np.nan])
    table = score_table([result])
    assert dict(zip(table.header, table.rows[0], strict=True))["diverged"] == "2"
    assert difference(compare(result, make_result("b", [1, 1]))) == "diverged"
    assert "diverged in every split" in summary([result])[0]


def test_no_row_wraps_in_80_columns(make_result):
    results = [
        make_result(name, scores, protocol=protocol, snr_db=snr, noise="window")
        for name, scores in {"ahdcnn-literal": [0.2, 0.6] * 5, "multipath": [1] * 10}.items()
        for protocol in ("blocked", "condition")
        for snr in (-8, 12)
    ]
    for table in score_table(results), comparison_table(compare_all(results)):
        console = Console(file=io.StringIO(), width=80)
        console.print(table)
        lines = console.file.getvalue().splitlines()
        for row in table.rows:
            assert any(all(cell in line for cell in row) for line in lines)
        assert "each window's own power" in table.caption


def test_names_hold_only_the_settings_that_differ(make_result):
    results = [make_result("a", [1]), make_result("a", [1], snr_db=-4, noise="fixed")]
    assert distinguish(results) == ["a, no noise", "a, -4 dB"]
    assert distinguish(results[1:]) == ["a"]


def test_the_noise_protocol_names_its_reference_and_its_exceptions(make_result):
    assert noise_protocol([make_result("a", [1])]) == "No noise added."
    sentence = noise_protocol(
        [make_result("robust", [1], snr_db=0, noise="fixed", settings={"own_noise": True})]
    )
    assert "fixed power of 1" in sentence
    assert "one model of robust serves all levels" in sentence


def test_the_summary_claims_a_lead_only_where_the_interval_shows_one(make_result):
    best, poor = make_result("best", [0.9, 0.92, 0.94]), make_result("poor", [0.5, 0.51, 0.55])
    close = make_result("close", [0.93, 0.9, 0.9])
    assert summary([poor, best])[0].endswith("is clear in every paired comparison.")
    assert summary([poor, best, close])[0].endswith("do not set it apart from close.")


def test_the_summary_does_not_rank_scores_of_different_questions(make_result):
    results = [
        make_result("sizes", [0.8, 0.9]),
        make_result("modes", [1, 1], classes=["healthy", "faulty"]),
        make_result("sizes", [0.3, 0.4], snr_db=-8, noise="window"),
    ]
    assert not any("highest" in sentence for sentence in summary(results))


def test_a_recipe_names_the_rates_of_the_heads_that_were_trained(make_result):
    learner = {"epochs": 3, "batch_size": 10, "learning_rate": 0.004, "patience": None}
    learner["head_rates"] = {"mode": 0.0035, "ball": 0.0075}
    result = make_result("a", [1], settings={"learner": learner}, curves={"mode": {}})
    assert describe_methods([result])[0].endswith("rate of 0.004 (0.0035 for mode).")


def test_a_finding_that_data_sets_share_is_listed_once():
    same, own = Finding("length", "Alike.", False), Finding("loudness", "Apart.", True)
    assert audit_table({"A": [same], "B": [same, own]}).rows == [
        ("all", "length", "no", "Alike."),
        ("B", "loudness", "YES", "Apart."),
    ]


def test_the_scores_say_when_methods_had_different_windows(make_result):
    short, long = make_result("a", [0.9]), make_result("b", [1.0], windows={"length": 8192})
    assert score_table([short, long]).caption.endswith("window: 1,024 for a; 8,192 for b.")
    assert "window" not in score_table([short, make_result("b", [1.0])]).caption
