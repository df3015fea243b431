"""Measuring contenders in turn, and the ratio of their medians."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Comparison:
    """`unit` is a rate, such as "set-ups/s", or a cost, such as "ms". The ratio is how many times
    better we are, and `target` the least that it should be.
    """

    what: str
    peer: str
    unit: str
    ours: Sequence[float]
    theirs: Sequence[float]
    target: float

    @property
    def ratio(self) -> float:
        ratio = median(self.ours) / median(self.theirs)
        return ratio if self.unit.endswith("/s") else 1 / ratio


def interleave[T](contenders: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
    """Each round measures every contender once, so a slow spell of the machine slows them all."""
    measured: dict[str, list[T]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, measure in contenders.items():
            measured[name].append(measure())
    return measured
