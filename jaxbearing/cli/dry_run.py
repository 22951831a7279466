"""`--dry-run`, which `benchmark` and `train` share."""

from json import dumps
from typing import Any

from jaxbearing.cli.printing import show
from jaxbearing.data.sources import load_dataset
from jaxbearing.evaluation.outline import outline
from jaxbearing.methods.table import DEFAULT_METHOD, get_method
from jaxbearing.report.table import Table

_COUNTS = ("mode", "severity", "recordings", "conditions", "bearings")


def show_outline(
    data: str,
    methods: list[str] | None,
    protocols: list[str] | None,
    conditions: list[str] | None,
    window: int | None,
    options: dict[str, Any],
    *,
    json: bool,
) -> None:
    """Print a data set's classes, its windows and the protocols that it allows."""
    chosen = [get_method(name) for name in methods or [DEFAULT_METHOD]]
    dataset = load_dataset(data, conditions=conditions or (), **options)
    found = outline(dataset, chosen, protocols or (), window)
    if json:
        print(dumps(found))
        return
    classes = Table(
        f"{found['data']} at {found['fs']:g} Hz",
        [*_COUNTS, *(f"windows of {length}" for length in found["window_lengths"])],
        [[*(each[name] for name in _COUNTS), *each["windows"]] for each in found["classes"]],
    )
    possible = Table(
        "",
        ["protocol", "possible", ""],
        [
            [p["protocol"], "yes" if p["possible"] else "no", p["summary"]]
            for p in found["protocols"]
        ],
    )
    show(classes, "", possible, *found["notes"])
