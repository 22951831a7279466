"""An epoch of WDCNN beside PyTorch: `python -m benchmarks.wdcnn`."""

import jaxbearing
from benchmarks.epochs import CLASSES, compare
from benchmarks.timing import Row, print_table
from jaxbearing.models.wdcnn import WDCNN

WINDOWS, BATCH = 6400, 64
LENGTHS = (1024, 2048)  # our default at 12 kHz, and the paper's


def rows() -> list[Row]:
    """An epoch at each length of window, beside the fastest of PyTorch's arrangements."""
    jaxbearing.set_up()
    peer = "benchmarks.wdcnn_torch"
    return [
        compare(f"wdcnn on {length} samples", WDCNN(CLASSES), peer, (WINDOWS, length), BATCH)
        for length in LENGTHS
    ]


if __name__ == "__main__":
    print_table(rows())
