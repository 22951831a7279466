import hashlib

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxbearing import InputError, load_dataset
from jaxbearing.data import manifest as manifests
from jaxbearing.data.manifest import read_manifest
from jaxbearing.physics.geometry import fault_orders

CLEAN = """file,mode,severity,fs,rpm
runs/a.npy,healthy,,12000,1797
runs/b.npy,inner,0.5,12000,1797
runs/c.npy,inner,1.5,12000,1500
"""
EXPECTED = [
    ("a.npy", "healthy", None, 12_000, 1797),
    ("b.npy", "inner", 0.5, 12_000, 1797),
    ("c.npy", "inner", 1.5, 12_000, 1500),
]
FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";").replace(".5", ",5"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "title and empty rows": "Pump tests, file 2\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "headings": CLEAN.replace(
        "file,mode,severity,fs,rpm", "File Name,Label,Severity (mm),Fs [Hz],RPM"
    ),
    "labels": CLEAN.replace("healthy,", "Normal,0").replace("inner", " INNER", 1),
    "typing": CLEAN.replace("inner", "\uff49nner.", 1),
    "thousands points": CLEAN.replace(",", ";").replace("12000", "12.000"),
    "no value": CLEAN.replace("healthy,", "healthy,N/A"),
    "units and thousands": CLEAN.replace("12000", "12 kHz").replace("1797", '"1,797"'),
    "Windows": CLEAN.replace("runs/", ".\\Runs\\").replace("\n", "\r\n"),
    "another computer": CLEAN.replace("runs/", "D:\\lab\\2024\\runs\\"),
    "columns of the user's own": CLEAN.replace("\n", ",remark\n"),
}


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "runs").mkdir()
    for seed, name in enumerate("abc"):
        np.save(tmp_path / "runs" / name, np.random.default_rng(seed).normal(size=2400))

    def save(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return tmp_path / "list.csv"

    return save


def summary(path):
    recordings = load_dataset(path).recordings
    return [(r.source[-5:], r.mode, r.severity, r.fs, r.rpm) for r in recordings]


@pytest.mark.parametrize("form", FORMS)
def test_a_manifest_as_people_save_it(manifest, form):
    assert summary(manifest(FORMS[form])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(manifest, encoding):
    path = manifest(CLEAN.replace("inner", "Außenring"), encoding)
    assert read_manifest(path)[1].mode == "außenring"


def test_a_spreadsheet(manifest, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About these tests"])
    sheet = book.create_sheet("files")
    sheet.append(["file", "mode", "severity", "fs", "rpm"])
    for name, *cells in EXPECTED:
        sheet.append([f"runs/{name}", *cells])
    book.save(tmp_path / "list.xlsx")
    sheet.move_range("A1:E4", rows=2, cols=1)
    book.save(tmp_path / "moved.xlsx")
    assert summary(tmp_path / "list.xlsx") == summary(tmp_path / "moved.xlsx") == EXPECTED
    assert read_manifest(tmp_path / "moved.xlsx")[0].place.endswith("row 4")


def test_rows_need_no_mode_and_keep_their_other_columns(manifest):
    text = 'file,machine,point,time,unit,orders\nruns/a.npy,P-1,DE,2024-01-05,g,"outer=3,inner=5"'
    (row,) = read_manifest(manifest(text))
    assert (row.file, row.machine, row.time, row.mode) == ("runs/a.npy", "P-1", "2024-01-05", None)
    recording = row.read(fs=500, rpm=900)
    assert (recording.point, recording.unit, recording.rpm) == ("DE", "g", 900)
    assert recording.orders.outer == 3


def test_a_bearing_that_is_no_type_names_a_specimen(manifest):
    path = manifest("file,mode,bearing\nruns/a.npy,inner,IR2\nruns/b.npy,outer,6203.0\n")
    specimen, of_type = load_dataset(path, fs=500).recordings
    assert (specimen.bearing_id, specimen.orders) == ("ir2", None)
    assert (of_type.bearing_id, of_type.orders) == (None, fault_orders("6203"))
    given = load_dataset(path, fs=500, orders=fault_orders("6205")).recordings
    assert [r.orders for r in given] == [fault_orders("6205"), fault_orders("6203")]


def test_stretches_and_a_fixed_split(manifest, tmp_path):
    text = "file,mode,start,stop,split\nruns/a.npy,x,,1.000,Train\nruns/a.npy,x,1000.0,,TEST\n"
    train, test = load_dataset(manifest(text), fs=500).recordings
    assert (train.split, test.split, len(train.samples)) == ("train", "test", 1000)
    np.testing.assert_array_equal(test.samples, np.load(tmp_path / "runs/a.npy")[1000:])


def test_spellings_of_one_label(manifest):
    path = manifest(
        "file,mode,bearing_id,condition\n"
        "runs/a.npy,Inner Race,IR-1-11,full load\n"
        "runs/b.npy,inner_race,ir 1_11,Full-Load\n"
        "runs/c.npy,inner_race,IR-11-1,full load\n"
    )
    recordings = load_dataset(path, fs=500, conditions="FULL_LOAD").recordings
    assert [(r.mode, r.condition) for r in recordings] == [("inner_race", "full load")] * 3
    assert [r.bearing_id for r in recordings] == ["ir 1_11", "ir 1_11", "ir-11-1"]


def test_recordings_carry_their_files_checksum(manifest, tmp_path):
    first = load_dataset(manifest(CLEAN)).recordings[0]
    assert first.checksum == hashlib.sha256((tmp_path / "runs/a.npy").read_bytes()).hexdigest()


def test_empty_rows_do_not_count_against_the_limit(manifest, monkeypatch):
    monkeypatch.setattr(manifests, "MAX_MANIFEST_ROWS", 3)
    assert len(read_manifest(manifest(CLEAN + ",,,,\n" * 9))) == 3
    with pytest.raises(InputError, match=r"list\.csv: it has more rows than the limit of 3"):
        read_manifest(manifest(CLEAN + "runs/d.npy,outer\n"))


@pytest.mark.parametrize(
    ("headings", "cells", "time"),
    [
        ("date,time", "2024-03-01,14:05", "2024-03-01 14:05"),
        ("Time,Date", "2:05:30 PM,01.03.2024", "01.03.2024 2:05:30 PM"),
        ("date,time", "2024-03-01 00:00:00,14:05:00", "2024-03-01 14:05:00"),
        ("date,time", "2024-03-01,", "2024-03-01"),
        ("date,timestamp", "2024-03-01,2024-03-01 14:05", "2024-03-01 14:05"),
    ],
)
def test_a_date_and_a_time_in_two_columns(manifest, headings, cells, time):
    (row,) = read_manifest(manifest(f"file,{headings}\nruns/a.npy,{cells}"))
    assert row.time == time


def test_a_repeated_recording_counts_once(manifest):
    dataset = load_dataset(manifest(CLEAN + "runs/../runs/b.npy,Inner,0.5,12000,1797\n"))
    assert len(dataset.recordings) == 3
    assert "b.npy" in dataset.notes[0]


REFUSED = {
    "no mode column": ("file,fs\nruns/a.npy,500", "no column named mode"),
    "no file column": ("a,b\n1,2", "no column named file"),
    "too wide": ("file,mode" + "," * 20_000, "row 1 has more cells than the limit"),
    "no rows": ("file,mode\n", "lists no files"),
    "blank mode": (CLEAN.replace("healthy", ""), "row 2: it has no mode"),
    "absent file": (CLEAN.replace("c.npy", "d.npy"), r"row 4: .*d\.npy: there is no such file"),
    "text for a number": (CLEAN.replace("0.5", "small"), "row 3: severity is 'small'"),
    "one severity missing": (CLEAN.replace("0.5", ""), r"b\.npy has no severity"),
    "ambiguous number": (CLEAN.replace(",", ";").replace("1797", "1.797"), "decimals or for thous"),
    "spreadsheet error": (CLEAN.replace("1500", "#REF!"), "rpm is '#REF!'"),
    "unquoted decimal comma": (CLEAN.replace("0.5", "0,5"), "more cells"),
    "misspelt column": (CLEAN.replace("severity", "severty"), "close to severity"),
    "column twice": (CLEAN.replace("rpm", "FS"), "two columns for fs"),
    "other unit": (CLEAN.replace("fs", "fs (kHz)"), "another unit"),
    "two labels": (CLEAN + "runs/a.npy,outer,,12000,1797", "same samples under different labels"),
    "both sides": ("file,mode,fs,split\nruns/a.npy,x,9,train\nruns/a.npy,x,9,test", "same samples"),
    "overlap": ("file,mode,fs,start\nruns/a.npy,x,9,0\nruns/a.npy,x,9,50", "row 3.*overlap.*row 2"),
    "past the end": ("file,mode,fs,stop\nruns/a.npy,x,9,9999", "has 2,400 samples"),
    "seconds": ("file,mode,fs,stop\nruns/a.npy,x,9,0.5", "whole number of samples"),
    "unknown side": ("file,mode,split\nruns/a.npy,x,dev", "train or test"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_refusals(manifest, form):
    text, cause = REFUSED[form]
    with pytest.raises(InputError, match=cause):
        load_dataset(manifest(text))


def test_a_given_rate_must_agree_with_the_manifest(manifest):
    with pytest.raises(InputError, match="conflicts with --fs 48000"):
        load_dataset(manifest(CLEAN), fs=48_000)


PIECES = st.sampled_from(
    [*',;\t \n"\\/.-~(019', "nan", "1e999", "start", "orders", "C:", "x" * 300]
)


@settings(max_examples=80)
@given(
    form=st.sampled_from(list(FORMS.values())),
    edits=st.lists(st.tuples(st.integers(0, 150), st.integers(0, 6), PIECES), max_size=6),
)
def test_any_text_gives_recordings_or_an_input_error(tmp_path_factory, form, edits):
    for place, length, piece in edits:
        form = form[:place] + piece + form[place + length :]
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_bytes(form.encode())
    with pytest.raises(InputError, match=r"fuzzed\.csv"):  # at the latest, for want of the files
        load_dataset(path)


@pytest.mark.real_data
def test_hit_sm(real_data):
    dataset = load_dataset(real_data / "hit-sm" / "manifest.csv", conditions=["1200"])
    assert (dataset.fs, len(dataset.classes)) == (51_200, 7)
    assert len({recording.bearing_id for recording in dataset.recordings}) == 7


@pytest.mark.parametrize(
    "headings", ["Asset,Measuring point,Date", "Equipment,Measurement Point,Timestamp (UTC)"]
)
def test_a_plant_keeps_its_places_and_times_under_their_usual_headings(tmp_path, headings):
    (tmp_path / "m.csv").write_text(f"file,{headings}\na.wav,fan,DE,2024-03-01")
    (row,) = read_manifest(tmp_path / "m.csv")
    assert (row.machine, row.point, row.time) == ("fan", "DE", "2024-03-01")
