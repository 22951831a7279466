"""What a result depends on besides its settings: code, libraries, device and data."""

import hashlib
import platform
from dataclasses import fields
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
import numpy as np

import jaxbearing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.methods.settings import settings_of

_LIBRARIES = ("jax", "jaxlib", "flax", "optax", "numpy", "scipy", "PyWavelets", "scikit-learn")
_AFTER_SCORING = {"cli", "report"}  # parts that only show results, and cannot change one


@cache
def environment() -> dict[str, Any]:
    """Versions, a hash of the package's code, and the devices."""
    root, code = Path(jaxbearing.__file__).parent, hashlib.sha256()
    for path in sorted(root.rglob("*.py")):
        name = path.relative_to(root)
        if name.parts[0] not in _AFTER_SCORING:
            code.update(name.as_posix().encode() + b"\0" + path.read_bytes())
    own = {"jaxbearing": jaxbearing.__version__, "python": platform.python_version()}
    return {
        "versions": own | {library: version(library) for library in _LIBRARIES},
        "code_sha256": code.hexdigest(),
        "device": {
            "platform": jax.default_backend(),
            "kind": jax.local_devices()[0].device_kind,
            "count": jax.device_count(),
            "machine": platform.machine(),
        },
    }


def describe_data(dataset: Dataset) -> dict[str, Any]:
    """Everything known about each recording, with a checksum of the samples that were used."""
    return {
        "name": dataset.name,
        "fs": dataset.fs,
        "classes": [str(label) for label in dataset.classes],
        "notes": list(dataset.notes),
        "recordings": [_describe(recording) for recording in dataset.recordings],
    }


def _describe(recording: Recording) -> dict[str, Any]:
    known = {each.name: getattr(recording, each.name) for each in fields(recording)}
    samples = np.ascontiguousarray(known.pop("samples"))
    digest = hashlib.sha256(samples.data).hexdigest()
    return settings_of(known) | {"samples": len(samples), "samples_sha256": digest}
