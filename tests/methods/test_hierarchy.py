import numpy as np
import pytest

from jaxbearing.data.dataset import Label
from jaxbearing.methods.hierarchy import choose_heads, expected_severity, route

CLASSES = [
    Label("healthy"),
    Label("cage"),
    Label("inner", 1),
    Label("inner", 2),
    Label("inner", 4),
    Label("outer", 3),
]


def heads(seen, hierarchical=True):
    chosen = choose_heads(CLASSES, np.array(seen, bool), hierarchical=hierarchical)
    return {head.name: head.output_of.tolist() for head in chosen}


def test_only_a_mode_with_several_severities_gets_a_head():
    assert heads([1] * 6) == {"mode": [0, 1, 2, 2, 2, 3], "inner": [-1, -1, 0, 1, 2, -1]}
    assert heads([1] * 6, hierarchical=False) == {"class": [0, 1, 2, 3, 4, 5]}


def test_classes_missing_from_training_get_no_output():
    assert heads([0, 0, 1, 0, 1, 0]) == {"inner": [-1, -1, 0, -1, 1, -1]}


def test_a_window_follows_its_likeliest_mode_and_not_its_likeliest_class():
    joint = np.log([[0.3, 0.05, 0.1, 0.2, 0.25, 0.1], [0.5] + [0.1] * 5, [0.1] * 5 + [0.5]])
    routed = route(joint, CLASSES)
    assert routed.argmax(axis=1).tolist() == [4, 0, 5]
    by_hand = (1 * 0.1 + 2 * 0.2 + 4 * 0.25) / 0.55
    assert expected_severity(routed, CLASSES) == pytest.approx([by_hand, np.nan, 3], nan_ok=True)
