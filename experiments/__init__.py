"""One experiment for each paper. Run one with `python -m experiments.NAME`."""
