import ipaddress
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

SAVED = Path(__file__).parents[1] / "methods" / "saved" / "version-1"
PROGRAM = """
import json, sys
from dataclasses import replace
import jax, numpy as np
import jaxbearing
from jaxbearing.evaluation.scoring import Trial

address, count, index, store = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4]
saved = sys.argv[5]
if count > 1:
    jax.distributed.initialize(
        address, count, index, cluster_detection_method="deactivate",
        coordinator_bind_address=address, initialization_timeout=60,
    )
rng = np.random.default_rng(0)
data = [jaxbearing.Recording(rng.normal(size=8192), 12_000, mode=mode) for mode in "ab"]
method = jaxbearing.get_method("wpe-dnn")
method = replace(method, learner=replace(method.learner, epochs=2))
options = {"method": method, "protocol": "blocked", "splits": 3}
found = jaxbearing.benchmark(data, store=store, **options)
Trial.score = None  # All must go on from the first one's folder, which only it can see.
again = jaxbearing.benchmark(data, store=store, **options)
assert again.to_json() == found.to_json()
jaxbearing.load(saved).save(f"{store}/.model")
try:
    jaxbearing.benchmark(data, store=sys.executable if index == 0 else store, **options)
except jaxbearing.InputError:  # All must stop with the first.
    print(json.dumps(found[0].scores["loss"].tolist()))
"""


def host_is_loopback():
    """The processes' own connections use the host's name, which cannot be overridden."""
    try:
        return ipaddress.ip_address(socket.gethostbyname(socket.gethostname())).is_loopback
    except OSError:
        return False


@pytest.mark.skipif(not host_is_loopback(), reason="this host's name is not a loopback address")
def test_two_processes_share_three_runs_and_one_writes(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    jobs = {"alone": (1, 0), "leader": (2, 0), "follower": (2, 1)}
    command = [sys.executable, "-c", PROGRAM, address]
    processes = [
        subprocess.Popen(
            [*command, str(count), str(index), tmp_path / name, SAVED],
            stdout=subprocess.PIPE,
            env=os.environ | {"JAX_PLATFORMS": "cpu"},
        )
        for name, (count, index) in jobs.items()
    ]
    try:
        outputs = [process.communicate(timeout=200)[0] for process in processes]
    finally:
        for process in processes:
            process.kill()
    alone, leader, follower = (json.loads(output.splitlines()[-1]) for output in outputs)
    assert len(set(alone)) == 3
    np.testing.assert_allclose([leader, follower], [alone, alone], rtol=1e-4)
    assert [len(list(tmp_path.glob(f"{name}/[!.]*"))) for name in jobs] == [1, 1, 0]
    assert [(tmp_path / name / ".model").exists() for name in jobs] == [True, True, False]
