"""Everything that one benchmark found, with what it takes to repeat it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from jaxbearing.evaluation.audit import Finding
from jaxbearing.evaluation.result import Result

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Benchmark:
    """The results of one call to `benchmark`. Index it or loop over it to get them.

    Attributes:
        notes: What the scores cannot show, and what else a reader must know.
        audit: Whether the data offers a shortcut to a high score, and the score of a guess.
        data: The data set, with each recording's labels and checksums.
        environment: Versions, a hash of the code, and the devices.
    """

    results: list[Result]
    notes: list[str]
    audit: list[Finding]
    settings: dict[str, Any]
    data: dict[str, Any] = field(repr=False)
    environment: dict[str, Any] = field(repr=False)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints and `results.json` holds."""
        return {
            "format_version": FORMAT_VERSION,
            "results": [result.to_json() for result in self.results],
            "notes": self.notes,
            "audit": [finding._asdict() for finding in self.audit],
            "settings": self.settings,
            "data": self.data,
            **self.environment,
        }
