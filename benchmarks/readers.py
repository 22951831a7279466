"""Each reader beside the plain library call. Run with `python -m benchmarks.readers`.

The plain call is told the file's layout and checks nothing, so it is the floor: `read` also finds
the layout and the rate, looks for missing values and takes a checksum.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import scipy.io
import scipy.signal
import soundfile

import jaxbearing
from benchmarks.timing import Row, best_of, print_table, time_process
from jaxbearing.data.resampling import resample

FS = 12_000


def noise(seconds: float) -> np.ndarray:
    return np.random.default_rng(0).random(int(seconds * FS), np.float32) - 0.5


def files(folder: Path) -> Iterator[tuple[str, Path, str, Callable[[Path], object]]]:
    """For each job: its name, its file, and the plain call with its name."""
    hour, minute, short = noise(3600), noise(60), noise(5)
    np.save(folder / "hour.npy", hour)
    yield "npy, 1 h", folder / "hour.npy", "numpy.load", np.load
    soundfile.write(folder / "hour.wav", hour, FS)
    plain_wav = partial(soundfile.read, dtype="float32")
    yield "WAV, 1 h", folder / "hour.wav", "soundfile.read", plain_wav
    scipy.io.savemat(folder / "minute.mat", {"x": minute.astype(float)}, do_compression=True)
    yield "MATLAB, 1 min", folder / "minute.mat", "scipy.io.loadmat", scipy.io.loadmat
    table = np.column_stack([np.arange(len(minute)) / FS, minute])
    np.savetxt(folder / "minute.csv", table, "%.6f", ",", header="time,acc", comments="")
    yield "CSV, 1 min", folder / "minute.csv", "pandas.read_csv", pd.read_csv
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for value in short.tolist():
        sheet.append([value])
    book.save(folder / "short.xlsx")
    plain_sheet = partial(pd.read_excel, engine="calamine")
    yield "xlsx, 5 s", folder / "short.xlsx", "pandas.read_excel", plain_sheet


def reading(name: str, path: Path, peer_name: str, peer: Callable[[Path], object]) -> Row:
    script = f"import jaxbearing; jaxbearing.read({str(path)!r}, fs={FS})"
    memory = time_process([sys.executable, "-c", script]).peak_memory
    ours = best_of(partial(jaxbearing.read, path, fs=FS), repeats=3)
    return Row(name, ours, peer_name, best_of(partial(peer, path), repeats=3), memory)


def resampling(fs: int) -> Row:
    """SciPy's default filter is a sixth as long, and lets more alias through."""
    recording = jaxbearing.Recording(noise(60 * fs / FS), fs)
    ours = best_of(partial(resample, recording, FS))
    peer = best_of(partial(scipy.signal.resample_poly, recording.samples, FS, fs))
    return Row(f"resample 1 min, {fs / 1000:g} to 12 kHz", ours, "scipy resample_poly", peer)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [reading(*job) for job in files(Path(folder))]
    print_table([*rows, resampling(48_000), resampling(51_200)])


if __name__ == "__main__":
    main()
