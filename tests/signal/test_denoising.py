import numpy as np
import pywt

from jaxbearing.signal.denoising import denoise

NOISE = np.random.default_rng(0).normal(size=(16, 1024))
AGE = np.arange(1024) % 113
IMPACTS = 5 * np.exp(-AGE / 12) * np.sin(2 * np.pi * 0.29 * AGE)


def power(x):
    return np.mean(np.square(x))


def test_it_is_the_stated_rule_on_a_pywavelets_tree():
    x = IMPACTS + NOISE[0]
    tree = pywt.WaveletPacket(x, "db20", "periodization", 3)
    nodes = tree.get_level(3)
    noise = 3.5621448 * min(np.exp(np.log(node.data**2).mean()) for node in nodes)
    for node in nodes:
        threshold = noise / np.sqrt(max(power(node.data) - noise, 1e-12))
        node.data = pywt.threshold(node.data, threshold, "soft")
    np.testing.assert_allclose(denoise(x), tree.reconstruct(), atol=1e-3)


def test_noisy_impacts_come_closer_to_the_clean_ones():
    assert power(np.asarray(denoise(IMPACTS + NOISE)) - IMPACTS) < 0.45 * power(NOISE)


def test_noise_alone_is_mostly_removed():
    assert power(denoise(NOISE)) < 0.15 * power(NOISE)


def test_broadband_vibration_is_kept():
    resonance = np.fft.irfft(np.fft.rfft(NOISE[0]) * (np.arange(513) > 200)) + 0.05 * NOISE[1]
    for x in resonance, IMPACTS, 1.0 * (AGE == 5) + 0.01 * NOISE[0]:
        assert power(np.asarray(denoise(x)) - x) < 0.02 * power(x)
