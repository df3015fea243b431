"""A rater's answer, and how it travels as the fields of a form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evaluation.protocol.wording import SCALE, Criterion
from modeling.errors import UserError

FLAGS = {
    "knew": "I knew this joke before this study",
    "confused": "I don’t get it",
    "skipped": "Offensive: skip",
}
SCORES = {str(score): score for score in SCALE}
LAST_REVISION = 1_000_000
LONGEST_SECONDS = 365 * 24 * 3600


class MissingScoresError(UserError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"Choose a score from {SCALE[0]} to {SCALE[-1]} for {', '.join(names)}.")
        self.names = names


@dataclass(frozen=True)
class Answer:
    scores: dict[str, int]
    knew: bool = False
    confused: bool = False
    skipped: bool = False

    @classmethod
    def from_fields(cls, fields: Mapping[str, str], criteria: Sequence[Criterion]) -> Answer:
        """A whole answer: every score or, for a skip, none."""
        flags = {flag: fields.get(flag) == "on" for flag in FLAGS}
        names = [] if flags["skipped"] else [criterion.name for criterion in criteria]
        if missing := [name for name in names if fields.get(name) not in SCORES]:
            raise MissingScoresError(missing)
        return cls({name: SCORES[fields[name]] for name in names}, **flags)

    def to_fields(self) -> dict[str, str]:
        flags = {flag: "on" for flag in FLAGS if getattr(self, flag)}
        return {name: str(score) for name, score in self.scores.items()} | flags


@dataclass(frozen=True)
class Submission:
    """An answer for an item. Of two submissions the higher revision counts, whenever it arrives."""

    item: str
    answer: Answer
    revision: int = 1
    seconds: float | None = None

    @classmethod
    def from_fields(cls, fields: Mapping[str, str], criteria: Sequence[Criterion]) -> Submission:
        revision = number_within(fields.get("revision", "1"), 1, LAST_REVISION)
        if revision is None:
            raise UserError(f"A revision is a number from 1 to {LAST_REVISION:,}.")
        # A nonsensical time is no reason to lose the scores.
        seconds = number_within(fields.get("seconds", ""), 0, LONGEST_SECONDS)
        answer = Answer.from_fields(fields, criteria)
        return cls(fields.get("item", ""), answer, int(revision), seconds)


def number_within(text: str, least: float, most: float) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if least <= number <= most else None
