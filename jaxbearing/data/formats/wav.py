"""WAV and FLAC files. Integer samples are scaled to a full scale of 1."""

import re
from pathlib import Path

import numpy as np
import soundfile

from jaxbearing.data.channels import Channel, blocks
from jaxbearing.data.limits import check_size
from jaxbearing.data.rates import Rate
from jaxbearing.errors import InputError

_LENGTH_LEFT_OPEN = 0x7FFFF000  # Programs that write to a pipe declare at least this.


def read(path: Path) -> list[Channel]:
    """Read every channel of a sound file."""
    with soundfile.SoundFile(path) as sound:
        _check_whole(sound)
        check_size(4 * sound.frames * sound.channels)
        return [Channel("", column, Rate(float(sound.samplerate))) for column in _samples(sound).T]


def _check_whole(sound: soundfile.SoundFile) -> None:
    """libsndfile reads what is left of a cut-off file, and only notes the loss in its log."""
    loss = re.search(r"^data : (\d+) \(should be (\d+)\)", sound.extra_info, re.MULTILINE)
    long_form = re.search(r"count (\d+) does not match .* of (\d+)", sound.extra_info)  # RF64
    if (loss and int(loss[2]) < int(loss[1]) < _LENGTH_LEFT_OPEN) or (
        long_form and int(long_form[1]) < int(long_form[2])
    ):
        raise InputError(f"it is cut off after {sound.frames:,} samples. Copy or export it again.")


def _samples(sound: soundfile.SoundFile) -> np.ndarray:
    """NumPy scales 16-bit samples, the usual kind, several times faster than libsndfile does."""
    if sound.subtype != "PCM_16":
        return sound.read(dtype="float32", always_2d=True)
    samples = np.empty((sound.frames, sound.channels), np.float32)
    for block in blocks(samples):
        counts = sound.read(len(block), "int16", always_2d=True)
        np.multiply(counts, np.float32(2**-15), out=block)
    return samples
