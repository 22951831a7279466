import jaxbearing
from jaxbearing.cli.commands import app
from jaxbearing.evaluation.audit import Finding
from jaxbearing.evaluation.benchmark import Benchmark


def test_the_terminal_gets_pairs_and_warnings_with_users_text_as_it_is(
    monkeypatch, capsys, make_result
):
    results = [make_result("a", [0.9, 0.8, float("nan")]), make_result("b", [0.5, 0.6, 0.7])]
    audit = [
        Finding("loudness", "[red]loud\x1b[2J :smile:", True),
        Finding("chance", "Calm", False),
    ]
    found = Benchmark(results, ["A note."], audit, {}, {"name": "[b]pumps"}, {})
    monkeypatch.setattr(jaxbearing, "benchmark", lambda *_, **__: found, raising=False)
    monkeypatch.setattr(jaxbearing, "set_up", lambda *_, **__: None, raising=False)
    app(["benchmark"], result_action="return_value")
    shown = capsys.readouterr().out
    for text in "Scores on [b]pumps", "30.00 (", "A note.", "diverged in 1 of 3 splits":
        assert text in shown
    assert r"Warning: [red]loud\x1b[2J :smile:" in shown
    assert "Calm" not in shown
