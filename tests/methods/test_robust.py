from dataclasses import replace

import jax
import numpy as np
import pytest

import jaxbearing
from jaxbearing.data.windows import Windows
from jaxbearing.methods.augmentation import Augmentation, white_noise


def test_the_cheap_noise_is_white_normal_and_fresh():
    first, second = (np.asarray(white_noise(jax.random.key(seed), 32, 2500)) for seed in (0, 1))
    assert first.std() == pytest.approx(1, abs=0.02)
    assert (first**4).mean() == pytest.approx(3, abs=0.15)
    for other in second, np.roll(first, 1, 0), np.roll(first, 1, 1), np.roll(first, 1024, 1):
        assert abs((first * other).mean()) < 4 / 2500**0.5


def test_a_window_gets_as_much_noise_as_asked():
    tone = 1e-20 * np.sin(np.pi / 2 * np.arange(1024, dtype=np.float32))
    windows = Windows(np.tile(tone, (64, 1)), None, None, 12_000.0)
    augment = Augmentation(snr_db=(-6.0, -6.0), changed_share=0.0)
    lesson = jax.jit(augment)(jax.random.key(0), windows)
    assert (lesson.fine.lines[:, :400] ** 2).mean() == pytest.approx(0.8, rel=0.05)
    assert not lesson.clear.any()
    assert len(lesson.fine.lines) + len(lesson.broad.lines) == 64


def test_one_model_serves_clear_and_noisy_signals_at_another_condition(ringing):
    method = jaxbearing.get_method("robust")
    method = replace(method, learner=replace(method.learner, epochs=2))
    recordings = [ringing(*label, seed=s, condition=s) for label in ringing.classes for s in (1, 2)]
    results = jaxbearing.benchmark(
        recordings, method=method, protocol="condition", snr=[None, -6], splits=1
    )
    assert min(result.mean for result in results) > 0.97


@pytest.mark.real_data
def test_robust_holds_up_in_heavy_noise_on_cwru():
    noisy, clear = jaxbearing.benchmark(
        "cwru", protocol="blocked", condition=1, snr=[-8, None], splits=2, seed=1000
    )
    assert noisy.mean > 0.95
    assert clear.mean > 0.998


@pytest.mark.real_data
def test_wdcnn_is_a_fair_baseline_on_cwru():
    (result,) = jaxbearing.benchmark(
        "cwru", method="wdcnn", protocol="blocked", condition=1, splits=1, seed=1000
    )
    assert result.mean > 0.99
