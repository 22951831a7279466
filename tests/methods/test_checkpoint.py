import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import flax.linen as nn
import orbax.checkpoint as ocp
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import jaxbearing
from jaxbearing import Estimator, InputError, Network
from jaxbearing.methods import checkpoint
from jaxbearing.methods.checkpoint import FORMAT_VERSION, SETTINGS
from jaxbearing.methods.signatures import band_levels

SAVED = Path(__file__).parent / "saved"


class Normed(nn.Module):
    classes: int
    slope: float = 1.0

    @nn.compact
    def __call__(self, x, train=False):
        x = nn.BatchNorm(use_running_average=not train, momentum=0.5)(nn.Dense(8)(x))
        return self.slope * nn.Dense(self.classes)(x)


def names(folder):
    return {path.name for path in folder.iterdir()} - {".jaxbearing-lock"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_format_version_loads_and_predicts_as_it_did(version, ringing):
    """It is `wpe-dnn` with 16 bands and one layer of 8, which are not that method's defaults."""
    model = jaxbearing.load(SAVED / f"version-{version}")
    expected = json.loads((SAVED / f"version-{version}.json").read_text())
    found = [model.predict(ringing(*label, seed=7)).to_json() for label in ringing.classes]
    assert found == [pytest.approx(each, abs=1e-3) for each in expected]
    assert (model.method.features.level, model.method.learner.module(3).widths) == (4, (8,))


def test_a_users_network_with_batch_statistics_loads_with_its_method(
    ringing, quick_method, tmp_path
):
    learner = Network(partial(Normed, slope=2.0), epochs=10, learning_rate=0.03)
    method = replace(quick_method, learner=learner)
    model = jaxbearing.train([ringing("healthy"), ringing("outer")], method=method, out=tmp_path)
    signal = ringing("outer", seed=7)
    with pytest.raises(InputError, match=r"jaxbearing.load\(folder, method=...\)"):
        jaxbearing.load(tmp_path)
    loaded = jaxbearing.load(tmp_path, replace(method, learner=Network(Normed)))
    assert loaded.predict(signal) == model.predict(signal)
    assert model.predict(signal).mode == "outer"
    loaded.save(tmp_path)
    assert jaxbearing.load(tmp_path, method).predict(signal) == model.predict(signal)


def test_saved_settings_win_and_other_code_is_refused(quick_model, quick_method, ringing, tmp_path):
    quick_model.save(tmp_path)
    signal = ringing("inner", 1.0, seed=7)
    later = replace(quick_method, learner=Estimator(LogisticRegression(C=1e-4)))
    assert jaxbearing.load(tmp_path, later).predict(signal) == quick_model.predict(signal)
    with pytest.raises(InputError, match=r"LogisticRegression in place of sklearn\.GaussianNB"):
        jaxbearing.load(tmp_path, replace(quick_method, learner=Estimator(GaussianNB())))
    with pytest.raises(InputError, match="features come out differently"):
        jaxbearing.load(tmp_path, replace(quick_method, features=lambda w: band_levels(w)[:, ::-1]))


def test_saving_replaces_a_model_and_keeps_other_files(quick_model, quick_method, tmp_path):
    quick_model.save(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    replace(quick_model, notes=("second",)).save(tmp_path)
    assert names(tmp_path) == {"checkpoint-2", "notes.txt"}
    assert jaxbearing.load(tmp_path, quick_method).notes == ("second",)


@pytest.mark.parametrize("step", [(ocp.Checkpointer, "save"), (Path, "rename")])
def test_a_failed_save_leaves_the_previous_model(quick_model, tmp_path, monkeypatch, step):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    quick_model.save(tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(*step, fail)
    with pytest.raises(InputError, match="No space left"):
        quick_model.save(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["thesis.tex", ".hidden", "checkpoint-1/weights"])
@pytest.mark.parametrize("destination", ["folder", "file"])
def test_anything_but_a_model_is_left_alone(quick_model, tmp_path, name, destination):
    file = tmp_path / name
    file.parent.mkdir(exist_ok=True)
    file.write_text("mine")
    out = tmp_path if destination == "folder" else file
    for attempt in quick_model.save, lambda out: jaxbearing.train("no data", out=out):
        with pytest.raises(InputError, match=r"is not a (model|folder)"):
            attempt(out)
    with pytest.raises(InputError, match="is not a model"):
        jaxbearing.load(out)
    assert contents(tmp_path) == {file: b"mine"}


@pytest.mark.parametrize(
    ("pattern", "text", "message"),
    [
        (SETTINGS, '{"format_version": 99}', "format version 99.*Upgrade"),
        (SETTINGS, '{"format_version": 1}', "damaged"),
        (SETTINGS, '{"forma', "damaged"),
        ("d/*", "", "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, pattern, text, message):
    folder = shutil.copytree(SAVED / "version-1", tmp_path / "model")
    for path in folder.rglob(pattern):
        path.write_text(text)
    with pytest.raises(InputError, match=f"model: .*{message}"):
        jaxbearing.load(folder)


def test_no_damage_gets_as_far_as_orbax_or_the_settings(tmp_path, monkeypatch):
    folder = shutil.copytree(SAVED / "version-1", tmp_path / "model")
    rng, reached = random.Random(0), []
    monkeypatch.setattr(checkpoint, "_checkpointer", lambda: reached.append(True))
    for path, whole in contents(folder).items():
        for _ in range(20 if whole else 0):
            at = rng.choice([at for at, byte in enumerate(whole) if bytes([byte]).strip()])
            flipped = whole[:at] + bytes([whole[at] ^ 64]) + whole[at + 1 :]
            larger = whole.replace(b"1024", b"1024000000") + b"\0" * (path.name != SETTINGS)
            path.write_bytes(rng.choice([flipped, larger, whole[:at], b"[" * 10**5, b"null"]))
            with pytest.raises(InputError, match="damaged"):
                jaxbearing.load(folder)
        path.write_bytes(whole)
    assert not reached


@pytest.mark.parametrize(
    "change",
    [
        {"window": 2**28},
        {"fs": -1},
        {"any_rig": True},
        {"calibration": {"mode": "hot"}},
        {"classes": [{"mode": "a", "severity": "large"}] * 4},
        {"heads": [{"name": "mode", "output_of": [0, 1, 10**9, 2]}] * 2},
        {"method": "os:system"},
        {"features": {"type": "os.system", "arguments": ["exit"]}},
    ],
)
def test_a_sound_checksum_excuses_no_setting(tmp_path, change):
    folder = shutil.copytree(SAVED / "version-1", tmp_path / "model") / "checkpoint-1"
    checkpoint.seal(folder, json.loads((folder / SETTINGS).read_text()) | change)
    with pytest.raises(InputError, match=r"damaged|not at hand"):
        jaxbearing.load(folder.parent)


def test_a_copy_may_change_line_ends_and_add_files(tmp_path):
    folder = shutil.copytree(SAVED / "version-1", tmp_path / "model [é 轴]") / "checkpoint-1"
    (folder / SETTINGS).write_text((folder / SETTINGS).read_text(), newline="\r\n")
    (folder / ".DS_Store").write_text("added")
    assert jaxbearing.load(folder.parent).window == 1024


def test_a_folders_name_is_not_a_pattern(quick_model, quick_method, tmp_path):
    quick_model.save(tmp_path / "rig [2] é轴")
    assert jaxbearing.load(tmp_path / "rig [2] é轴", quick_method).classes == quick_model.classes


def test_jobs_that_save_at_once_take_turns_and_clear_up(quick_model, tmp_path):
    (tmp_path / ".jaxbearing-killed.partial" / "checkpoint").mkdir(parents=True)
    with ThreadPoolExecutor(3) as jobs:
        list(jobs.map(quick_model.save, [tmp_path] * 3))
    assert names(tmp_path) == {"checkpoint-3"}


def test_a_model_that_is_replaced_while_it_loads(quick_model, quick_method, tmp_path, monkeypatch):
    def overtaken(path):
        monkeypatch.undo()
        replace(quick_model, notes=("second",)).save(tmp_path)
        return checkpoint._read(path)

    quick_model.save(tmp_path)
    monkeypatch.setattr(checkpoint, "_read", overtaken)
    assert jaxbearing.load(tmp_path, quick_method).notes == ("second",)


def test_a_model_saved_on_two_devices_loads_on_one(tmp_path):
    jaxbearing.load(SAVED / "version-1").save(tmp_path)
    program = (
        "import sys, jax, jaxbearing; print(jaxbearing.load(sys.argv[1]).fs, len(jax.devices()))"
    )
    one = os.environ | {"JAX_NUM_CPU_DEVICES": "1", "JAX_PLATFORMS": "cpu"}
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path], env=one, text=True)
    assert printed.split() == ["12000.0", "1"]
