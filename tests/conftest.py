import os
from pathlib import Path

import jax
import pytest
from hypothesis import settings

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
