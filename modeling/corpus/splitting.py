"""Cutting a whole joke into a set-up and a punchline, at its last sentence or clause."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple


class Pair(NamedTuple):
    setup: str
    punchline: str


# Only entities with their semicolon: html.unescape alone would turn "this&not that" into "¬".
ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff]")
QUESTION_LABEL = re.compile(r"(?:Q(?:uestion)?\s?:|Q[.)]\s|Q\s?-\s)\s*", re.IGNORECASE)
ANSWER_LABEL = re.compile(r"(?:A(?:nswer)?\s?:|A[.)]\s|A\s?-\s)\s*", re.IGNORECASE)
LATER_ANSWER_LABEL = re.compile(rf"(?<=[\s?]){ANSWER_LABEL.pattern}", re.IGNORECASE)
PLAIN_ANSWER_LABEL = re.compile(r"A(?:nswer)?:\s+", re.IGNORECASE)

CLOSERS = r"""["'”’»)\]*]*+"""
SENTENCE_END = re.compile(
    rf"(?<![.!?…])(?P<stop>[.!?…]++(?:\s\.(?=\s))*+)(?P<closers>{CLOSERS})"
    r"(?:\s+|(?<=[.]{3})(?=\w)|(?<=…)(?=\w)|(?<=\w\w[?!])(?=[A-Z][a-z ]))"
)
STRONG_CLAUSE_END = re.compile(rf"[:;]{CLOSERS}\s+|\s*\n\s*|\s[-–]\s|\s?(?:—|--++)\s?")
WEAK_CLAUSE_END = re.compile(rf",{CLOSERS}\s+")
QUOTATION = re.compile(
    r"""["“][^"“”]*+["”]|\([^()]*+\)|(?<!\w)['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w))*+['’]"""
)
ABBREVIATION = re.compile(
    r"(?:\b(?i:mrs?|ms|dr|prof|st|mt|ft|jr|sr|vs|sgt|capt|lt|col|gen|gov|sen|rep|rev|pres|approx)"
    r"|(?<![\w'’])(?:[A-Za-z]\.)+[A-Za-z]|\bPh\.D)$"
)
INITIAL = re.compile(r"(?:^|\b[A-Z][\w.]*\s)[A-Z]$")  # "George W. Bush", but not "vitamin C. It"
ENDS_SENTENCES_TOO = re.compile(r"(?:\.[A-Za-z]|\s[A-Z]|Jr|Sr)$")
SENTENCE_OPENER = re.compile(
    r"(?:The|A|An|I|It|He|She|We|They|You|That|This|But|So|And|Now|When|What|Which|In|If|My)\b(?!\.)"
)
WORD = re.compile(r"[^\W_]")


def tidy(text: str) -> str:
    """One line of text, with HTML entities resolved."""
    return " ".join(_resolve(text).split())


def tidy_pair(setup: str, punchline: str) -> Pair:
    """Also takes off "Q:" and "A:"."""
    setup, punchline = tidy(setup), tidy(punchline)
    question = QUESTION_LABEL.match(setup)
    answer = (ANSWER_LABEL if question else PLAIN_ANSWER_LABEL).match(punchline)
    return Pair(
        setup[question.end() if question else 0 :], punchline[answer.end() if answer else 0 :]
    )


def split_joke(joke: str) -> Pair | None:
    """None for a joke of one unbroken clause."""
    text = "\n".join(" ".join(line.split()) for line in _resolve(joke).splitlines() if line.strip())
    first = WORD.search(text)
    last = WORD.search(text[::-1])
    if not first or not last:
        return None
    for cut in _cuts(text):
        # A closing ":)" or a row of dots is no punchline.
        if first.start() < cut < len(text) - last.start():
            pair = tidy_pair(text[:cut], text[cut:])
            if all(pair):
                return pair
    return None


def _resolve(text: str) -> str:
    if "&" in text:
        text = ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    return INVISIBLE.sub("", text)


def _cuts(text: str) -> Iterator[int]:
    """Where a punchline might start, the best place first."""
    if QUESTION_LABEL.match(text) and (answer := LATER_ANSWER_LABEL.search(text, 3)):
        yield answer.start()
    quoted = bytearray(len(text) + 1)
    for quotation in QUOTATION.finditer(text):
        start, end = quotation.span()
        quoted[start + 1 : end] = b"\1" * (end - start - 1)
    sentences = [end.end() for end in SENTENCE_END.finditer(text) if _ends_sentence(text, end)]
    strong = [end.end() for end in STRONG_CLAUSE_END.finditer(text)]
    weak = [
        end.end()
        for end in WEAK_CLAUSE_END.finditer(text)
        if text.count(" ", 0, min(end.end(), 200)) >= 3 and text.find(" ", end.end()) > 0
    ]
    for inside_quotes in (False, True):
        for cuts in (sentences, strong, weak):
            yield from (cut for cut in reversed(cuts) if quoted[cut] == inside_quotes)


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    before, after = text[max(end.start() - 30, 0) : end.start()], text[end.end() : end.end() + 10]
    if before[-1:].isspace() and not end[0][-1].isspace():
        return False  # these dots open the next sentence
    if end["closers"]:
        return not after[:1].islower()  # as in: "Finally!" she said
    if end["stop"] != ".":
        return True
    if ABBREVIATION.search(before) or INITIAL.search(before):
        return bool(ENDS_SENTENCES_TOO.search(before) and SENTENCE_OPENER.match(after))
    return not (before.endswith(("No", "no")) and after[:1].isdigit())
