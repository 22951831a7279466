import numpy as np
import pytest
from scipy import stats

from jaxbearing.errors import InputError
from jaxbearing.evaluation.comparison import compare, compare_all

FIRST, SECOND = [0.9, 0.94, 0.91, 0.95, 0.92], [0.88, 0.93, 0.87, 0.92, 0.9]


@pytest.mark.parametrize(("train", "test", "ratio"), [(100, 100, 1), (50, 150, 3), (900, 100, 1)])
def test_the_interval_is_the_paired_t_interval_widened(make_result, train, test, ratio):
    windows = {"length": 1024, "train": train, "test": test}
    found = compare(*(make_result("a", each, windows=windows) for each in (FIRST, SECOND)))
    plain = stats.ttest_rel(FIRST, SECOND).confidence_interval()
    assert found.difference == pytest.approx(0.024)
    assert (found.high + found.low) / 2 == pytest.approx(0.024)
    widening = np.sqrt(1 + 5 * ratio)
    assert found.high - found.low == pytest.approx((plain.high - plain.low) * widening)


def test_equally_good_methods_on_overlapping_splits_are_seldom_told_apart(make_result):
    rng, corrected, plain = np.random.default_rng(0), [], []
    for _ in range(200):
        right = rng.random((2, 200)) < 0.8
        a, b = np.transpose([right[:, rng.permutation(200)[:100]].mean(1) for _ in range(20)])
        corrected.append(compare(make_result("a", a), make_result("b", b)).higher is not None)
        plain.append(stats.ttest_rel(a, b).pvalue < 0.05)
    assert np.mean(corrected) < 0.1
    assert np.mean(plain) > 0.5


def test_the_higher_result_is_named_in_either_order(make_result):
    good, poor = make_result("good", FIRST), make_result("poor", np.array(SECOND) - 0.3)
    assert compare(good, poor).higher is compare(poor, good).higher is good


def test_a_diverged_split_leaves_both_sides(make_result):
    found = compare(make_result("a", [0.9, np.nan, 0.7]), make_result("b", [0.8, 0.1, 0.5]))
    assert (found.splits, found.difference) == (2, pytest.approx(0.15))


@pytest.mark.parametrize("scores", [[0.9], [0.9, 0.9, 0.9], [np.nan, np.nan]])
def test_differences_with_no_spread_get_no_interval(make_result, scores):
    found = compare(make_result("a", scores), make_result("b", [0.5] * len(scores)))
    assert np.isnan([found.low, found.high]).all()
    assert found.higher is None


@pytest.mark.parametrize(
    "change",
    [
        {"seeds": [5, 6, 7, 8, 9]},
        {"classes": ["healthy", "outer"]},
        {"protocol": "blocked"},
        {"windows": {"length": 4096, "train": 100, "test": 100}},
    ],
)
def test_results_from_other_splits_are_not_paired(make_result, change):
    results = [make_result("a", FIRST), make_result("b", SECOND, **change)]
    assert compare_all(results) == []
    with pytest.raises(InputError, match="same splits"):
        compare(*results)


def test_a_sweep_pairs_methods_at_the_same_point_only(make_result):
    swept = [make_result(name, FIRST, learning_rate=rate) for name in "ab" for rate in (1, 2)]
    others = [make_result("svm", SECOND), make_result("svm", SECOND, snr_db=0, noise="window")]
    pairs = [
        " ".join(f"{result.method}{result.learning_rate or ''}" for result in each[:2])
        for each in compare_all(swept + others)
    ]
    assert pairs == ["a1 b1", "a1 svm", "a2 b2", "a2 svm", "b1 svm", "b2 svm"]
