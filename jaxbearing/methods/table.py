"""The named methods. Each entry is a function that returns a `Method`."""

from jaxbearing.errors import InputError
from jaxbearing.lazy import look_up
from jaxbearing.methods.method import Method

METHODS = {
    "robust": "jaxbearing.methods.robust:robust",
    "envelope": "jaxbearing.methods.envelope:envelope",
    "ahdcnn": "jaxbearing.methods.energy:ahdcnn",
    "ahdcnn-literal": "jaxbearing.methods.energy:ahdcnn_literal",
    "hdcnn": "jaxbearing.methods.energy:hdcnn",
    "wpe-cnn": "jaxbearing.methods.energy:wpe_cnn",
    "wpe-dnn": "jaxbearing.methods.energy:wpe_dnn",
    "wpe-svm": "jaxbearing.methods.energy:wpe_svm",
    "multipath": "jaxbearing.methods.multipath:multipath",
    "multipath-raw": "jaxbearing.methods.multipath:multipath_raw",
    "eight-features": "jaxbearing.methods.eight_features:eight_features",
    "eight-statistics": "jaxbearing.methods.eight_features:eight_statistics",
    "wdcnn": "jaxbearing.methods.wdcnn:wdcnn",
    "forest": "jaxbearing.methods.forest:forest",
}
DEFAULT_METHOD = "robust"


def get_method(method: str | Method) -> Method:
    """A named method, to use as it is or to change with `dataclasses.replace`."""
    if isinstance(method, Method):
        return method
    if not isinstance(method, str):
        raise InputError("A method is a name, or Method(name, features, Network(YourModule)).")
    return look_up(METHODS, method, "method")()
