import os
from pathlib import Path

import jax
import numpy as np
import pytest
from hypothesis import settings
from jaxtyping import install_import_hook

os.environ["JAXBEARING_CWRU_URL"] = "http://127.0.0.1:9"  # no test may download
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # several processes share a GPU
jax.config.update("jax_default_matmul_precision", "highest")  # which is not a GPU's default
jax.config.update("jax_num_cpu_devices", 2)
jax.config.update("jax_numpy_rank_promotion", "raise")

# Check the annotated shapes as the code runs, in the parts that see only JAX's arrays.
inner = [f"signal.{name}" for name in ("filterbank", "frames", "morlet", "views", "whitening")]
install_import_hook(
    [f"jaxbearing.{name}" for name in ("models", *inner)],
    "beartype.beartype(conf=beartype.BeartypeConf(is_pep484_tower=True))",
)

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


@pytest.fixture(scope="session")
def ringing():
    """Makes a recording of noise around one resonance, which the class sets and the seed shifts."""
    from jaxbearing.data.recording import Recording

    centres = {("healthy", None): 500, ("inner", 1.0): 2000, ("inner", 3.0): 2900}
    centres |= {("outer", None): 4200}

    def make(mode, severity=None, *, seed=0, samples=16_384, fs=12_000.0, **known):
        rng = np.random.default_rng([seed, centre := centres[mode, severity]])
        hz = np.fft.rfftfreq(samples, 1 / fs) - centre * rng.uniform(0.98, 1.02)
        spectrum = np.fft.rfft(rng.standard_normal(samples)) * (0.03 + np.exp(-((hz / 300) ** 2)))
        signal = np.fft.irfft(spectrum, samples)
        return Recording(signal, fs, f"{mode}-{seed}", mode=mode, severity=severity, **known)

    make.classes = list(centres)
    return make


@pytest.fixture(scope="session")
def quick_method():
    """A method that trains in milliseconds and compiles nothing."""
    from sklearn.linear_model import LogisticRegression

    from jaxbearing import Estimator, Method
    from jaxbearing.methods.signatures import band_levels

    return Method("quick", band_levels, Estimator(LogisticRegression()), hierarchical=True)


@pytest.fixture(scope="session")
def quick_model(ringing, quick_method):
    """`quick_method`, trained on each of `ringing`'s classes at two conditions."""
    from jaxbearing import train

    recordings = [ringing(*label, seed=s, condition=s) for label in ringing.classes for s in (1, 2)]
    return train(recordings, method=quick_method)
