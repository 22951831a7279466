import os
from pathlib import Path

import jax
import numpy as np
import pytest
from hypothesis import settings

os.environ["JAXBEARING_CWRU_URL"] = "http://127.0.0.1:9"  # no test may download
jax.config.update("jax_num_cpu_devices", 2)
jax.config.update("jax_numpy_rank_promotion", "raise")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and "JAXBEARING_DATA" not in os.environ:
        pytest.skip("JAXBEARING_DATA is not set")


@pytest.fixture(scope="session")
def real_data():
    return Path(os.environ["JAXBEARING_DATA"])


@pytest.fixture
def make_result():
    """Makes a `Result` from its accuracy in each split, with no training."""
    from jaxbearing.evaluation.result import Result

    def make(method, accuracies, **changes):
        accuracies = np.array(accuracies, float)
        values = {
            "method": method,
            "protocol": "random",
            "snr_db": None,
            "noise": None,
            "learning_rate": None,
            "metric": "accuracy",
            "scores": dict.fromkeys(["accuracy", "macro_f1"], accuracies),
            "diverged": np.flatnonzero(np.isnan(accuracies)).tolist(),
            "classes": ["healthy", "inner"],
            "confusion": np.array([[9, 1], [0, 10]]),
            "curves": {},
            "windows": {"length": 1024, "train": 100, "test": 100},
            "seeds": list(range(len(accuracies))),
            "settings": {"own_noise": False, "learner": {}},
            "method_summary": "",
            "protocol_summary": "",
            "notes": [],
        }
        return Result(**values | changes)

    return make
