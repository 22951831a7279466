"""Time the package beside its peers: `python -m benchmarks`.

Each benchmark gets a new process, and so its own choice of devices and threads. To run just one,
name it, as in `python -m benchmarks.transforms`.
"""

import subprocess
import sys

for name in ("ahdcnn", "training", "transforms", "prediction", "diagnosis", "readers", "start"):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
