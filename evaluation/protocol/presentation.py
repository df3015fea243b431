"""The one rule by which every system's text is shown. It never changes a word."""

import html
import re
import unicodedata
from collections.abc import Iterable

CONTROL_PIECES = re.compile(
    r"</?s>|<(?:pad|bos|eos|sos)>|\[(?:CLS|SEP|PAD)\]|<\|\w+\|>", re.IGNORECASE
)
TREEBANK_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
CHARACTERS = str.maketrans(
    dict.fromkeys("‘’‚‛′´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0)]), " ")
    | {"…": "..."}
)
ENTITY = re.compile(r"&(?:\w+|#\d+|#x[0-9a-f]+);", re.IGNORECASE)
JOINERS = re.compile(r"@@(?: |$)| ##(?=\w)| @([-.,])@ ")

# In order, on text whose spaces are single.
SPACING = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"``|''", '"'),
        (r" ?— ?| (?:-+|–) |(?<=\w)--+(?=\w)", " - "),
        (r"–", "-"),
        (r"(?<=\w) (n) ?' ?(t)\b", r"\1'\2"),
        (r"(?<=\w) ?' ?(s|t|d|m|ll|re|ve)\b(?!')", r"'\1"),
        (r"(?<=[(\[]) | (?=[)\]])", ""),
        (r"(?<=(?<!\w)[$£€#]) (?=\d)|(?<=\d) (?=%)", ""),
        # A space before ".NET", ".5" or ":)" belongs there.
        (r" (?=[.,!?;:]+(?:$|[ \"'])|[.!?][)\]]|\.\.\.)", ""),
        (r"(?<=\.\.\.)(?=\w)|(?<=[^\W\d][,!?])(?=[a-z]{2})", " "),
        (r"(?<!\S)\* ([^*]+?) \*(?!\w)", r"*\1*"),
        (r'^" | "$', '"'),
    ]
]
DOUBLE_QUOTED = re.compile(r'(?<!\w)" ?([^"]*?) ?"(?!\w)')
SINGLE_QUOTED = re.compile(r"(?<!\S)' ((?:[^']|(?<=\w)'(?=\w))+?) ?'(?!\w)")
# Most text is a plain sentence, which no rule above would change.
PLAIN = re.compile(r"[A-Za-z0-9]+(?:(?:[,.!?]? (?![nN]')|')[A-Za-z0-9]+)*[.!?]?")


def present(raw: str) -> str:
    """Take out tokenizers' marks, and give quotes, dashes and spaces one form."""
    return raw if PLAIN.fullmatch(raw) else _tidied(raw)


def _tidied(raw: str) -> str:
    text = _join_pieces(unicodedata.normalize("NFC", raw))
    for pattern, replacement in SPACING:
        text = pattern.sub(replacement, text)
    if text.count('"') % 2 == 0:
        text = DOUBLE_QUOTED.sub(r'"\1"', text)
    return " ".join(SINGLE_QUOTED.sub(r"'\1'", text).split())


def _join_pieces(text: str) -> str:
    text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = " ".join(CONTROL_PIECES.sub(" ", text).translate(CHARACTERS).split())
    for word_start in "▁Ġ":
        if word_start in text:
            text = " ".join(text.replace(" ", "").replace(word_start, " ").split())
    for name, bracket in TREEBANK_BRACKETS.items():
        text = text.replace(name, bracket).replace(name.lower(), bracket)
    return JOINERS.sub(lambda joiner: joiner[1] or "", text)


def has_one_case(texts: Iterable[str]) -> bool:
    """Whether a system could be known by never writing a capital, or nothing else."""
    everything = " ".join(texts)
    return everything.islower() or everything.isupper()
