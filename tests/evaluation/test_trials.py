import json
from dataclasses import replace

import numpy as np
import pytest

from jaxbearing import InputError, benchmark, train


def test_one_mode_is_not_scored_on_the_mode_alone(ringing, quick_method):
    recordings = [ringing("inner", size, bearing_id=str(size)) for size in (1.0, 3.0)]
    found = benchmark(recordings, method=quick_method, splits=1)
    assert [result.protocol for result in found] == ["blocked"]
    assert any("the data has only one" in note for note in found.notes)
    with pytest.raises(InputError, match="the data has only one"):
        benchmark(recordings, method=replace(quick_method, modes_only=True), splits=1)


def test_a_class_that_is_only_tested_is_named(ringing, quick_method):
    recordings = [ringing(mode, split="train") for mode in ("healthy", "outer")]
    recordings.append(ringing("inner", 1.0, split="test"))
    for found in benchmark(recordings, method=quick_method), train(recordings, method=quick_method):
        assert any(note.endswith("is right: inner 1.") for note in found.notes)


@pytest.mark.parametrize(("fs", "remedy"), [(25.6, "not in kHz"), (1000, "--window of 256")])
def test_a_rate_too_low_for_the_default_window(ringing, fs, remedy):
    recordings = [replace(ringing(mode), fs=fs) for mode in ("healthy", "outer")]
    with pytest.raises(InputError, match=remedy):
        benchmark(recordings, method="wpe-svm", splits=1)


def test_numpy_integers_reach_json(ringing, quick_method):
    one, window = np.int64(1), np.int64(512)
    recordings = [ringing("healthy", condition=one), ringing("inner", one, condition=one)]
    options = {"method": quick_method, "condition": one, "seed": one, "window": window}
    for found in benchmark(recordings, splits=one, **options), train(recordings, **options):
        assert '"window": 512' in json.dumps(found.to_json())
