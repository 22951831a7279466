"""Rolling-bearing fault diagnosis from vibration, in JAX and Flax.

Each public name is imported on first use, so importing the package costs nothing.
"""

from pkgutil import resolve_name
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Estimator": "methods.estimator",
    "FeatureTransformer": "api.estimators",
    "InputError": "errors",
    "Method": "methods.method",
    "MethodClassifier": "api.estimators",
    "Model": "methods.model",
    "Network": "methods.network",
    "Recording": "data.recording",
    "benchmark": "api.benchmark",
    "diagnose": "api.diagnose",
    "diagnose_many": "api.diagnose",
    "diagnose_plant": "api.plant",
    "energy_matrix": "signal.energy",
    "get_method": "methods.table",
    "inspect": "api.inspect",
    "load": "api.model",
    "load_dataset": "data.sources",
    "read": "data.reading",
    "scalogram": "signal.scalogram",
    "set_up": "api.setup",
    "train": "api.model",
    "train_many": "training.loop",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name == "optim":
        return resolve_name("jaxbearing.optim")
    if name not in _HOMES:
        raise AttributeError(f"module 'jaxbearing' has no attribute {name!r}")
    return resolve_name(f"jaxbearing.{_HOMES[name]}:{name}")


def __dir__() -> list[str]:
    return sorted([*__all__, "optim"])
