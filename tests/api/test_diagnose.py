import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import jaxbearing
from jaxbearing import InputError
from jaxbearing.cli.commands import app
from jaxbearing.data.cwru.sets import load, select
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.physics.simulator import MODES, Fault, Machine, simulate

ORDERS = fault_orders("6205")
RIG = {"fs": 12_000, "rpm": 1750, "orders": ORDERS}


def signal(*faults, seed=0):
    return simulate(Machine.random(12_000), *faults, **RIG, seconds=5, seed=seed)


def run(*arguments):
    app(["diagnose", *map(str, arguments)], result_action="return_value", exit_on_error=False)


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_one_bad_file_is_reported_and_the_rest_are_done(tmp_path, capsys):
    np.save(tmp_path / "a&b.npy", x := signal(Fault("inner", 3)))
    np.save(tmp_path / "dead.npy", 0 * x)
    files = [tmp_path / name for name in ("missing.npy", "a&b.npy", "dead.npy")]
    options = "--fs", 12_000, "--rpm", 1750, "--bearing", 6205, "--unit", "m/s2"
    with pytest.raises(SystemExit, match=r"missing\.npy: there is no such file"):
        run(*files, *options, "--json", "--out", tmp_path / "out")
    missing, faulty, dead = json.loads(capsys.readouterr().out)
    assert [each["verdict"] for each in (missing, faulty, dead)] == ["unclear", "inner", "unclear"]
    assert (bool(missing["error"]), dead["error"]) == (True, None)
    assert faulty["acceleration_rms_m_s2"] == pytest.approx(x.std(), rel=1e-4)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert (page.count("<img"), "a&amp;b.npy" in page, "mm/s RMS" in page) == (2, True, True)
    assert "by verdict: 2 unclear, 1 inner." in page
    assert float(rows_of(tmp_path / "out" / "diagnosis.csv")[1]["inner"]) > 1
    run(files[1], *options)
    assert "match the inner" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("source", "change", "message"),
    [
        (np.ones(9), {"fs": None}, "sample rate"),
        (np.ones(9), {"rpm": None}, "--rpm"),
        (np.ones(9), {"rpm": -5}, "positive"),
        (np.ones(9), {"orders": None}, "--bearing"),
        (np.ones(9), {"rpm": None, "orders": None}, "--rpm, and the bearing"),
        (np.ones(9), {"unit": "furlongs"}, "m/s2"),
        (np.ones((2, 9)), {}, "one channel"),
        (np.array([1, np.nan]), {}, "not finite"),
    ],
)
def test_bad_input_names_its_cause(source, change, message):
    with pytest.raises(InputError, match=message):
        jaxbearing.diagnose(source, **RIG | change)


def test_a_folder_stands_for_its_recordings_and_not_for_its_report(tmp_path):
    (tmp_path / "may").mkdir()
    with pytest.raises(InputError, match="holds no recordings"):
        jaxbearing.diagnose_many(tmp_path, **RIG)
    np.save(tmp_path / "a.npy", signal())
    np.save(tmp_path / "may" / "b.npy", signal(Fault("outer", 3)))
    for name in "report.html", "diagnosis.csv", "README.txt":
        (tmp_path / name).write_text("1\n2")
    found = jaxbearing.diagnose_many(tmp_path, **RIG)
    assert [each.verdict for each in found] == ["none", "outer"]


def test_a_folder_at_home_and_a_name_that_no_file_can_have(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    np.save(tmp_path / "a.npy", np.ones(9))
    found = jaxbearing.diagnose_many(["~", "a" * 300, "~$rig.xlsx"], **RIG)
    assert [each.failed for each in found] == [False, True, True]


@pytest.mark.parametrize(("stated", "agrees"), [("m/s²", True), ("g", False), ("mV", False)])
def test_a_unit_never_overrides_that_of_the_file(tmp_path, stated, agrees):
    x = signal()[:6000]
    np.savetxt(file := tmp_path / "x.csv", x, header=f"x ({stated})", comments="", encoding="utf-8")
    (manifest := tmp_path / "m.csv").write_text("file,unit\nx.csv,m/s2")
    for ask in (
        lambda: jaxbearing.diagnose(file, unit="m/s2", **RIG),
        lambda: jaxbearing.diagnose_plant(manifest, **RIG).measurements[0],
    ):
        if agrees:
            assert ask().levels.acceleration == pytest.approx(x.std(), rel=1e-4)
        else:
            with pytest.raises(InputError, match=rf"x\.csv: it states the unit {stated}, but m/s2"):
                ask()


def test_a_plant_is_ranked_and_its_onset_marked(tmp_path, capsys):
    lines = ["file,machine,point,time,rpm,bearing"]
    for day in 7, 2, 9, 4, 1, 6, 3, 8, 5:
        x = signal(*[Fault("outer", 3 * day - 21)] * (day >= 5), seed=day)
        np.save(tmp_path / f"{day}.npy", x * (day < 9))
        lines.append(f"{day}.npy,=pump,{'de ' if day == 6 else 'DE'},2024-03-0{day},1750,6205")
    lines += ["1.npy,fan,DE,2024-03-01,1750,6205", "8.npy,mill,DE,2024-03-01,1750,6310"]
    (tmp_path / "plant.csv").write_text("\n".join(lines))
    options = "--manifest", tmp_path / "plant.csv", "--fs", 12_000, "--bearing", 6205
    with pytest.raises(SystemExit, match="row 12: The bearing '6310' is not in the table"):
        run(*options, "--out", tmp_path / "out", "--json")
    assert json.loads(capsys.readouterr().out)[0]["onset"] == "2024-03-05 00:00:00"
    pump, mill, fan = rows_of(tmp_path / "out" / "plant.csv")
    assert (pump["machine"], pump["verdict"], pump["as of"][:10]) == (
        "'=pump",
        "outer",
        "2024-03-08",
    )
    assert "dead" in pump["reason"]
    assert (mill["verdict"], fan["verdict"], fan["since"]) == ("unclear", "none", "")
    assert "first persists from 2024-03-05" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_channels_of_one_point_are_kept_apart(tmp_path):
    np.savez(tmp_path / "x.npz", h=signal(), v=signal(Fault("ball", 3)))
    (tmp_path / "m.csv").write_text("file,point,channel\nx.npz,DE,h\nx.npz,DE,v")
    points = jaxbearing.diagnose_plant(tmp_path / "m.csv", **RIG).points
    assert [(p.name, p.latest.verdict) for p in points] == [("DE v", "ball"), ("DE h", "none")]


def test_a_quiet_recording_of_the_same_day_does_not_hide_a_fault(tmp_path):
    np.save(tmp_path / "h.npy", signal(Fault("outer", 3)))
    np.save(tmp_path / "v.npy", signal())
    (tmp_path / "m.csv").write_text("file,point,time\nh.npy,DE,2024-03-01\nv.npy,DE,2024-03-01")
    (point,) = jaxbearing.diagnose_plant(tmp_path / "m.csv", **RIG).points
    assert point.latest.verdict == "outer"


def test_merged_cells_do_not_join_the_points_of_two_machines(tmp_path):
    (tmp_path / "m.csv").write_text("machine,point,file\nfan,DE,a\n,NDE,b\npump,DE,c\n,NDE,d")
    with pytest.raises(InputError, match="b has no machine, but others do"):
        jaxbearing.diagnose_plant(tmp_path / "m.csv", **RIG)


def outcomes(recordings):
    found = jaxbearing.diagnose_many(recordings)
    pairs = [(each.verdict, r.mode) for each, r in zip(found, recordings, strict=True)]
    right = sum(verdict == mode for verdict, mode in pairs)
    return right, sum(verdict in MODES for verdict, _ in pairs) - right


@pytest.mark.real_data
def test_cwru(real_data):
    drive = load(select(fs=12_000, end="drive end"))
    assert outcomes(drive) == (42, 0)
    assert outcomes([replace(each, rpm=0.95 * each.rpm) for each in drive])[1] == 0
    for error in 1 / 2, 2 / 3:
        assert outcomes([replace(each, rpm=error * each.rpm) for each in drive])[1] == 0
    assert jaxbearing.diagnose(real_data / "cwru" / "105.mat", rpm=60).verdict == "unclear"
    assert outcomes(load(select(fs=12_000, end="fan end"), "fan end")) == (30, 0)
    assert outcomes(load(select(mode="healthy"))) == (0, 0)


@pytest.mark.real_data
def test_hit_sm(real_data):
    dataset = jaxbearing.load_dataset(real_data / "hit-sm" / "manifest.csv", orders=ORDERS)
    assert outcomes(dataset.recordings) == (18, 0)


@pytest.mark.real_data
def test_ims(real_data, tmp_path):
    files = sorted((real_data / "ims").iterdir())
    (tmp_path / "m.csv").write_text("file,time\n" + "".join(f"{f},{f.name}\n" for f in files))
    rig = {"fs": 20_480, "channel": 0, "rpm": 2000, "bearing": "ZA-2115"}
    (point,) = jaxbearing.diagnose_plant(tmp_path / "m.csv", **rig).points
    assert point.name == "all recordings"
    assert str(point.since.time) == "2004-02-16 04:32:39"
    for each in point.history:
        assert (each.verdict == "outer") == (str(each.time) > "2004-02-16 09")
