"""From a seed and the test jokes to every item of a study and every place's order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import cycle
from random import Random

from evaluation.protocol.audit import Audit, audit
from evaluation.protocol.designs import Design, assign, make_batches, scatter, shuffled
from evaluation.protocol.presentation import has_one_case
from evaluation.protocol.screening import Candidate, Cause, Screening, screen
from evaluation.protocol.wording import SCALE
from modeling.errors import UserError

LIMITS = {"raters": (1, 10_000), "setups": (1, 5_000), "practice": (0, 100), "checks": (0, 100)}
MOST_SYSTEMS = 100  # results test every pair
MOST_RATINGS = 2_000_000
CHECK = "This is an attention check. Please choose {score} for every question."
REMEDIES = {
    Cause.INCOMPLETE: "generate or import the missing outputs, or choose systems with --system",
    Cause.UNLINKED: "do without --only-linked",
    Cause.UNKNOWN_PIECE: "leave out the system that writes them, with --system",
    Cause.SPLIT_WORD: "import that system's outputs detokenised",
    Cause.DIGITS: "leave out the system that writes digits as 0, with --system",
    Cause.OFFENSIVE: "--allow-offensive keeps them",
}


@dataclass(frozen=True, kw_only=True)
class DrawOptions:
    design: Design = Design.PAPER
    raters: int = 5
    setups: int = 40
    practice: int = 0
    checks: int = 0
    only_linked: bool = False
    allow_offensive: bool = False

    def require_within_limits(self, systems: int) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise UserError(f"--{name} must be from {least} to {most:,}, not {value}.")
        if systems > MOST_SYSTEMS:
            raise UserError(
                f"That is {systems:,} systems; the limit is {MOST_SYSTEMS}. Choose with --system."
            )
        if (ratings := self.ratings(systems)) > MOST_RATINGS:
            raise UserError(f"That makes {ratings:,} ratings; the limit is {MOST_RATINGS:,}.")

    @property
    def setups_needed(self) -> int:
        return self.setups + self.practice + self.checks

    def ratings(self, systems: int) -> int:
        return self.raters * self.setups * self.design.batches_each(systems)

    def items_each(self, systems: int) -> int:
        return self.setups * self.design.batches_each(systems) + self.practice + self.checks


class TooFewSetups(UserError):
    def __init__(self, screening: Screening, options: DrawOptions) -> None:
        super().__init__(_too_few(screening, options))
        self.left = screening.left


class Role(StrEnum):
    STUDY = "study"
    PRACTICE = "practice"
    CHECK = "check"


@dataclass(frozen=True)
class DrawnItem:
    role: Role
    joke: Candidate
    system: str
    setup: str
    punchline: str
    expected_score: int | None = None


@dataclass(frozen=True)
class DrawnPlace:
    """Indices into the draw's items, in the order shown."""

    practice: list[int]
    batches: list[list[int]]


@dataclass(frozen=True)
class Draw:
    items: list[DrawnItem]
    places: list[DrawnPlace]
    case_folded: bool
    screening: Screening
    audit: Audit


def draw(
    candidates: Iterable[Candidate],
    systems: Sequence[str],
    options: DrawOptions,
    *,
    seed: int,
    training_punchlines: Iterable[str],
    flag_offensive: Callable[[Sequence[str]], list[bool]],
) -> Draw:
    options.require_within_limits(len(systems))
    random = Random(seed)
    # Sorted, so that the order in which jokes and systems were stored or named changes nothing.
    ordered = sorted(systems)
    eligible, screening = screen(
        shuffled(sorted(candidates, key=lambda candidate: candidate.key), random),
        systems,
        flag_offensive=flag_offensive,
        only_linked=options.only_linked,
        allow_offensive=options.allow_offensive,
    )
    if len(eligible) < options.setups_needed:
        raise TooFewSetups(screening, options)

    jokes, spares = eligible[: options.setups], eligible[options.setups : options.setups_needed]
    items = [_item(Role.STUDY, joke, system) for joke in jokes for system in ordered]
    items += _extras(spares, ordered, options.practice, random)
    case_folded = any(has_one_case(joke.punchlines[s] for joke in jokes) for s in systems)
    if case_folded:
        items = [replace(i, setup=i.setup.lower(), punchline=i.punchline.lower()) for i in items]

    shown: dict[str, list[str]] = {system: [] for system in systems}
    for item in items[: len(jokes) * len(systems)]:
        shown[item.system].append(item.punchline)
    linked = sum(joke.linked for joke in jokes)
    places = _places(items, len(systems), options, random)
    return Draw(items, places, case_folded, screening, audit(shown, training_punchlines, linked))


def _item(role: Role, joke: Candidate, system: str) -> DrawnItem:
    return DrawnItem(role, joke, system, joke.setup, joke.punchlines[system])


def _extras(
    spares: list[Candidate], systems: list[str], practice: int, random: Random
) -> list[DrawnItem]:
    """Practice items, with the systems taking turns, and then attention checks."""
    turns, scores = cycle(shuffled(systems, random)), cycle(shuffled(SCALE, random))
    return [_item(Role.PRACTICE, joke, next(turns)) for joke in spares[:practice]] + [
        DrawnItem(Role.CHECK, joke, "", joke.setup, CHECK.format(score=score), score)
        for joke, score in zip(spares[practice:], scores, strict=False)
    ]


def _places(
    items: list[DrawnItem], systems: int, options: DrawOptions, random: Random
) -> list[DrawnPlace]:
    practice = [index for index, item in enumerate(items) if item.role is Role.PRACTICE]
    checks = [index for index, item in enumerate(items) if item.role is Role.CHECK]
    batches = make_batches(options.setups, systems, random)
    places = []
    for own in assign(options.design, batches, options.raters, random):
        indices = [[cell.setup * systems + cell.system for cell in batch] for batch in own]
        scatter(checks, indices, random)
        places.append(DrawnPlace(shuffled(practice, random), indices))
    return places


def _too_few(screening: Screening, options: DrawOptions) -> str:
    extras = options.practice + options.checks
    lines = [
        f"The study needs {options.setups_needed} set-ups"
        + (f" ({extras} of them for practice and checks)" if extras else "")
        + f", but {screening.left} of the {screening.candidates} test set-ups can be used."
    ]
    lines += [
        f"  {count} removed: {cause.description}" + (f" ({remedy})" if remedy else "")
        for cause, count in screening.removed.items()
        for remedy in [REMEDIES.get(cause)]
        if count
    ]
    most = screening.left - extras
    fewer = f"Lower --setups to {most}, or add" if most > 0 else "Add"
    return "\n".join([*lines, f"{fewer} test jokes to the corpus."])
