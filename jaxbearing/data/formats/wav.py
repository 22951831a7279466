"""WAV and FLAC files. Integer samples are scaled to a full scale of 1."""

import re
from pathlib import Path

import soundfile

from jaxbearing.data.channels import Channel
from jaxbearing.data.limits import check_size
from jaxbearing.data.rates import Rate
from jaxbearing.errors import InputError

_LENGTH_LEFT_OPEN = 0x7FFFF000  # Programs that write to a pipe declare at least this.


def read(path: Path) -> list[Channel]:
    """Read every channel of a sound file."""
    with soundfile.SoundFile(path) as sound:
        # libsndfile reads what is left of a cut-off file, and only notes the loss in its log.
        sizes = re.search(r"^data : (\d+) \(should be (\d+)\)", sound.extra_info, re.MULTILINE)
        if sizes and int(sizes[2]) < int(sizes[1]) < _LENGTH_LEFT_OPEN:
            raise InputError(
                f"it is cut off after {int(sizes[2]):,} of {int(sizes[1]):,} bytes of samples. "
                "Copy or export it again."
            )
        check_size(4 * sound.frames * sound.channels)
        samples = sound.read(dtype="float32", always_2d=True)
        return [Channel("", column, Rate(float(sound.samplerate))) for column in samples.T]
