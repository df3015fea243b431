"""Which set-ups may enter a study. A set-up enters or stays out for all systems together."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from evaluation.protocol.presentation import has_one_case, present

UNKNOWN_PIECE = re.compile(r"<unk>|\[unk\]|[⁇\ufffd]", re.IGNORECASE)
# "0000" is a year with its digits masked; the zeros of "1,000" and "5:00" are real.
MASKED_NUMBER = re.compile(r"(?<![\d.,:])00+(?!\d)")
DIGIT = re.compile(r"[0-9]")
REAL_DIGIT = re.compile(r"[1-9]")
# What the presentation rule cannot close up without risk to text that was written that way.
SPLIT_WORD = re.compile(
    r"(?<!\S)[^\w\s](?![^\s.,!?])"  # A mark on its own: "well - known"
    r"|\d[.,:] \d|\b\w\. \w\."  # "3. 14", "U. S."
    r"|\b(gon na|wan na|got ta|lem me|gim me)\b",  # The Treebank's splits
    re.IGNORECASE,
)
CLOSING_MARK = re.compile(r"\w( ?)[.,!?](?!\S)")


@dataclass(frozen=True)
class Candidate:
    """A test joke with the raw punchline of each system that has one."""

    key: str
    raw_setup: str
    reference: str
    linked: bool  # It has triples.
    raw_punchlines: Mapping[str, str]

    @cached_property
    def setup(self) -> str:
        return present(self.raw_setup)

    @cached_property
    def punchlines(self) -> dict[str, str]:
        return {system: present(raw) for system, raw in self.raw_punchlines.items()}


class Cause(StrEnum):
    """Why a set-up stays out. It is counted under the first cause that applies."""

    INCOMPLETE = "incomplete"
    UNLINKED = "unlinked"
    UNKNOWN_PIECE = "unknown_piece"
    SPLIT_WORD = "split_word"
    DIGITS = "digits"
    OFFENSIVE = "offensive"
    REPEATED = "repeated"

    @property
    def description(self) -> str:
        return {
            Cause.INCOMPLETE: "a system has no output",
            Cause.UNLINKED: "no triples",
            Cause.UNKNOWN_PIECE: "a punchline has a tokenizer's unknown piece",
            Cause.SPLIT_WORD: "a tokenizer may have split a word",
            Cause.DIGITS: "digits would give a system away",
            Cause.OFFENSIVE: "flagged offensive",
            Cause.REPEATED: "the same set-up as another joke",
        }[self]


@dataclass(frozen=True)
class Screening:
    candidates: int
    removed: dict[Cause, int]
    offensive_setups: int
    offensive_by_system: dict[str, int]

    @property
    def left(self) -> int:
        return self.candidates - sum(self.removed.values())

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Screening:
        removed = {cause: record["removed"].get(cause, 0) for cause in Cause}
        return replace(cls(**record), removed=removed)


def screen(
    candidates: Sequence[Candidate],
    systems: Sequence[str],
    *,
    flag_offensive: Callable[[Sequence[str]], list[bool]],
    only_linked: bool = False,
    allow_offensive: bool = False,
) -> tuple[list[Candidate], Screening]:
    """The candidates that pass every rule, in the order given, and the count for each cause."""
    kept = list(candidates)
    removed = dict.fromkeys(Cause, 0)

    def remove(cause: Cause, applies: Callable[[Candidate], object]) -> None:
        before = len(kept)
        kept[:] = [candidate for candidate in kept if not applies(candidate)]
        removed[cause] = before - len(kept)

    def writes(pattern: re.Pattern[str]) -> Callable[[Candidate], bool]:
        return lambda candidate: any(map(pattern.search, candidate.punchlines.values()))

    remove(Cause.INCOMPLETE, lambda c: any(s not in c.raw_punchlines for s in systems))
    remove(Cause.UNLINKED, lambda c: only_linked and not c.linked)
    remove(Cause.UNKNOWN_PIECE, writes(UNKNOWN_PIECE))
    tokenised = [s for s in systems if _is_tokenised([c.raw_punchlines[s] for c in kept])]
    remove(Cause.SPLIT_WORD, lambda c: any(SPLIT_WORD.search(c.punchlines[s]) for s in tokenised))
    masking = any(_masks_digits([c.punchlines[system] for c in kept]) for system in systems)
    remove(Cause.DIGITS, writes(DIGIT if masking else MASKED_NUMBER))

    texts = list({text for c in kept for text in (c.setup, *c.punchlines.values())})
    flagged = {text for text, flag in zip(texts, flag_offensive(texts), strict=True) if flag}
    offensive_setups = sum(c.setup in flagged for c in kept)
    by_system = Counter(s for c in kept for s in systems if c.punchlines[s] in flagged)
    if not allow_offensive:
        remove(Cause.OFFENSIVE, lambda c: flagged & {c.setup, *c.punchlines.values()})

    first = {c.setup.casefold(): c for c in reversed(kept)}
    remove(Cause.REPEATED, lambda c: first[c.setup.casefold()] is not c)
    return kept, Screening(
        len(candidates), removed, offensive_setups, {s: by_system[s] for s in systems}
    )


def _is_tokenised(raw_punchlines: list[str]) -> bool:
    """Whether a system usually leaves a space before a full stop or a comma."""
    gaps = Counter(CLOSING_MARK.findall("\n".join(raw_punchlines)))
    return gaps[" "] > gaps[""]


def _masks_digits(punchlines: list[str]) -> bool:
    """Whether a system writes every digit as 0, as one with BPEmb's vocabulary does."""
    everything = " ".join(punchlines)
    if REAL_DIGIT.search(everything):
        return False
    return "00" in everything or ("0" in everything and has_one_case(punchlines))
