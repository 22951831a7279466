import json

import numpy as np
import pandas as pd
import pytest
import soundfile
from bearing_datasets.build import SignalWriter

from jaxbearing import InputError, Recording, load_dataset
from jaxbearing.data.given import as_recording

RANDOM = np.random.default_rng(0)


def save(folder, *names, fs=8000):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / name, RANDOM.uniform(-1, 1, fs // 10), fs)


def noise(**known):
    return Recording(RANDOM.normal(size=100), 1000, **({"mode": "inner"} | known))


def test_a_folder_of_modes_and_severities(tmp_path):
    save(tmp_path, "Normal/day 1/a.wav", "Inner/0,5 mm/a.wav", "Inner/2/a.wav", "outer/a.wav")
    for clutter in "README.txt", "outer/.DS_Store", "outer/Thumbs.db", "outer/rig.JPG":
        (tmp_path / clutter).write_text("no recording")
    classes = load_dataset(tmp_path).classes
    assert list(map(str, classes)) == ["healthy", "inner 0.5", "inner 2", "outer"]


def test_train_and_test_folders_are_sides_and_not_modes(tmp_path):
    save(tmp_path, "Train/ball/a.wav", "test/ball/a.wav")
    found = {(r.split, r.mode) for r in load_dataset(tmp_path).recordings}
    assert found == {("train", "ball"), ("test", "ball")}


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["train/ball", "val/ball", "test/ball"], "subfolders test, train, val, but"),
        (["train/ball", "validation/ball"], "only train and test"),
        (["ball/0.5mm", "ball/700 \xb5m"], "in mm and um"),
    ],
)
def test_subfolders_that_would_give_wrong_labels(tmp_path, names, cause):
    save(tmp_path, *(f"{name}/a.wav" for name in names))
    with pytest.raises(InputError, match=cause):
        load_dataset(tmp_path)


def test_blanks_and_numbers_from_pandas():
    blanks = dict.fromkeys(["severity", "rpm", "condition", "bearing_id"], np.float64("nan"))
    dataset = load_dataset([noise(**blanks), noise(**blanks)])
    assert dataset.classes == (("inner", None),)
    assert {getattr(dataset.recordings[0], name) for name in blanks} == {None}


@pytest.mark.parametrize("rpm", [0, -1800, np.inf])
def test_a_recordings_own_speed_is_checked(rpm):
    for check in load_dataset, lambda listed: as_recording(listed[0]):
        with pytest.raises(InputError, match="array: the shaft speed must be a positive"):
            check([noise(rpm=rpm)])


def test_signs_and_points_part_labels_and_a_merger_is_noted():
    apart = ["-5", "5", "0.5", "05", "1-2", "12", "t -10", "t+10"]
    dataset = load_dataset([noise(mode=mode) for mode in [*apart, "t10", "t10", "t-10"]])
    assert {label.mode for label in dataset.classes} == {*apart, "t10"}
    assert dataset.notes == ("Taken for one label each: 't-10' and 't10'.",)


def test_a_folder_with_a_manifest_follows_it(tmp_path):
    save(tmp_path, "raw/a.wav")
    (tmp_path / "Manifest.csv").write_text("file,mode\nraw/a.wav,cage")
    assert load_dataset(tmp_path).recordings[0].mode == "cage"


def test_mixed_rates_come_down_to_the_lowest(tmp_path):
    save(tmp_path, "inner/a.wav", fs=8000)
    save(tmp_path, "outer/a.wav", fs=44_100)
    dataset = load_dataset(tmp_path)
    found = [(r.fs, r.recorded_fs, len(r.samples)) for r in dataset.recordings]
    assert found == [(8000, None, 800), (8000, 44_100, 800)]
    assert dataset.notes == ("Recordings at 44100 Hz were resampled to 8000 Hz.",)


def test_speeds_within_half_a_percent_are_one_condition():
    recordings = [noise(rpm=rpm) for rpm in (1797, 1794, 1800, 1772, 1500)]
    conditions = [r.condition for r in load_dataset(recordings).recordings]
    assert conditions == [1797, 1797, 1797, 1772, 1500]
    assert len(load_dataset(recordings, conditions=["1800", 1500]).recordings) == 4
    with pytest.raises(InputError, match=r"no condition 900\. Choose from: 1500, 1772, 1797"):
        load_dataset(recordings, conditions=["900"])


def test_named_conditions_and_data_sets_in_memory():
    dataset = load_dataset([noise(condition="Idle"), noise(condition="full load")])
    assert load_dataset(dataset) is dataset
    (kept,) = load_dataset(dataset, conditions=" IDLE", rpm=900).recordings
    assert (kept.condition, kept.rpm) == ("Idle", 900)


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("cwru-papers", {}, "no data set named 'cwru-papers'.*cwru-paper"),
        ([], {}, "no recordings"),
        ([noise(mode=None)], {}, "no mode"),
        ([Recording(np.array([1, np.nan]), 10, mode="x")], {}, "finite"),
        ([Recording(np.ones(9), 0, mode="x")], {}, "positive"),
        ([Recording(np.ones(9), 10, mode="x")], {}, "never change"),
        (["a.wav"], {}, "must hold Recordings"),
        ([noise()], {"fs": 500}, "conflicts"),
        ([noise()], {"channel": "x"}, "--channel"),
        ([noise()], {"conditions": [1]}, "condition column"),
    ],
)
def test_refusals(source, options, cause):
    with pytest.raises(InputError, match=cause):
        load_dataset(source, **options)


def test_a_folder_without_labels(tmp_path):
    save(tmp_path, "a.wav")
    with pytest.raises(InputError, match="jaxbearing manifest"):
        load_dataset(tmp_path)


def test_a_set_built_by_bearing_datasets(tmp_path):
    writer, rows = SignalWriter(tmp_path / "signals"), []
    for fault, size in ("normal", 0), ("rolling_element", 0.5), ("unknown", 0):
        for channel in "x", "y":
            signal_id = f"{fault}/{channel}"
            writer.add(signal_id, RANDOM.normal(size=100))
            labels = {"fault_type": fault, "fault_size_mm": size, "bearing_id": fault}
            rows.append(
                {"signal_id": signal_id, "recording_id": fault, "channel": channel, **labels}
            )
    writer.close()
    table = pd.DataFrame(rows).assign(fs=500.0, speed_rpm=900, bpfi=5.4, bpfo=3.6, bsf=2.3, ftf=0.4)
    table[["signal_file", "signal_row_group", "signal_row"]] = [
        writer.locations[i] for i in table.signal_id
    ]
    table.to_parquet(tmp_path / "metadata.parquet")
    (tmp_path / "manifest.json").write_text(json.dumps({"dataset": "rig", "schema_version": 2}))

    with pytest.raises(InputError, match="2 channels"):
        load_dataset(tmp_path)
    dataset = load_dataset(tmp_path, channel="y")
    assert list(map(str, dataset.classes)) == ["healthy", "ball 0.5"]
    ball = dataset.recordings[1]
    assert (ball.channel, ball.fs, ball.condition, ball.orders.ball) == ("y", 500, 900, 4.6)
    assert "1 recordings" in dataset.notes[0]
