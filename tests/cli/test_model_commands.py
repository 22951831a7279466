import json
from pathlib import Path

import numpy as np
import pytest

import jaxbearing
from jaxbearing.cli.commands import app


def run(*arguments):
    app(list(map(str, arguments)), result_action="return_value", exit_on_error=False)


@pytest.fixture(autouse=True)
def in_a_folder_of_recordings(ringing, tmp_path, monkeypatch):
    monkeypatch.setattr(jaxbearing, "set_up", lambda *_, **__: None, raising=False)
    monkeypatch.chdir(tmp_path)
    rows = ["file,mode,severity,fs"]
    for index, (mode, severity) in enumerate(ringing.classes):
        np.save(f"{index}.npy", ringing(mode, severity).samples)
        rows.append(f"{index}.npy,{mode},{severity or ''},12000")
    (tmp_path / "manifest.csv").write_text("\n".join(rows))
    np.save("[red]noise.npy", np.random.default_rng(0).standard_normal(4096))


def test_train_then_predict(capsys):
    run("train", "manifest.csv", "--method", "wpe-svm", "--out", "model")
    assert "100.00% under the blocked protocol" in capsys.readouterr().out

    run("predict", "model", "2.npy", "[red]noise.npy", "--fs", 12_000, "--windows")
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("at least", "[red]noise.npy", "unknown", "1.280"))

    with pytest.raises(SystemExit, match=r"Error: missing\.npy: there is no such file"):
        run("predict", "model", "missing.npy", "0.npy", "1.npy", "--fs", 12_000, "--json")
    missing, healthy, inner = json.loads(capsys.readouterr().out)
    assert (missing["file"], missing["mode"]) == ("missing.npy", None)
    assert (healthy["file"], healthy["mode"], healthy["severity"]) == ("0.npy", "healthy", None)
    assert (inner["mode"], inner["severity"]) == ("inner", pytest.approx(1, abs=0.2))
    assert inner["confidence"] > 0.9

    Path("week").mkdir()
    Path("0.npy").rename("week/monday.npy")
    run("predict", "model", "week", "--fs", 12_000, "--json")
    (found,) = json.loads(capsys.readouterr().out)
    assert (Path(found["file"]), found["mode"]) == (Path("week/monday.npy"), "healthy")


def test_train_needs_a_folder():
    with pytest.raises(jaxbearing.InputError, match="--out"):
        run("train", "manifest.csv")


@pytest.mark.parametrize("command", ["train", "benchmark"])
def test_a_dry_run_counts_and_writes_nothing(command, capsys, tmp_path):
    run(command, "manifest.csv", "--dry-run", "--window", 2000, "--out", "out", "--json")
    found = json.loads(capsys.readouterr().out)
    assert [(c["mode"], c["severity"], c["windows"]) for c in found["classes"]][1] == (
        "inner",
        1,
        [8],
    )
    assert [p["protocol"] for p in found["protocols"] if p["possible"]] == ["random", "blocked"]
    run(command, "manifest.csv", "--dry-run")
    assert "windows of 1024" in capsys.readouterr().out
    assert not (tmp_path / "out").exists()


def test_a_dry_run_refuses_what_the_real_run_would():
    with pytest.raises(jaxbearing.InputError, match="needs two conditions"):
        run("benchmark", "manifest.csv", "--dry-run", "--protocol", "condition")


def test_a_model_and_a_report_inside_the_data_folder_are_no_modes(tmp_path):
    for index, mode in enumerate(["healthy", "inner"]):
        (tmp_path / "rig" / mode).mkdir(parents=True)
        (tmp_path / f"{index}.npy").rename(tmp_path / "rig" / mode / "a.npy")
    options = "rig", "--fs", 12_000, "--method", "wpe-svm", "--out"
    run("train", *options, "rig/model")
    run("benchmark", *options, "rig/report", "--splits", 1)
    assert len(jaxbearing.load_dataset("rig", fs=12_000).recordings) == 2
