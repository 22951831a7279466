"""`condition`: training and test differ in the operating point."""

from collections import defaultdict

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.windows import whole

MOST_CONDITIONS = 30  # The work grows with their square.


def condition(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Train on each condition in turn, and test on each of the others."""
    groups = defaultdict(list)
    for index, recording in enumerate(dataset.recordings):
        groups[recording.condition].append(index)
    complete = {
        name: whole(dataset.recordings, group)
        for name, group in groups.items()
        if name is not None and len(set(dataset.targets[group])) == len(dataset.classes)
    }
    if len(complete) < 2:
        raise ImpossibleError(
            "The condition protocol needs two conditions that each have every class, and the data "
            f"has {len(complete)}. So the scores cannot show what another load or speed would do."
        )
    if len(complete) > MOST_CONDITIONS:
        raise ImpossibleError(
            f"The condition protocol takes at most {MOST_CONDITIONS} conditions, and the data has "
            f"{len(complete)}. Group them in a condition column, or pick some with --condition. "
            "Until then, the scores cannot show what another load or speed would do."
        )

    splits = [
        Split(train, tuple(t for t in complete.values() if t is not train), repeat, new_seed(rng))
        for repeat, rng in repeats(count, seed)
        for train in complete.values()
    ]
    left_out = ", ".join(
        "not given" if name is None else str(name) for name in groups if name not in complete
    )
    note = f"Conditions that are unknown or lack a class were left out: {left_out}."
    return Plan(
        tuple(splits),
        "Models were trained at one condition and tested at another, with no adaptation. Each "
        "score is the mean over all ordered pairs of conditions.",
        notes=(note,) if left_out else (),
    )
