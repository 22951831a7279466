"""How often each part of a bearing is struck, in multiples of shaft speed."""

import math
import os
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jaxbearing.errors import InputError

GEOMETRY_EXAMPLE = "elements=9,diameter=7.94,pitch=39.04,angle=0"
ORDERS_EXAMPLE = "outer=3.58,inner=5.42,ball=4.71"


class FaultOrders(NamedTuple):
    """Impacts per shaft revolution. `ball` is twice the ball spin frequency."""

    inner: float
    outer: float
    ball: float
    cage: float


def orders_from_geometry(
    elements: float, diameter: float, pitch: float, angle: float = 0.0
) -> FaultOrders:
    """The orders of a bearing that rolls without slip inside a fixed outer ring.

    Args:
        elements: Balls or rollers in one row.
        diameter: Of one element.
        pitch: Diameter of the circle through the elements' centres, in the same unit.
        angle: Contact angle in degrees.

    >>> round(orders_from_geometry(9, 7.94, 39.04).outer, 4)
    3.5848
    """
    if not (elements >= 3 and elements % 1 == 0 and 0 < diameter < pitch and 0 <= angle <= 90):
        raise InputError(
            f"No bearing has {elements:g} elements of diameter {diameter:g} on a pitch of "
            f"{pitch:g} at {angle:g} degrees. Give a whole number of elements, 3 or more, a "
            "diameter below the pitch in the same unit, and an angle from 0 to 90."
        )
    ratio = diameter / pitch * math.cos(math.radians(angle))
    cage = (1 - ratio) / 2
    ball = pitch / diameter * (1 - ratio**2)
    return FaultOrders(inner=elements * (1 - cage), outer=elements * cage, ball=ball, cage=cage)


def fault_orders(
    bearing: str | None = None, orders: str | Mapping[str, float] | FaultOrders | None = None
) -> FaultOrders | None:
    """The orders that a user states in one of two ways, or None if in neither.

    Args:
        bearing: A type in the table, or a geometry such as `elements=9,diameter=7.94,pitch=39.04`.
        orders: Such as `outer=3.58,inner=5.42,ball=4.71`. `cage` follows from the two races when
            left out, and so does `ball`, for a contact angle of 0.

    >>> round(fault_orders("6205-2RS").inner, 3)
    5.415
    >>> round(fault_orders(orders="outer=3.58,inner=5.42,ball=4.71").cage, 3)
    0.398
    """
    if bearing is not None and orders is not None:
        raise InputError("Both a bearing and its orders were given. Give only one of the two.")
    if isinstance(orders, FaultOrders):
        return _from_orders(orders._asdict())
    if orders is not None:
        return _from_orders(_pairs(orders, ORDERS_EXAMPLE) if isinstance(orders, str) else orders)
    if bearing is None:
        return None
    if "=" in str(bearing):
        return _from_geometry(_pairs(bearing, GEOMETRY_EXAMPLE))
    return _from_table(str(bearing))


def _pairs(text: str, example: str) -> dict[str, str]:
    fields = re.split(r"[,;\s]+", re.sub(r"\s*=\s*", "=", text).strip(",; "))
    pairs = dict(field.lower().partition("=")[::2] for field in fields)
    if len(pairs) < len(fields) or not all(pairs.values()):
        raise InputError(
            f"Cannot read {text!r}. Give each name once, with a decimal point, as in {example}."
        )
    return pairs


def _numbers(
    given: Mapping[str, Any], required: set[str], optional: set[str], example: str
) -> dict[str, float]:
    text = ",".join(f"{name}={value}" for name, value in given.items())
    if not required <= set(given) <= required | optional:
        raise InputError(
            f"{text!r} must give {', '.join(sorted(required))} and may give "
            f"{', '.join(sorted(optional))}, as in {example}."
        )
    try:
        return {name: float(value) for name, value in given.items()}
    except (TypeError, ValueError):
        raise InputError(f"{text!r} must give numbers, as in {example}.") from None


def _from_geometry(given: Mapping[str, Any]) -> FaultOrders:
    required = {"elements", "diameter", "pitch"}
    return orders_from_geometry(**_numbers(given, required, {"angle"}, GEOMETRY_EXAMPLE))


def _from_orders(given: Mapping[str, Any]) -> FaultOrders:
    orders = _numbers(given, {"inner", "outer"}, {"ball", "cage"}, ORDERS_EXAMPLE)
    for name, order in orders.items():
        low, high = (0, 1) if name == "cage" else (1, 100)
        if not low < order < high:
            raise InputError(
                f"The {name} order is {order:g}, but must lie between {low} and {high}. "
                f"Give multiples of shaft speed and not Hz, as in {ORDERS_EXAMPLE}."
            )
    cage = orders.setdefault("cage", orders["outer"] / (orders["inner"] + orders["outer"]))
    if "ball" not in orders:
        ratio = abs(1 - 2 * cage)
        if ratio < 0.01:
            raise InputError("The ball order does not follow from two equal race orders. Give it.")
        orders["ball"] = (1 - ratio**2) / ratio
    return FaultOrders(**orders)


def _from_table(bearing: str) -> FaultOrders:
    """Look a type up, with or without its maker before it and its seals and clearance after."""
    own = os.environ.get("JAXBEARING_BEARINGS")
    table = _built_in_table() | (_read_table(Path(own)) if own else {})
    name = bearing.strip().upper()
    bare = re.fullmatch(r"(?:[A-Z]{3,}[\s-]*)?(6\d{3})(?:\D.*)?", name)
    found = table.get(name) or (table.get(bare[1]) if bare else None)
    if found is None:
        raise InputError(
            f"The bearing {bearing!r} is not in the table ({', '.join(table)}). Give its orders "
            f"({ORDERS_EXAMPLE}) or its geometry ({GEOMETRY_EXAMPLE}), or add it to a TOML file "
            "named by JAXBEARING_BEARINGS."
        )
    return found


@cache
def _built_in_table() -> dict[str, FaultOrders]:
    return _read_table(Path(__file__).with_name("bearings.toml"))


def _read_table(path: Path) -> dict[str, FaultOrders]:
    try:
        entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return {
            name.upper(): _from_orders(entry) if "outer" in entry else _from_geometry(entry)
            for name, entry in entries.items()
        }
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path}: not a table of bearings ({error}). Write a TOML file with a [type] heading "
            "for each bearing, and its geometry or its orders below."
        ) from None
