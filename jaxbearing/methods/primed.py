"""A network that learns from simulated bearings as well as from the real ones.

A data set has a handful of bearings, and some faulty ones show nothing. Simulated ones add what
physics says: that a fault makes lines at its own order, and that a signal with none is healthy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from jaxbearing.data.recording import HEALTHY
from jaxbearing.data.windows import Windows
from jaxbearing.methods.method import Learned, Table, Task
from jaxbearing.methods.network import Network
from jaxbearing.physics.geometry import orders_from_geometry
from jaxbearing.physics.simulator import MODES, Fault, Machine, simulate

FS, WINDOW = 12_000.0, 8192
MACHINES = 64
SPEEDS = (800, 3000)  # rpm
LEVELS_DB = (-8, 4)


@dataclass(frozen=True)
class PrimedNetwork(Network):
    """A `Network` for features that mean the same on any rig. All classes weigh the same.

    Attributes:
        examples: Of each class.
        simulated: How many of those are simulated, where the simulator knows the class's mode.
    """

    examples: int = 1024
    simulated: int = 768

    def fit(self, table: Table, tasks: Sequence[Task]) -> list[Learned]:
        """Add the simulated windows to the table, and train on both kinds."""
        present = dict.fromkeys(label.mode for label in table.dataset.classes)
        modes = [mode for mode in present if mode in (HEALTHY, *MODES)]
        blocks = [np.asarray(table.extract(simulated_windows(mode))) for mode in modes]
        rows = len(table.features) + np.arange(len(modes) * MACHINES).reshape(-1, MACHINES)
        rows_of = dict(zip(modes, rows, strict=True))
        table = table._replace(features=np.concatenate([table.features, *blocks]))
        return super().fit(table, [self._mixed(table, task, rows_of) for task in tasks])

    def _mixed(self, table: Table, task: Task, rows_of: dict[str, np.ndarray]) -> Task:
        rows = []
        for label in range(task.outputs):
            real = task.rows[task.labels == label]
            mode = str(table.dataset.recordings[table.places[real[0], 0]].mode)
            made = _evenly(rows_of[mode], self.simulated) if mode in rows_of else real[:0]
            rows += [made, _evenly(real, self.examples - len(made))]
        labels = np.arange(task.outputs, dtype=np.int32).repeat(self.examples)
        return task._replace(rows=np.concatenate(rows, dtype=np.int32), labels=labels)


@cache
def simulated_windows(mode: str) -> Windows:
    """One window from each of many machines, which differ in bearing, speed and resonances."""
    samples, speeds, orders = [], [], []
    for machine in range(MACHINES):
        seed = machine, (HEALTHY, *MODES).index(mode)
        rng = np.random.default_rng(seed)
        rpm = rng.uniform(*SPEEDS)
        bearing = orders_from_geometry(int(rng.integers(7, 16)), rng.uniform(5, 9), pitch=39)
        faults = [] if mode == HEALTHY else [Fault(mode, rng.uniform(*LEVELS_DB))]
        rig = Machine.random(FS, (*seed, 1))
        samples.append(
            simulate(rig, *faults, orders=bearing, rpm=rpm, fs=FS, seconds=WINDOW / FS, seed=seed)
        )
        speeds.append(rpm)
        orders.append(bearing)
    return Windows(np.array(samples), np.array(speeds, np.float32), np.array(orders, "f4"), FS)


def _evenly(rows: np.ndarray, count: int) -> np.ndarray:
    """`count` of the rows, repeated or thinned out evenly."""
    return rows[np.arange(count) * len(rows) // count]
