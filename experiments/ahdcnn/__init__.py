"""The energy-matrix paper (Processes 9(1):69, doi:10.3390/pr9010069), table by table."""

from experiments.ahdcnn import accuracy, choices, layers, noise, signals, sizes, training
from experiments.ahdcnn.claims import judge_claims

TITLE = "The energy matrix and A-HDCNN, put to the test"
PARTS = (
    signals.draw_signals,
    accuracy.compare_loads,
    accuracy.compare_methods,
    choices.study_choices,
    training.study_convergence,
    training.study_rates,
    training.study_batches,
    sizes.study_sizes,
    layers.map_layers,
    noise.study_noise,
    judge_claims,
)
