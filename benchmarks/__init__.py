"""Speed beside the peers. `python -m benchmarks` runs them all."""

import os

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # Several processes share a GPU.
