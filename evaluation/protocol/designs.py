"""Who rates what, in which order."""

from collections.abc import Sequence
from enum import StrEnum
from math import gcd
from random import Random
from typing import NamedTuple


class Design(StrEnum):
    PAPER = "paper"  # Every rater does every batch.
    ONCE = "once"  # A rater does one batch, and so never meets a set-up twice.

    def batches_each(self, systems: int) -> int:
        return systems if self is Design.PAPER else 1


class Cell(NamedTuple):
    """One set-up with one system, by their indices."""

    setup: int
    system: int


Batch = list[Cell]


def shuffled[T](values: Sequence[T], random: Random) -> list[T]:
    return random.sample(values, len(values))


def make_batches(setups: int, systems: int, random: Random) -> list[Batch]:
    """As many batches as systems. Each has every set-up once, and together they have every cell.

    Every group of `systems` set-ups gets a Latin square of its own. With one square for all, a
    rater who recognised a system in one batch could follow it through the others.
    """
    batches: list[Batch] = [[] for _ in range(systems)]
    order = shuffled(range(setups), random)
    for start in range(0, setups, systems):
        group = order[start : start + systems]
        symbols = shuffled(range(systems), random)
        if len(group) == systems:
            shifts = shuffled(range(systems), random)
        else:
            shifts = _taking_turns(len(group), systems)
        for batch, shift in zip(batches, shifts, strict=True):
            batch += [Cell(s, symbols[(row + shift) % systems]) for row, s in enumerate(group)]
    return batches


def _taking_turns(rows: int, systems: int) -> list[int]:
    """Shifts for the left-over set-ups, by which each batch carries on where the last one stopped.

    So the systems stay within one of each other however many batches get an extra rater.
    """
    cycle = systems // gcd(rows, systems)
    return [batch * rows + batch // cycle for batch in range(systems)]


def assign(design: Design, batches: list[Batch], raters: int, random: Random) -> list[list[Batch]]:
    """Each place's batches. Places start on different ones, and each has an order of its own."""
    places = []
    for place in range(raters):
        own: list[Batch] = []
        for step in range(design.batches_each(len(batches))):
            batch = shuffled(batches[(place + step) % len(batches)], random)
            if own and own[-1][-1].setup == batch[0].setup:
                batch.reverse()  # Never the same set-up twice running.
            own.append(batch)
        places.append(own)
    return places


def scatter[T](extras: Sequence[T], batches: list[list[T]], random: Random) -> None:
    """Deal attention checks among the batches, each to a random position."""
    first = random.randrange(len(batches))
    for turn, extra in enumerate(shuffled(extras, random), first):
        batch = batches[turn % len(batches)]
        batch.insert(random.randint(1, len(batch)), extra)
