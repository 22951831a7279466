"""The scalogram paper (Computational Intelligence and Neuroscience 2022, 9231305), part by part."""

from experiments.multipath import ablation, hidden, scores, signals
from experiments.multipath.claims import judge_claims

TITLE = "The scalogram and the multi-path CNN, put to the test"
PARTS = (
    signals.draw_signals,
    scores.score_characteristics,
    scores.compare_inputs,
    hidden.map_hidden_layers,
    scores.mix_speeds,
    ablation.remove_parts,
    judge_claims,
)
