from dataclasses import replace

import jax
import numpy as np
import pytest

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import place_windows
from jaxbearing.errors import InputError
from jaxbearing.methods.extraction import Noise
from jaxbearing.methods.fresh import FreshNetwork
from jaxbearing.methods.method import Scaler, Table, Task
from jaxbearing.models.mlp import MLP

WINDOW = 64
LEARNER = FreshNetwork(MLP, batch_size=50, steps=40)
UNSCALED = Scaler(np.zeros(1, np.float32), np.ones(1, np.float32))


def epoch(signals, runs, noise=None):
    """The windows and labels of one epoch of each run. A recording's label is its position."""
    dataset = Dataset("test", tuple(Recording(signal, 1000.0) for signal in signals))
    places = place_windows(np.concatenate(runs), WINDOW)
    table = Table(np.empty(0), places, dataset, WINDOW, lambda windows: windows.samples)
    rows = np.arange(len(places))
    tasks = [
        Task("class", rows, places[:, 0], len(signals), UNSCALED, np.array(spans), 0, None, noise)
        for spans in runs
    ]
    batches = LEARNER.batches(table, tasks)

    def run(own, shared):
        tickets = batches.tickets(jax.random.key(0), own)
        x, y = jax.lax.map(lambda ticket: batches.draw(ticket, shared, own), tickets)
        return x.reshape(-1, WINDOW), y.ravel()

    return jax.device_get(jax.jit(jax.vmap(run, (0, None)))(batches.per_run, batches.shared))


def test_windows_start_everywhere_inside_a_runs_own_spans_and_nowhere_else():
    # The first difference of t * (t - 1) / 2 is t, so each window tells where it was cut.
    time = np.arange(600)
    signals = [2**40 + time * (time - 1) // 2, time * (time - 1) // 2]
    runs = [
        [(0, 10, 84), (0, 200, 264), (0, 300, 310), (1, 536, 600)],
        [(0, 0, 64), (1, 100, 184)],
    ]
    for spans, x, labels in zip(runs, *epoch(signals, runs), strict=True):
        starts = np.round(x[:, 1] - x[:, 0]).astype(int)
        allowed = {(r, at) for r, start, stop in spans for at in range(start, stop - WINDOW + 1)}
        assert set(zip(labels, starts, strict=True)) == allowed
        np.testing.assert_allclose(np.diff(x, 2), 1, atol=0.1)
        assert labels.mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize(("reference", "share"), [("window", 1 / 2), ("fixed", 1 / 10)])
def test_the_noise_of_a_sweep_reaches_the_fresh_windows(reference, share):
    square = 3.0 * (-1) ** np.arange(500)
    (x,), _ = epoch([square, square], [[(0, 0, 500), (1, 0, 500)]], Noise(0.0, reference, 0))
    assert 1 - np.mean((x @ square[:WINDOW] / 3 / WINDOW) ** 2) == pytest.approx(share, abs=0.02)


def test_more_samples_than_the_device_can_address_are_refused():
    endless = np.broadcast_to(np.int8(0), 2**31)
    with pytest.raises(InputError, match="at most 2,000,000,000"):
        epoch([endless], [[(0, 0, WINDOW)]])


def test_validation_is_refused_because_training_would_see_its_windows():
    with pytest.raises(InputError, match="validation"):
        replace(LEARNER, validation=0.2)
