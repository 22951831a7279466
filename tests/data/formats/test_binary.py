import struct
import zipfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import h5py
import nptdms
import numpy as np
import openpyxl
import pytest
import pyuff
import scipy.io
import soundfile

from jaxbearing import InputError, read
from jaxbearing.data import limits
from jaxbearing.data.formats.matlab import variable_names
from jaxbearing.data.reading import read_contents

FS = 25_600
X, Y = np.random.default_rng(0).integers(-30_000, 30_000, (2, 600)) / 2**15
T = np.arange(len(X)) / FS


def matlab(path):
    scipy.io.savemat(path, {"bearing": {"gs": X, "sr": FS, "rate": 25, "load": "270"}})


def matlab_with_times(path):
    scipy.io.savemat(path, {"t": T, "acc": X[:, None], "gains": [1, 2, 3]}, do_compression=True)


@contextmanager
def version_73(path):
    """Gives a function that stores an array, or a struct if there is none, as MATLAB does."""
    with h5py.File(path, "w", userblock_size=512) as file:

        def store(name, kind, data=None, **options):
            is_group = data is None and not options
            node = (
                file.create_group(name)
                if is_group
                else file.create_dataset(name, data=data, **options)
            )
            if kind:
                node.attrs["MATLAB_class"] = np.bytes_(kind)
            return node

        yield store
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def matlab_hdf5(path):
    with version_73(path) as store:
        store("run", "struct")
        store("run/acc", "double", X[None])
        store("run/valid", "logical", (X > 0).astype(np.uint8)[None])
        store("run/notes", "string", np.arange(40, dtype=np.uint32)[None] % 7)
        store("Fs", "double", [[float(FS)]])


def npz_with_dates(path):
    np.savez(path, acc=X, when=np.datetime64("2024-03-01") + (T * 1e9).astype("m8[ns]"))


def npy(path):
    np.save(path, np.stack([T, X]).astype(">f8"))


def npy_records(path):
    np.save(path, np.rec.fromarrays([X, T * 1000], names="acc,time_ms"))


def npz(path):
    np.savez_compressed(path, signal=X, sample_rate=FS)


def wav(path):
    soundfile.write(path, X, FS, "PCM_24")


def wav_of_16_bits(path):
    soundfile.write(path, X, FS, "PCM_16")


def rf64(path):
    soundfile.write(path, X, FS, "FLOAT", format="RF64")


def flac(path):
    soundfile.write(path, X, FS, "PCM_24")


def ods(path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = (f"<table:table-row>{cell(t)}{cell(x)}</table:table-row>" for t, x in np.c_[T, X])
    sheet = f'<table:table table:name="data">{"".join(rows)}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{sheet}</office:spreadsheet>")


def xlsx(path):
    book = openpyxl.Workbook()
    for row in [["Pump 3"], [], [None, "Time", "Acc"], [None, "s", "g"]]:
        book.active.append(row)
    for t, x in zip(T, X, strict=True):
        book.active.append([None, t, x])
    book.create_sheet("empty")
    book.save(path)


def xlsx_with_notes(path):
    book = openpyxl.Workbook()
    book.active.append(["Sample rate (Hz)", FS])
    sheet = book.create_sheet("data")
    for x in X:
        sheet.append([x])
    book.save(path)


def tdms(path, **properties):
    properties["wf_increment"] = 1 / FS
    with nptdms.TdmsWriter(path) as writer:
        writer.write_segment([nptdms.ChannelObject("rig", "acc", X, properties)])


def uff(path, func_type=1, axis=17):
    function = pyuff.prepare_58(
        binary=0, func_type=func_type, id1="acc", data=X, x=T, abscissa_spacing=1,
        rsp_node=1, rsp_dir=1, ref_node=1, ref_dir=1, abscissa_spec_data_type=axis,
        ordinate_spec_data_type=12, orddenom_spec_data_type=0,
    )  # fmt: skip
    pyuff.UFF(str(path)).write_sets(function, mode="add")


WRITERS = {
    **dict.fromkeys([matlab, matlab_with_times, matlab_hdf5], "mat"),
    **dict.fromkeys([npy, npy_records], "npy"),
    **dict.fromkeys([xlsx, xlsx_with_notes], "xlsx"),
    **dict.fromkeys([wav_of_16_bits, rf64], "wav"),
    npz_with_dates: "npz",
    **{write: write.__name__ for write in (npz, wav, flac, ods, tdms, uff)},
}


@pytest.fixture(params=WRITERS, ids=lambda write: write.__name__)
def written(request, tmp_path):
    path = tmp_path / f"pump.{WRITERS[request.param]}"
    request.param(path)
    return path


def test_each_format_is_read_by_content(written):
    recording = read(written.rename(written.with_name("2024.01.05")))
    np.testing.assert_allclose(recording.samples, X, atol=1e-6)
    assert recording.fs == FS
    assert recording.samples.dtype.isnative


@pytest.mark.parametrize("share", [0.001, 0.6])
def test_a_cut_off_file_is_refused(written, share):
    content = written.read_bytes()
    written.write_bytes(content[: 1 + int(share * len(content))])
    with pytest.raises(InputError, match=r"pump.*cut off"):
        read(written, fs=FS)


@pytest.mark.parametrize("kind", ["PCM_16.wav", "PCM_24.wav", "PCM_16.flac"])
def test_long_sound_files_are_read_in_parts(tmp_path, monkeypatch, kind):
    monkeypatch.setattr("jaxbearing.data.formats.wav._PART", 250)
    soundfile.write(tmp_path / kind, np.c_[X, Y], FS, kind.partition(".")[0])
    np.testing.assert_array_equal(read(tmp_path / kind, channel=1).samples, Y)


def test_an_error_in_a_sheet_is_a_missing_value(tmp_path):
    book = openpyxl.Workbook()
    for x in [*X[:50], "#DIV/0!", *X[51:]]:
        book.active.append([x])
    book.save(tmp_path / "x.xlsx")
    with pytest.raises(InputError, match=r"missing.*sample 50"):
        read(tmp_path / "x.xlsx", fs=FS)


def test_excel_97():
    recording = read(Path(__file__).with_name("sine.xls"))  # made with xlwt
    np.testing.assert_allclose(recording.samples, np.sin(np.arange(40)))
    assert (recording.fs, recording.unit) == (2000, "g")


@pytest.mark.parametrize("save", [np.save, np.savez])
def test_pickles_are_never_loaded(tmp_path, save):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "loaded").touch, ()

    with (tmp_path / "objects").open("wb") as file:
        save(file, np.array([Marker(), Marker()]))
    with pytest.raises(InputError, match="pickled"):
        read(tmp_path / "objects", fs=FS)
    assert not (tmp_path / "loaded").exists()


def test_spectra_are_refused(tmp_path):
    np.save(tmp_path / "complex.npy", np.fft.rfft(X))
    np.savez(tmp_path / "psd.npz", freq=np.fft.rfftfreq(600, 1 / FS), psd=abs(np.fft.rfft(X)))
    uff(tmp_path / "psd.uff", func_type=9)
    uff(tmp_path / "orders.uff", func_type=0, axis=20)
    tdms(tmp_path / "psd.tdms", wf_xname="Frequency")
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="spectrum"):
            read(path, fs=FS)


def test_a_signal_saved_beside_its_spectrum(tmp_path):
    np.savez(tmp_path / "x.npz", acc=X, f=np.arange(301), psd=abs(np.fft.rfft(X)), fs=FS)
    np.testing.assert_array_equal(read(tmp_path / "x.npz", channel="acc").samples, X)
    with pytest.raises(InputError, match="spectrum"):
        read(tmp_path / "x.npz", channel="psd")


def test_each_struct_keeps_its_own_rate(tmp_path):
    runs = {"slow": {"x": X, "fs": 1000}, "fast": {"x": Y, "fs": 4000}, "rpm": 1500}
    scipy.io.savemat(tmp_path / "runs.mat", runs)
    channels = read_contents(tmp_path / "runs.mat").channels
    found = [(channel.name, channel.rate.hz, channel.rpm) for channel in channels]
    assert found == [("slow/x", 1000, 1500), ("fast/x", 4000, 1500)]


def test_arrays_of_structs_in_both_versions(tmp_path):
    runs = np.array([(X, 1000), (Y, 4000)], [("x", object), ("fs", object)])
    scipy.io.savemat(tmp_path / "5.mat", {"runs": runs})
    with version_73(tmp_path / "73.mat") as store:
        store("runs", "struct")
        for field in "x", "fs":
            items = enumerate(map(np.atleast_2d, runs[field]))
            references = [[store(f"#refs#/{field}{i}", "double", x).ref] for i, x in items]
            store(f"runs/{field}", None, references, dtype=h5py.ref_dtype)
    for path in tmp_path.iterdir():
        found = [(c.name, c.rate.hz, c.samples[0]) for c in read_contents(path).channels]
        assert found == [("runs/0/x", 1000, X[0]), ("runs/1/x", 4000, Y[0])]


def test_the_channels_of_version_73_have_one_order(tmp_path):
    with version_73(tmp_path / "x.mat") as store:
        for name in "hgfedcba":
            store(name, "double", X[None])
    assert [c.name for c in read_contents(tmp_path / "x.mat").channels] == list("abcdefgh")
    assert variable_names(tmp_path / "x.mat") == set("abcdefgh")


def test_a_timetable_is_no_signal(tmp_path):
    with version_73(tmp_path / "x.mat") as store:
        store("log", "timetable", np.array([[0xDD000000, 2, 1, 1, 1, 1]], np.uint32))
    with pytest.raises(InputError, match="not as a table, a timetable"):
        read(tmp_path / "x.mat", fs=FS)


def test_uff_that_pyuff_would_misread(tmp_path):
    path = tmp_path / "x.uff"
    uff(path)
    whole = path.read_bytes()
    path.write_bytes(whole + whole[:5000])
    with pytest.raises(InputError, match="cut off"):
        read(path)
    lines = whole.splitlines(keepends=True)
    lines[1] = b"%6db%6d%6d%12d%12d%6d%6d%12d%12d\n" % (58, 1, 3, 11, X.nbytes, 0, 0, 0, 0)
    path.write_bytes(b"".join([*lines[:13], X.tobytes(), lines[-1]]))
    with pytest.raises(InputError, match="IBM"):
        read(path)


def test_a_shaft_frequency_named_fs_is_no_sample_rate(tmp_path):
    scipy.io.savemat(tmp_path / "rig.mat", {"data": X, "fs": 24.9})
    assert read(tmp_path / "rig.mat", fs=FS).fs == FS


def test_the_stored_type_is_kept_and_the_file_let_go(tmp_path):
    counts = (X * 30_000).astype(np.int16)
    np.save(tmp_path / "counts.npy", counts)
    samples = read(tmp_path / "counts.npy", fs=FS).samples
    np.save(tmp_path / "counts.npy", counts * 0)
    assert samples.dtype == np.int16
    np.testing.assert_array_equal(samples, counts)


def test_limits(tmp_path, monkeypatch):
    np.save(tmp_path / "wide.npy", np.zeros((1100, 1100), np.int8))
    with pytest.raises(InputError, match="1,100 channels"):
        read(tmp_path / "wide.npy", fs=FS)
    np.savez_compressed(tmp_path / "packed.npz", x=np.zeros(10**6))
    packed = zipfile.ZipFile(tmp_path / "packed.npz")
    with packed, pytest.raises(InputError, match="8 MB, and the limit is 1 MB"):
        limits.check_unpacked_size(packed, 10**6)
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    with pytest.raises(InputError, match=r"wide\.npy.*limit is 1 MB"):
        read(tmp_path / "wide.npy", fs=FS)


def test_matlab_sizes_count_what_lies_in_structs(tmp_path):
    with version_73(tmp_path / "73.mat") as store:
        store("run", "struct")
        store("run/acc", "double", shape=(1, 2 * 10**9), dtype="f8", chunks=True)
    matlab(tmp_path / "5.mat")
    packed = zlib.compress(struct.pack("<II", 14, 4 * 10**9))
    with (tmp_path / "5.mat").open("ab") as file:
        file.write(4 * (struct.pack("<II", 15, len(packed)) + packed))
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="16,000 MB, and the limit"):
            read(path, fs=FS)


def test_channels_are_counted_before_a_large_file_is_loaded(tmp_path, monkeypatch):
    wide = np.zeros((1100, 1100), np.int8)
    np.savez(tmp_path / "x.npz", x=wide)
    scipy.io.savemat(tmp_path / "x.mat", {"x": wide})
    with nptdms.TdmsWriter(tmp_path / "x.tdms") as writer:
        writer.write_segment([nptdms.ChannelObject("g", str(i), x) for i, x in enumerate(wide)])
    (tmp_path / "x.csv").write_text(("0;" * 1099 + "0\n") * 2500)
    monkeypatch.setattr(limits, "LARGE_BYTES", 10**6)
    monkeypatch.setattr("jaxbearing.data.formats.text.parse", None)
    for loader in "numpy.lib.format.read_array", "scipy.io.loadmat", "nptdms.TdmsFile.read":
        monkeypatch.setattr(loader, None)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match="1,100 channels"):
            read(path, fs=FS)


@pytest.mark.parametrize("extent", [b"A1:ZZ90000", b"A1"])
def test_a_stray_cell_far_out_in_a_sheet(tmp_path, extent):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ90000"] = 1
    book.save(tmp_path / "saved.xlsx")
    path = tmp_path / "stray.xlsx"
    with zipfile.ZipFile(tmp_path / "saved.xlsx") as saved, zipfile.ZipFile(path, "w") as stray:
        for name in saved.namelist():
            stray.writestr(name, saved.read(name).replace(b"A1:ZZ90000", extent))
    with pytest.raises(InputError, match="ZZ90000"):
        read(path, fs=FS)


def test_paths_and_settings_that_cannot_be(tmp_path):
    npy(tmp_path / "x.npy")
    for path, options, cause in [
        (tmp_path / "absent.csv", {}, "no such file"),
        (tmp_path, {}, "not a file"),
        (tmp_path / "x.npy", {"fs": 0}, "positive"),
        (tmp_path / "x.npy", {"fs": np.nan}, "positive"),
        (tmp_path / "x.npy", {"rpm": -5}, "positive"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(path, **options)


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "channels", "samples", "fs"),
    [
        ("formats/A101_3.WAV", 2, 48_044, 48_000),
        ("formats/Sample_UFF58_ascii.uff", 1, 79_292, 65_536),
        ("formats/Sample_UFF58b_bin.uff", 1, 79_292, 65_536),
        ("formats/big_endian.tdms", 2, 3500, 1000),
        ("formats/raw1.tdms", 7, 2000, 50_000),
        ("formats/car_vibration.csv", 6, 10_000, 2000),
        ("formats/multi_time_column.lvm", 2, 3, 51_200),
        ("formats/short.lvm", 2, 10, 25_600),
        ("formats/with_comments.lvm", 3, 9, None),
        ("ims/2004.02.12.10.32.39", 4, 20_480, None),
        ("hit-sm/IR2_600.mat", 1, 262_144, None),
    ],
)
def test_files_that_other_programs_wrote(real_data, name, channels, samples, fs):
    found = read_contents(real_data / name).channels
    assert [(len(c.samples), c.rate and c.rate.hz) for c in found] == [(samples, fs)] * channels


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "cause"),
    [("cut-off-download.mat", "cut off"), ("sample_dataset58_psd.uff", "spectrum")],
)
def test_real_files_that_hold_no_recording(real_data, name, cause):
    with pytest.raises(InputError, match=cause):
        read(real_data / "formats" / name)
