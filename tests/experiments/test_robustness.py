import csv

import numpy as np

from experiments import robustness
from experiments.common import Experiment
from jaxbearing.data.windows import Windows
from jaxbearing.evaluation.benchmark import Benchmark
from jaxbearing.physics.geometry import fault_orders


def test_each_cell_has_its_own_noise_level_and_number_of_splits(tmp_path, monkeypatch, make_result):
    """Made-up results stand in for training: the score in % is 90 plus the SNR."""

    def benchmark(data, methods, splits, snr=(None,), **options):
        name = getattr(methods[0], "name", methods[0])
        results = [make_result(name, [0.9 + (db or 0) / 100] * splits, snr_db=db) for db in snr]
        return Benchmark(results, [], [], {}, {}, {})

    experiment = Experiment("", tmp_path)
    monkeypatch.setattr(experiment, "benchmark", benchmark)
    for part in "own_methods", "unseen_bearings", "noise", "each_load", "other_conditions":
        getattr(robustness, part)(experiment)

    def rows(name):
        lines = (tmp_path / "tables" / f"{name}.csv").read_text("utf-8-sig").splitlines()
        return ["|".join(row) for row in csv.reader(lines)]

    assert "robust|1 hp, -8 dB|blocked|82.00 ± 0.00 (20)|87.36, leaky" in rows("own")
    assert "wdcnn|90.00 (1)|90.00 (1)|86.00 (1)|82.00 (1)" in rows("noise")
    assert "forest with gain|not run|90.00 ± 0.00 (100)" in rows("bearings")


def test_features_with_gain_follow_it_but_for_the_statistics():
    samples = np.random.default_rng(0).standard_normal(8192) * np.array([[1], [10]])
    orders = np.float32([fault_orders("6205")] * 2)
    windows = Windows(samples.astype("f4"), np.float32([1800] * 2), orders, 12_000.0)
    quiet, loud = robustness.features_with_gain(windows)
    np.testing.assert_allclose(loud / quiet, [10] * 2 + [1] * 6 + [10] * 20, rtol=0.01)
