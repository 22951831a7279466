"""How often `jaxbearing.diagnose` is right, wrong or undecided, with one set of defaults.

    python -m experiments.diagnosis [--quick]

CWRU's files are downloaded if they are missing. The rows for HIT-SM and IMS need
`hit-sm/manifest.csv` and the snapshots of IMS test 2 under `ims/` in the data folder.
"""

import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import jaxbearing
from experiments.common import Experiment, run
from jaxbearing.data.cwru.catalogue import DRIVE_END, FAN_END
from jaxbearing.data.cwru.files import data_folder, obtain
from jaxbearing.data.cwru.sets import load, select
from jaxbearing.data.recording import HEALTHY, Recording
from jaxbearing.data.resampling import resample
from jaxbearing.physics.geometry import fault_orders, orders_from_geometry
from jaxbearing.physics.simulator import MODES, Fault, Machine, simulate
from jaxbearing.report.table import Cell, Table

COLUMNS = ("recordings", "right", "wrong", "unclear", "none")
RATES = (5_120.0, 12_000.0, 25_600.0, 51_200.0, 100_000.0)


class Tally(NamedTuple):
    """Verdicts by outcome. On a healthy bearing, any fault named is wrong."""

    recordings: int
    right: int
    wrong: int
    unclear: int
    none: int


def tally(recordings: Iterable[Recording]) -> Tally:
    """Diagnose labelled recordings, and count the outcomes."""
    pairs = [(jaxbearing.diagnose(each).verdict, each.mode) for each in recordings]
    right = sum(verdict == mode for verdict, mode in pairs)
    unclear, none = (sum(verdict == word for verdict, _ in pairs) for word in ("unclear", "none"))
    return Tally(len(pairs), right, len(pairs) - right - unclear - none, unclear, none)


def tally_table(title: str, groups: dict[str, Iterable[Recording]], caption: str = "") -> Table:
    """A row of outcomes for each group."""
    rows: list[list[Cell]] = [[name, *tally(recordings)] for name, recordings in groups.items()]
    return Table(title, ["", *COLUMNS], rows, caption)


def faults_at(end: str, point: str | None = None, **properties: object) -> list[Recording]:
    """CWRU's 12 kHz records of faults at one end, with that bearing's orders."""
    chosen = select(fs=12_000, end=end, **properties)
    orders = fault_orders("6205" if end == DRIVE_END else "6203")
    return [replace(each, orders=orders) for each in load(chosen, point or end)]


def misstated(recordings: Sequence[Recording], factor: float) -> Iterator[Recording]:
    """The same recordings with a wrong speed."""
    return (replace(each, rpm=factor * (each.rpm or 0)) for each in recordings)


def shortened(recordings: Sequence[Recording], fs: float, length: int) -> Iterator[Recording]:
    """The first samples of each recording at another rate."""
    slower = (resample(each, fs) for each in recordings)
    return (replace(each, samples=each.samples[:length]) for each in slower)


def cwru(ex: Experiment) -> None:
    """The records that the constants were chosen on, spoilt copies, and the other sensor."""
    clear, rest = (
        faults_at(DRIVE_END, grade="clear"),
        faults_at(DRIVE_END, grade=["partial", "none"]),
    )
    drive, fan = clear + rest, faults_at(FAN_END)
    groups: dict[str, Iterable[Recording]] = {
        "drive end, clear": clear,
        "drive end, the rest": rest,
    }
    for name, some in ("clear", clear), ("the rest", rest):
        groups[f"rpm 5% low, {name}"] = misstated(some, 0.95)
        groups[f"rpm 5% high, {name}"] = misstated(some, 1.05)
        groups[f"1.6 s at 2.56 kHz, {name}"] = shortened(some, 2560, 4096)
    groups |= {
        "drive end, first second only": shortened(drive, 12_000, 12_000),
        "fan end": fan,
        "healthy": load(select(mode=HEALTHY)),
        "fan end, from the far sensor": faults_at(FAN_END, DRIVE_END),
    }
    for factor in map(Fraction, ("1/2", "2/3", "3/4", "4/3", "3/2", "2")):
        groups[f"both ends, at {factor} times the rpm"] = misstated(drive + fan, float(factor))
    ex.section("CWRU")
    ex.table("cwru", tally_table("CWRU", groups, '"clear" is Smith and Randall\'s grade.'))
    modes = {mode: [each for each in drive + fan if each.mode == mode] for mode in MODES[:3]}
    ex.table("recall", tally_table("CWRU, both ends, by mode", dict(modes)))


def hit_sm(ex: Experiment) -> None:
    """Another rig, at 51.2 kHz and a third of the speed."""
    manifest = data_folder() / "hit-sm" / "manifest.csv"
    if not manifest.exists():
        return ex.warn("HIT-SM is left out: the data folder has no hit-sm/manifest.csv.")
    recordings = jaxbearing.load_dataset(manifest, orders=fault_orders("6205")).recordings
    groups: dict[str, Iterable[Recording]] = {
        "faults": [each for each in recordings if each.mode != HEALTHY],
        "healthy": [each for each in recordings if each.mode == HEALTHY],
    }
    ex.section("HIT-SM")
    return ex.table("hit-sm", tally_table("HIT-SM", groups))


def ims(ex: Experiment) -> None:
    """A run to failure, as a plant with one measuring point."""
    files = sorted((data_folder() / "ims").glob("2004.*"))
    if not files:
        return ex.warn("IMS is left out: the data folder has no ims/2004.* files.")
    with TemporaryDirectory() as folder:
        manifest = Path(folder, "manifest.csv")
        manifest.write_text("file,time\n" + "".join(f'"{f}",{f.name}\n' for f in files), "utf-8")
        plant = jaxbearing.diagnose_plant(
            manifest, fs=20_480, channel=0, rpm=2000, bearing="ZA-2115"
        )
    (point,) = plant.points
    early = [each.verdict for each in point.history if str(each.time) < "2004-02-16"]
    late = [each.verdict for each in point.history if str(each.time) >= "2004-02-16 12"]
    rows: list[list[Cell]] = [
        ["fault named before 16 February", f"{sum(v in MODES for v in early)} of {len(early)}"],
        ["unclear before 16 February", f"{early.count('unclear')} of {len(early)}"],
        ["outer from 12:00 that day, live files", f"{late.count('outer')} of {len(late)}"],
        ["the trend's mark", str(point.since.time) if point.since else None],
    ]
    ex.section("IMS")
    return ex.table("ims", Table("IMS test 2, first bearing", ["", "result"], rows))


def random_rig(seed: int, mode: str = HEALTHY, level_db: float = 0.0) -> Recording:
    """A simulated recording of any geometry, speed, rate and length, with the rpm up to 2% off."""
    rng = np.random.default_rng(seed)
    elements = int(rng.integers(7, 20))
    diameter = rng.uniform(0.45, 0.75) * np.sin(np.pi / elements)
    orders = orders_from_geometry(elements, diameter, 1, rng.choice([0, 15, 30]))
    fs, rpm, seconds = float(rng.choice(RATES)), rng.uniform(600, 3600), rng.choice([1, 2, 5])
    faults = [] if mode == HEALTHY else [Fault(mode, level_db, slip=rng.uniform(0, 0.015))]
    machine = Machine.random(fs, (seed, 1))
    x = simulate(machine, *faults, orders=orders, rpm=rpm, fs=fs, seconds=seconds, seed=(seed, 2))
    return Recording(x, fs, rpm=rpm * rng.uniform(0.98, 1.02), orders=orders, mode=mode)


def simulated(ex: Experiment) -> None:
    """False alarms and recall on rigs unlike the real ones."""
    healthy, faulty = (20, 2) if ex.quick else (1000, 50)
    groups: dict[str, Iterable[Recording]] = {HEALTHY: map(random_rig, range(healthy))}
    for level_db in 6, 0, -6:
        for mode in MODES:
            name = f"{mode}, {level_db:+} dB"
            groups[name] = map(random_rig, range(faulty), [mode] * faulty, [level_db] * faulty)
    ex.section("Simulated rigs")
    caption = "Simulated data. Levels are the fault's power relative to the machine's noise."
    ex.table("simulated", tally_table("Simulated rigs", groups, caption))


def speed(ex: Experiment) -> None:
    """The whole command on the 60 drive-end records, the second time that it runs."""
    files = [each.source for each in obtain(select(fs=12_000, end=DRIVE_END)).values()]
    for _ in range(2):
        start = time.perf_counter()
        command = [sys.executable, "-m", "jaxbearing", "diagnose", *files, "--json"]
        subprocess.run(command, check=True, capture_output=True)
    rows: list[list[Cell]] = [[len(files), round(time.perf_counter() - start, 1)]]
    ex.section("Speed")
    ex.table("speed", Table("The whole process, compile cache warm", ["files", "seconds"], rows))


if __name__ == "__main__":
    jaxbearing.set_up()
    run("diagnosis", "Diagnosis with no labels", [cwru, hit_sm, ims, simulated, speed])
