"""What counts as a word of a punchline, for ROUGE and for a study's audit alike."""

import re

import regex

from evaluation.protocol.presentation import present

ASCII_WORD = re.compile(r"[a-z0-9]+")
# Scripts that are written without spaces are scored a character at a time.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = rf"[[\p{{L}}\p{{Nd}}]--{UNSPACED}]"
WORD = regex.compile(rf"{UNSPACED}\p{{M}}*|{LETTER}(?:{LETTER}|\p{{M}})*", regex.VERSION1)
# Detokenising is slow, and changes no word of a text that has none of these.
MAYBE_TOKENISED = re.compile(r"""[^-A-Za-z0-9 .,!?;:'"()*/$%‘’“”…—–]| [nN] ?['’]|[bB]-""")


def words(text: str) -> list[str]:
    """The words of the detokenised text, in lower case: "do n't" and "don't" have the same."""
    if MAYBE_TOKENISED.search(text):
        text = present(text)
    return ascii_words(text) if text.isascii() else WORD.findall(text.lower())


def ascii_words(text: str) -> list[str]:
    """rouge-score's own rule, which loses every letter outside a to z."""
    return ASCII_WORD.findall(text.lower())


def wording(text: str) -> str:
    """The same for two punchlines that differ only in case, spacing and punctuation."""
    return " ".join(words(text))
