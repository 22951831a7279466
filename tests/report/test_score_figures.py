import numpy as np
import pytest

from jaxbearing.errors import InputError
from jaxbearing.report.classes import plot_confusion, plot_tsne
from jaxbearing.report.curves import plot_curves, plot_noise_sweep, plot_scores
from jaxbearing.report.style import new_figure, to_png


@pytest.fixture
def ax():
    return new_figure()[1][0]


def texts(labels):
    return [label.get_text() for label in labels]


def test_a_confusion_matrix_has_recall_and_precision_in_its_margins(ax):
    plot_confusion(ax, [[3, 1, 0], [0, 4, 0], [0, 0, 0]], ["a", r"$\no$", "unseen"])
    right, top = ax.child_axes
    assert texts(right.get_yticklabels()) == ["75.0", "100", "\N{EN DASH}"]
    assert texts(top.get_xticklabels()) == ["100", "80.0", "\N{EN DASH}"]
    assert to_png(ax.figure)  # the label is no formula


def test_one_error_in_many_is_not_rounded_away(ax):
    plot_confusion(ax, [[99_999, 1], [0, 5]], ["a", "b"])
    assert texts(ax.texts) == ["99.9", "<0.1", "100"]


def test_many_classes_cost_no_more_labels_than_fit(ax):
    plot_confusion(ax, np.eye(500), [str(each) for each in range(500)])
    assert len(ax.get_xticks()) <= 40
    assert not ax.texts


def test_a_curve_is_the_median_of_the_runs_that_reached_each_epoch(ax):
    runs = np.array([[0.1, 0.5, np.nan], [0.2, 0.7, np.nan], [0.9, np.nan, np.nan]])
    plot_curves(ax, {"a": runs}, "accuracy")
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[1, 20], [2, 60]])


def test_a_noise_sweep_has_one_sorted_line_for_each_method(ax, make_result):
    results = [
        make_result(name, [score] * 2, snr_db=snr, noise="window")
        for name in "ab"
        for snr, score in [(4, 0.9), (-8, 0.5)]
    ]
    plot_noise_sweep(ax, [*results, make_result("a", [1, 1])])
    assert [line.get_label() for line in ax.lines] == ["a", "b"]
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[-8, 50], [4, 90]])


def test_every_split_is_a_dot_inside_the_axis(ax, make_result):
    plot_scores(ax, [make_result("a", [1, 1, 1])])
    assert ax.collections[0].get_offsets()[:, 0].tolist() == [100] * 3
    assert ax.get_xlim()[0] < 100 < ax.get_xlim()[1] < 101


def test_tsne_keeps_distant_groups_apart(ax):
    features = np.random.default_rng(0).normal(size=(40, 2, 3))
    features[20:] += 30
    plot_tsne(ax, features, ["near"] * 20 + ["far"] * 20)
    near, far = (np.asarray(each.get_offsets()) for each in ax.collections)
    assert np.linalg.norm(near.mean(0) - far.mean(0)) > 3 * max(near.std(0).max(), far.std(0).max())


def test_arguments_that_do_not_fit_are_refused(ax):
    with pytest.raises(InputError, match="does not fit"):
        plot_confusion(ax, np.eye(3), ["a", "b"])
    with pytest.raises(InputError, match="with 2 labels"):
        plot_tsne(ax, np.eye(5), ["a", "b"])
    with pytest.raises(InputError, match="Choose one of"):
        plot_curves(ax, {}, "speed")
