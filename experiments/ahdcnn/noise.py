"""Table 9 and figure 15: accuracy against noise, under both readings of the paper's noise."""

from experiments.ahdcnn import paper
from experiments.ahdcnn.runs import RULE, basis, noisy
from experiments.common import Experiment
from jaxbearing.report.curves import plot_noise_sweep
from jaxbearing.report.scores import percent
from jaxbearing.report.style import new_figure
from jaxbearing.report.table import Table

READINGS = {"window": "relative to the signal", "fixed": "relative to 0 dBW"}


def study_noise(experiment: Experiment) -> None:
    """A table and a panel for each reading."""
    experiment.section(
        "Noise",
        "The paper defines its noise by the signal's power, and then takes that power as 0 dBW. So "
        "the noise may follow each window's own power, or be the same for all. Both are tried.",
    )
    figure, axes = new_figure(1, len(READINGS), size=(9, 3.8), sharey=True)
    for ax, (reference, reading) in zip(axes, READINGS.items(), strict=True):
        results = noisy(experiment, reference)
        rows = []
        for name, published in paper.TABLE_9.items():
            ours = (percent(r, "accuracy", spread=False) for r in results if r.method == name)
            rows += [[name, *ours], [f"{name}, paper", *(f"{each:.2f}" for each in published)]]
        header = ["method", *(f"{snr} dB" for snr in paper.SNRS)]
        caption = f"Mean overall accuracy in %. Set B of {basis(results)}"
        title = f"Table 9: noise {reading}"
        experiment.table(f"table-9-{reference}", Table(title, header, rows, caption))

        plot_noise_sweep(ax, results, legend=False)
        ax.plot(paper.SNRS, paper.TABLE_9[RULE], ":", color="black", label=f"{RULE}, paper")
        ax.set_title(f"Noise {reading}")
        ax.label_outer()
    axes[0].legend(frameon=False)
    caption = "Figure 15: overall accuracy on set B as in table 9, with a band of one SD."
    experiment.figure("figure-15", figure, caption)
