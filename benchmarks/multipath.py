"""An epoch of the multi-path network beside PyTorch: `python -m benchmarks.multipath`."""

import jaxbearing
from benchmarks.epochs import CLASSES, compare
from benchmarks.timing import Row, print_table
from jaxbearing.models.multipath import MultiPath

IMAGES, BATCH = 1024, 16


def rows() -> list[Row]:
    """An epoch on scalograms, beside the fastest of PyTorch's arrangements."""
    jaxbearing.set_up()
    peer, shape = "benchmarks.multipath_torch", (IMAGES, 64, 64, 3)
    return [compare("multipath on 64 x 64 images", MultiPath(CLASSES), peer, shape, BATCH)]


if __name__ == "__main__":
    print_table(rows())
