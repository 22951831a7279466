"""`diagnose` beside envelope analysis in SciPy: `python -m benchmarks.diagnosis`.

The data is simulated.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import jaxbearing
from benchmarks.diagnosis_scipy import strongest_fault
from benchmarks.timing import Row, best_of, print_table, time_process
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.physics.simulator import Fault, Machine, simulate

RPM, ORDERS = 1750, fault_orders("6205")
SIZES = (12_000, 10), (51_200, 3), (25_600, 120)  # Hz and seconds
PEER = "SciPy"


def rows() -> Iterator[Row]:
    """One recording through Python, then one and many through the command line."""
    for fs, seconds in SIZES:
        samples = _recording(fs, seconds)
        ours = best_of(partial(jaxbearing.diagnose, samples, fs=fs, rpm=RPM, orders=ORDERS))
        theirs = best_of(partial(strongest_fault, samples, fs, RPM))
        yield Row(f"diagnose, {seconds} s at {fs / 1000:g} kHz", ours, PEER, theirs)
    fs, seconds = SIZES[0]
    with TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{seed}.npy")) for seed in range(60)]
        for seed, file in enumerate(files):
            np.save(file, _recording(fs, seconds, seed)[: -1 - 100 * seed])  # each a new length
        for some in files[:1], files:
            command = ["jaxbearing", "diagnose", f"--fs={fs}", f"--rpm={RPM}", "--bearing=6205"]
            peer = ["benchmarks.diagnosis_scipy", str(fs), str(RPM)]
            used, theirs = (
                min(time_process([sys.executable, "-m", *each, *some]) for _ in range(2))
                for each in (command, peer)
            )
            name = f"diagnose command, {len(some)} x {seconds} s"
            yield Row(name, used.seconds, PEER, theirs.seconds, used.peak_memory)


def _recording(fs: int, seconds: int, seed: int = 0) -> np.ndarray:
    rig = {"fs": fs, "rpm": RPM, "orders": ORDERS, "seconds": seconds, "seed": seed}
    return simulate(Machine.random(fs), Fault("inner"), **rig).astype(np.float32)


if __name__ == "__main__":
    jaxbearing.set_up()
    print_table(rows())
