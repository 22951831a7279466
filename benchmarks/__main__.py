"""Time the package beside its peers: `python -m benchmarks [NAME...]`."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

from benchmarks.timing import Row, print_table

NAMES = ("ahdcnn", "transforms", "multipath", "wdcnn", "prediction", "readers")


def rows_of(name: str) -> list[Row]:
    return import_module(f"benchmarks.{name}").rows()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default all")
    for name in parser.parse_args().names or NAMES:
        # Each gets a new process, and so its own choice of devices and threads.
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print_table(fresh.submit(rows_of, name).result())
