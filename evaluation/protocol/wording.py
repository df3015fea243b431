"""What raters are asked and told. The defaults are the paper's."""

import hashlib
import re
import tomllib
from dataclasses import dataclass, fields
from typing import Any

from modeling.errors import UserError

SCALE = range(1, 6)
MOST_CRITERIA = 10

# A criterion's name is a field of the rating form and a column of exports, beside these.
RESERVED_NAMES = frozenset(
    {"item", "revision", "seconds", "shown", "knew", "confused", "skipped", "deck"}
    | {"system", "rater", "criterion", "score", "position", "batch", "simulated"}
)


@dataclass(frozen=True)
class Criterion:
    name: str
    question: str
    anchors: tuple[str, ...]

    def __post_init__(self) -> None:
        if not _is_text(self.name) or not re.fullmatch(r"[a-z][a-z0-9_]{0,29}", self.name):
            raise UserError(
                f"The criterion name {self.name!r} must be up to 30 lower-case letters, digits "
                "and underscores, starting with a letter."
            )
        if self.name in RESERVED_NAMES:
            raise UserError(f"A criterion cannot be called {self.name!r}: ratings use that name.")
        if not _is_text(self.question):
            raise UserError(f"The criterion {self.name!r} needs a question.")
        if len(self.anchors) != len(SCALE) or not all(map(_is_text, self.anchors)):
            raise UserError(
                f"The criterion {self.name!r} needs {len(SCALE)} anchors: a label for each score "
                f"from {SCALE[0]} to {SCALE[-1]}."
            )

    @classmethod
    def from_record(cls, record: Any) -> Criterion:
        match record:
            case {"name": name, "question": question, "anchors": [*anchors], **rest} if not rest:
                return cls(name, question, tuple(anchors))
        raise UserError(
            "Each criterion has a name, a question and a list of anchors, and no more. "
            "Instructions and consent go above the first [[criteria]]."
        )


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value


PAPER_CRITERIA = (
    Criterion(
        "grammar",
        "Is the punchline written in well-formed English?",
        ("Broken", "Poor", "Passable", "Good", "Flawless"),
    ),
    Criterion(
        "coherency",
        "Is the punchline coherent with the set-up?",
        ("Unrelated", "Barely", "Partly", "Mostly", "Fully"),
    ),
    Criterion(
        "funniness",
        "Is the punchline funny?",
        ("Not at all", "Slightly", "Fairly", "Very", "Hilarious"),
    ),
)

INSTRUCTIONS = """\
You will read short jokes, one at a time. Each has a set-up and a punchline. Score the punchline \
from 1 to 5 on each question; higher is better.

Take each question by itself: a flawless sentence can be dull, and a clumsy one can make you \
laugh. There are no right answers, and your first impression is the one we want."""

CONSENT = """\
This is a research study about what makes a punchline work. You are asked to read jokes and \
score them.

Content warning: some jokes may be crude, insulting or upsetting. You can skip any joke that \
offends you.

We store your scores, when you gave them and how long each took, and your participant id if you \
came with one. We do not store your IP address. Scores may be published without anything that \
identifies you.

Taking part is voluntary. You can stop at any time, and you can withdraw, which deletes your \
ratings. By going on you confirm that you are 18 or older and agree to take part."""


@dataclass(frozen=True)
class Wording:
    criteria: tuple[Criterion, ...] = PAPER_CRITERIA
    instructions: str = INSTRUCTIONS
    consent: str = CONSENT

    def __post_init__(self) -> None:
        names = [criterion.name for criterion in self.criteria]
        if not 1 <= len(names) <= MOST_CRITERIA:
            raise UserError(f"A study has from 1 to {MOST_CRITERIA} criteria, not {len(names)}.")
        if len(set(names)) < len(names):
            raise UserError(f"Two criteria share a name: {', '.join(names)}.")
        if not (_is_text(self.instructions) and _is_text(self.consent)):
            raise UserError("The instructions and the consent must each be some text.")


def consent_version(consent: str) -> str:
    """A short name that changes whenever the text does."""
    return hashlib.sha256(consent.encode()).hexdigest()[:12]


def parse_wording(toml: str) -> Wording:
    """Read a wording file. Whatever it leaves out keeps its default."""
    try:
        given = tomllib.loads(toml)
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"The wording is not valid TOML: {error}.") from error
    known = [field.name for field in fields(Wording)]
    if not given:
        raise UserError(f"The wording is empty; it can set {', '.join(known)}.")
    if unknown := sorted(given.keys() - set(known)):
        raise UserError(f"The wording sets {', '.join(unknown)}; it can set {', '.join(known)}.")
    if "criteria" in given:
        if not isinstance(given["criteria"], list):
            raise UserError("Start each criterion of the wording with a line [[criteria]].")
        given["criteria"] = tuple(map(Criterion.from_record, given["criteria"]))
    return Wording(**given)
