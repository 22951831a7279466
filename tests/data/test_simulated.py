import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from jaxbearing import InputError
from jaxbearing.data.simulated import simulated


def test_a_condition_selects_the_same_recordings():
    everything, some = simulated(), simulated(["1650"])
    assert (len(everything.classes), len({r.bearing_id for r in everything.recordings})) == (10, 30)
    assert len({r.checksum for r in everything.recordings}) == 90
    expected = [r.checksum for r in everything.recordings if r.rpm == 1650]
    assert [r.checksum for r in some.recordings] == expected
    assert "simulated" in some.notes[0]
    with pytest.raises(InputError, match="1500, 1650, 1800"):
        simulated([3])


def test_it_is_learnable_but_a_poor_method_shows():
    dataset = simulated([1800])
    windows = np.concatenate([r.samples[: 34 * 1024].reshape(34, -1) for r in dataset.recordings])
    targets = np.repeat(dataset.targets, 34)

    def score(features):
        model = make_pipeline(StandardScaler(), SVC(C=10)).fit(features[::2], targets[::2])
        return model.score(features[1::2], targets[1::2])

    bands = np.square(np.abs(np.fft.rfft(windows)))[:, 1:].reshape(-1, 32, 16).sum(-1)
    assert score(np.log(bands)) > 0.95
    assert score(windows.std(-1, keepdims=True)) < 0.6
