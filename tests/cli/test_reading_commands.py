import json

import numpy as np
import pytest

from jaxbearing import load_dataset
from jaxbearing.cli.commands import app

X = np.random.default_rng(0).normal(size=2000)


def run(*arguments):
    app(list(map(str, arguments)), result_action="return_value", exit_on_error=False)


def test_inspect_prints_json_or_a_table(tmp_path, capsys):
    np.savez(tmp_path / "x.npz", **{"[red]a": X, "b": X * 0})
    run("inspect", tmp_path / "x.npz", "--json")
    first, _ = json.loads(capsys.readouterr().out)["channels"]
    expected = {"name": "[red]a", "samples": 2000, "fs": None, "mean": X.mean(), "std": X.std()}
    assert {key: first[key] for key in expected} == pytest.approx(expected)
    run("inspect", tmp_path / "x.npz", "--fs", 4000, "--rpm", 900)
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("[red]a", "4000", "900 rpm", "'b': it never changes"))


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("{mode}{severity}_{rpm}.npy", ["IR0.5_600.npy", "day 2/OR12_900.NPY", "Normal_600.npy"]),
        ("*-{mode}_{severity}_{rpm}.npy", ["=1-IR_0,5_600.npy", "b-OR_12_900.npy", "c-ok_600.npy"]),
        ("{mode}\\{severity}\\{rpm}.npy", ["IR/0.5/600.npy", "OR/12/900.npy", "good/600.npy"]),
    ],
)
def test_a_drafted_manifest_loads(tmp_path, capsys, pattern, names):
    for index, name in enumerate([*names, "stray.npy"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with (tmp_path / name).open("wb") as file:
            np.save(file, X + index)
    run("manifest", tmp_path, "--pattern", pattern, "--fs", 51_200, "--orders", "inner=5,outer=3")
    printed = capsys.readouterr()
    assert "stray.npy" in printed.err
    assert "\n=" not in printed.out
    (tmp_path / "manifest.csv").write_text(printed.out)
    found = {
        (r.mode, r.severity, r.rpm, r.fs, r.orders.inner) for r in load_dataset(tmp_path).recordings
    }
    labels = [("ir", 0.5, 600), ("or", 12, 900), ("healthy", None, 600)]
    assert found == {(*label, 51_200, 5) for label in labels}


@pytest.mark.parametrize(
    ("pattern", "cause"), [("{mode}.mat", r"such as: a\.npy"), ("{kind}.npy", "no column")]
)
def test_a_pattern_that_does_not_fit(tmp_path, pattern, cause):
    np.save(tmp_path / "a.npy", X)
    with pytest.raises(ValueError, match=cause):
        run("manifest", tmp_path, "--pattern", pattern)
