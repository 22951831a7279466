import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbearing import InputError
from jaxbearing.physics.geometry import fault_orders, orders_from_geometry


@pytest.mark.parametrize(
    ("bearing", "published"),
    [
        ("6205", (5.4152, 3.5848, 4.7135, 0.39828)),
        ("SKF 6205-2RS/C3", (5.4152, 3.5848, 4.7135, 0.39828)),
        ("Elements = 9; diameter=7.94 pitch=39.04", (5.4152, 3.5848, 4.7135, 0.39828)),
        ("6203", (4.9469, 3.0530, 3.9874, 0.3817)),
        ("za-2115", (8.91, 7.09, 8.39, 0.4433)),
    ],
)
def test_orders_match_those_published(bearing, published):
    assert fault_orders(bearing) == pytest.approx(published, rel=7e-4)


@given(st.integers(5, 40), st.floats(0.03, 0.4))
def test_ball_and_cage_follow_from_the_races(elements, diameter):
    exact = orders_from_geometry(elements, diameter, 1)
    assert exact.inner + exact.outer == pytest.approx(elements)
    assert fault_orders(orders={"inner": exact.inner, "outer": exact.outer}) == pytest.approx(exact)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bearing": "6310"}, "not in the table"),
        ({"bearing": "62050"}, "not in the table"),
        ({"bearing": "elements=9,diameter=40,pitch=8"}, "below the pitch"),
        ({"bearing": "6205", "orders": "inner=5,outer=3"}, "only one"),
        ({"orders": "outer=3,58,inner=5,42"}, "decimal point"),
        ({"orders": "outer=3.58,outer=3,inner=5.42"}, "once"),
        ({"orders": "outer=3.58"}, "must give inner, outer"),
        ({"orders": "outer=3.58,inner=5.42,bsf=2.36"}, "may give ball, cage"),
        ({"orders": "outer=x,inner=5.42"}, "numbers"),
        ({"orders": "outer=nan,inner=5.42"}, "between"),
        ({"orders": "outer=107,inner=162"}, "not Hz"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        fault_orders(**arguments)


def test_a_users_table_extends_and_overrides(tmp_path, monkeypatch):
    table = tmp_path / "mine.toml"
    table.write_text("[6205]\nouter=3.5\ninner=5.5\n[nu210]\nelements=14\ndiameter=1\npitch=7")
    monkeypatch.setenv("JAXBEARING_BEARINGS", str(table))
    assert (fault_orders("6205").outer, fault_orders("NU210").outer) == pytest.approx((3.5, 6))
    assert fault_orders("6203").outer == pytest.approx(3.053, abs=1e-3)
    table.write_text("6310 = 4")
    with pytest.raises(InputError, match=r"mine\.toml"):
        fault_orders("6310")
