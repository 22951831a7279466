"""WAV and FLAC files. Integer samples are scaled to a full scale of 1."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from jaxbearing.data.channels import Channel, blocks
from jaxbearing.data.limits import check_size
from jaxbearing.data.rates import Rate
from jaxbearing.errors import InputError
from jaxbearing.threads import in_threads

_LENGTH_LEFT_OPEN = 0x7FFFF000  # Programs that write to a pipe declare at least this.
_PART = 2**22  # frames that one thread reads at a time
_CUT_OFF = "it is cut off before its last sample. Copy or export it again."


def read(path: Path) -> list[Channel]:
    """Read every channel of a sound file."""
    with soundfile.SoundFile(path) as sound:
        _check_whole(sound)
        check_size(4 * sound.frames * sound.channels)
        samples = np.empty((sound.frames, sound.channels), np.float32)
        if len(samples) <= _PART or not sound.seekable():
            _fill(samples, sound)
        else:
            in_threads(partial(_fill_part, samples, path), range(0, len(samples), _PART))
        return [Channel("", column, Rate(float(sound.samplerate))) for column in samples.T]


def _check_whole(sound: soundfile.SoundFile) -> None:
    """libsndfile reads what is left of a cut-off file, and only notes the loss in its log."""
    loss = re.search(r"^data : (\d+) \(should be (\d+)\)", sound.extra_info, re.MULTILINE)
    long_form = re.search(r"count (\d+) does not match .* of (\d+)", sound.extra_info)  # RF64
    if (loss and int(loss[2]) < int(loss[1]) < _LENGTH_LEFT_OPEN) or (
        long_form and int(long_form[1]) < int(long_form[2])
    ):
        raise InputError(_CUT_OFF)


def _fill_part(samples: np.ndarray, path: Path, start: int) -> None:
    with soundfile.SoundFile(path) as sound:
        sound.seek(start)
        _fill(samples[start : start + _PART], sound)


def _fill(samples: np.ndarray, sound: soundfile.SoundFile) -> None:
    """NumPy scales 16-bit samples, the usual kind, several times faster than libsndfile does."""
    for block in blocks(samples):
        if sound.subtype == "PCM_16":
            counts = sound.read(len(block), "int16", always_2d=True)
            found = np.multiply(counts, np.float32(2**-15), out=block[: len(counts)])
        else:
            found = sound.read(out=block)
        if len(found) < len(block):
            raise InputError(_CUT_OFF)
