"""`fixed`: the division that a manifest's `split` column gives."""

from jaxbearing.data.blame import listing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.windows import whole


def fixed(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Use the same division in every repeat. Only the runs' seeds differ."""
    sides = [recording.split for recording in dataset.recordings]
    if set(sides) != {"train", "test"}:
        raise ImpossibleError(
            "The fixed protocol needs a split column that says train or test in every row of "
            "the manifest, with at least one of each."
        )
    train, test = (
        whole(dataset.recordings, [index for index, side in enumerate(sides) if side == wanted])
        for wanted in ("train", "test")
    )
    untaught = sorted(set(dataset.targets[test[:, 0]]) - set(dataset.targets[train[:, 0]]))
    names = listing([str(dataset.classes[target]) for target in untaught])
    note = f"These classes have no training recordings, so no answer to them is right: {names}."
    return Plan(
        tuple(Split(train, (test,), repeat, new_seed(rng)) for repeat, rng in repeats(count, seed)),
        "The data's own division into training and test recordings was used, with a new seed in "
        "each repeat.",
        notes=(note,) if untaught else (),
    )
