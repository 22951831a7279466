"""Each reader beside the fastest plain library call. Run with `python -m benchmarks.readers`.

The plain call is told the file's format and layout, and checks nothing. `read` also finds those,
tells signals from times, finds the rate, and looks for missing values and uneven steps.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import h5py
import nptdms
import numpy as np
import openpyxl
import pandas as pd
import pyarrow.csv
import pymatreader
import pyuff
import scipy.io
import scipy.signal
import soundfile
from python_calamine import CalamineWorkbook

import jaxbearing
from benchmarks.timing import Row, best_of, fastest, print_table, time_process
from jaxbearing.data.resampling import resample

FS = 12_000

Peers = dict[str, Callable[[], object]]


def noise(seconds: float) -> np.ndarray:
    return np.random.default_rng(0).random(int(seconds * FS), np.float32) - 0.5


def timed_lines(x: np.ndarray, separator: str) -> str:
    pairs = np.column_stack([np.arange(len(x)) / FS, x]).ravel().tolist()
    return f"%.6f{separator}%.6f\n" * len(x) % tuple(pairs)


def table_peers(path: Path, separator: str, skipped: int) -> Peers:
    """`skipped` lines stand above the values."""
    reading = pyarrow.csv.ReadOptions(skip_rows=skipped, autogenerate_column_names=True)
    parsing = pyarrow.csv.ParseOptions(delimiter=separator)
    return {
        "pandas": partial(pd.read_csv, path, sep=separator, skiprows=skipped, header=None),
        "numpy.loadtxt": partial(np.loadtxt, path, delimiter=separator, skiprows=skipped),
        "pyarrow": lambda: [c.to_numpy() for c in pyarrow.csv.read_csv(path, reading, parsing)],
    }


def csv(path: Path, x: np.ndarray) -> Peers:
    path.write_text("time,acc\n" + timed_lines(x, ","))
    return table_peers(path, ",", 1)


def lvm(path: Path, x: np.ndarray) -> Peers:
    header = (
        "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\nChannels\t1\t\n"
        f"Samples\t{len(x)}\t\nDelta_X\t{1 / FS:E}\t\n***End_of_Header***\t\n"
        "X_Value\tacc\tComment\n"
    )
    path.write_text(header + timed_lines(x, "\t"))
    return table_peers(path, "\t", header.count("\n"))


def xlsx(path: Path, x: np.ndarray) -> Peers:
    book = openpyxl.Workbook()
    for value in x.tolist():
        book.active.append([value])
    book.save(path)

    def calamine() -> np.ndarray:
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        return np.array(sheet.to_python())

    return {"pandas": partial(pd.read_excel, path, engine="calamine"), "calamine": calamine}


def wav(path: Path, x: np.ndarray) -> Peers:
    soundfile.write(path, x, FS)
    return {
        "soundfile": partial(soundfile.read, path, dtype="float32"),
        "scipy": lambda: scipy.io.wavfile.read(path, mmap=True)[1] * np.float32(2**-15),
    }


def npy(path: Path, x: np.ndarray) -> Peers:
    np.save(path, x)
    return {"numpy.load": partial(np.load, path)}


def npz(path: Path, x: np.ndarray) -> Peers:
    np.savez(path, acc=x, fs=FS)
    return {"numpy.load": lambda: dict(np.load(path))}


def matlab_5(path: Path, x: np.ndarray) -> Peers:
    scipy.io.savemat(path, {"acc": x.astype(float), "fs": FS}, do_compression=True)
    return {"scipy": partial(scipy.io.loadmat, path)}


def matlab_73(path: Path, x: np.ndarray) -> Peers:
    with h5py.File(path, "w", userblock_size=512) as file:
        stored = file.create_dataset("acc", data=x.astype(float)[None], compression=3)
        stored.attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")

    def plain() -> np.ndarray:
        with h5py.File(path) as file:
            return file["acc"][()]

    return {"h5py": plain, "pymatreader": partial(pymatreader.read_mat, path)}


def tdms(path: Path, x: np.ndarray) -> Peers:
    with nptdms.TdmsWriter(path) as writer:
        for second in x.reshape(-1, FS):
            channel = nptdms.ChannelObject("rig", "acc", second, {"wf_increment": 1 / FS})
            writer.write_segment([channel])
    return {"nptdms": lambda: nptdms.TdmsFile.read(path)["rig"]["acc"][:]}


def uff(path: Path, x: np.ndarray) -> Peers:
    function = pyuff.prepare_58(
        binary=0, func_type=1, data=x.astype(float), x=np.arange(len(x)) / FS, abscissa_spacing=1,
        rsp_node=1, rsp_dir=1, ref_node=1, ref_dir=1, abscissa_spec_data_type=17,
        ordinate_spec_data_type=12, orddenom_spec_data_type=0,
    )  # fmt: skip
    pyuff.UFF(str(path)).write_sets(function)
    return {"pyuff": lambda: pyuff.UFF(str(path)).read_sets()}


# For each format: its suffix, what writes a file and gives its peers, and a long file's seconds.
FORMATS = {
    "CSV": ("csv", csv, 120),
    "LabVIEW": ("lvm", lvm, 120),
    "xlsx": ("xlsx", xlsx, 10),
    "WAV": ("wav", wav, 3600),
    "npy": ("npy", npy, 3600),
    "npz": ("npz", npz, 600),
    "MATLAB 5": ("mat", matlab_5, 120),
    "MATLAB 7.3": ("mat", matlab_73, 120),
    "TDMS": ("tdms", tdms, 600),
    "UFF": ("uff", uff, 60),
}


def reading(name: str, seconds: int) -> Row:
    suffix, write, longest = FORMATS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"signal.{suffix}")
        peers = write(path, noise(seconds))
        stopwatch = partial(best_of, repeats=20, patience=0.2)
        ours = stopwatch(partial(jaxbearing.read, path, fs=FS))
        peer = fastest({library: stopwatch(job) for library, job in peers.items()})
        command = [
            sys.executable,
            "-c",
            f"import jaxbearing; jaxbearing.read({str(path)!r}, fs={FS})",
        ]
        memory = time_process(command).peak_memory if seconds == longest else None
    return Row(f"read {name}, {seconds:,} s", ours, *peer, memory)


def resampling(fs: int) -> Row:
    """SciPy's default filter is a sixth as long, and lets more alias through."""
    recording = jaxbearing.Recording(noise(60 * fs / FS), fs)
    ours = best_of(partial(resample, recording, FS))
    peer = best_of(partial(scipy.signal.resample_poly, recording.samples, FS, fs))
    return Row(f"resample 60 s, {fs / 1000:g} to 12 kHz", ours, "scipy", peer)


def rows() -> Iterator[Row]:
    for name, (*_, longest) in FORMATS.items():
        yield from (reading(name, seconds) for seconds in (1, longest))
    yield from map(resampling, (48_000, 51_200))


if __name__ == "__main__":
    print_table(rows())
