"""The transforms beside other libraries: `python -m benchmarks.transforms`.

Both sides start from NumPy windows and use every core. A peer runs as one process per core, which
beats its own threads, and is not charged for moving data between the processes.
"""

import multiprocessing
import os
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from benchmarks import transform_peers as peers
from benchmarks.timing import Row, best_of, fastest, print_table, time_process
from jaxbearing.signal.scalogram import scalogram_frequencies

_CORES = os.cpu_count() or 1
_TRIAL_SAMPLES = 2**17  # a peer that is far behind on these is not timed in full

Peer = Callable[[np.ndarray], peers.Job]


class Case(NamedTuple):
    """A public transform with its settings, an input's shape, and each library's way to do it."""

    name: str
    transform: str
    settings: tuple[object, ...]
    shape: tuple[int, int]
    peers: Mapping[str, Peer]


def rows() -> list[Row]:
    """Time every case against the fastest of the peers that are installed."""
    with ProcessPoolExecutor(_CORES, multiprocessing.get_context("spawn")) as pool:
        return [_row(case, pool) for case in _cases()]


def _cases() -> list[Case]:
    return [
        _energy_case("db4", 8, 100_000, 1024),
        _energy_case("db20", 8, 10_000, 1024),
        _energy_case("db20", 8, 1, 1024),
        _energy_case("sym8", 5, 2000, 12_000),
        Case(
            "denoising",
            "signal.denoising:denoise",
            (),
            (10_000, 1024),
            {"pywt": peers.pywt_denoised},
        ),
        _scalogram_case(5000, 1024, wrap=False),
        _scalogram_case(5000, 1024, wrap=True),
        _scalogram_case(1, 1024, wrap=False),
        _scalogram_case(300, 12_000, wrap=True),
        _envelope_case(300, 16_384),
        _envelope_case(1, 16_384),
    ]


def _energy_case(wavelet: str, level: int, count: int, n: int) -> Case:
    ways = {"pywt": peers.pywt_energies, "ptwt": peers.ptwt_energies}
    return Case(
        f"energy matrix, {wavelet}, level {level}",
        "signal.energy:energy_matrix",
        (wavelet, level),
        (count, n),
        {name: partial(way, wavelet=wavelet, level=level) for name, way in ways.items()},
    )


def _scalogram_case(count: int, n: int, wrap: bool) -> Case:
    ways: dict[str, Callable[..., peers.Job]] = {
        "pywt": peers.pywt_scalograms,
        "ssqueezepy": partial(peers.ssqueezepy_scalograms, wrap=wrap),
        "fcwt": partial(peers.fcwt_scalograms, wrap=wrap),
    }
    return Case(
        "scalogram, peers may wrap around" if wrap else "scalogram, none wraps around",
        "signal.scalogram:scalogram",
        (12_000,),
        (count, n),
        {name: partial(way, frequencies=scalogram_frequencies(1, n)) for name, way in ways.items()},
    )


def _envelope_case(count: int, n: int) -> Case:
    ways = {"scipy": peers.scipy_envelope_spectra}
    transform = "signal.envelope:envelope_spectrum"
    return Case("envelope spectrum", transform, (12_000, 1800), (count, n), ways)


def _row(case: Case, pool: Executor) -> Row:
    count, n = case.shape
    x, transform = _windows(count, n), resolve_name(f"jaxbearing.{case.transform}")
    ours = _time(lambda: transform(x, *case.settings).block_until_ready())
    trial = min(count, max(_CORES, _TRIAL_SAMPLES // n))
    installed = {name: peer for name, peer in case.peers.items() if find_spec(name)}
    trials = {name: _time_peer(peer, trial, n, pool) for name, peer in installed.items()}
    close = [name for name, seconds in trials.items() if seconds < 1.5 * min(trials.values())]
    theirs = {name: _time_peer(installed[name], count, n, pool) for name in close}
    return Row(f"{case.name}: {count:,} x {n:,}", ours, *fastest(theirs), _peak_memory(case))


def _time(job: Callable[[], object]) -> float:
    return best_of(job, repeats=500, patience=1.0)


def _time_peer(peer: Peer, count: int, n: int, pool: Executor) -> float:
    processes = min(count, _CORES)
    share = count // processes
    times = pool.map(partial(_time_share, peer, share), [n] * processes)
    return count / sum(share / seconds for seconds in times)


def _time_share(peer: Peer, count: int, n: int) -> float:
    return _time(peer(_windows(count, n)))


def _peak_memory(case: Case) -> int:
    """Of a whole process that holds the input and the result."""
    program = (
        f"import numpy, pkgutil; f = pkgutil.resolve_name('jaxbearing.{case.transform}'); "
        f"f(numpy.ones({case.shape}, 'float32'), *{case.settings}).block_until_ready()"
    )
    return time_process([sys.executable, "-c", program]).peak_memory


def _windows(count: int, n: int) -> np.ndarray:
    return np.random.default_rng(0).random((count, n), np.float32) - np.float32(0.5)


if __name__ == "__main__":
    print_table(rows())
