"""A file's bytes as text: UTF-8, UTF-16 or Windows-1252, with any line ends."""

import io
import logging
import re
from dataclasses import dataclass
from typing import TextIO

lazy from bs4.dammit import UnicodeDammit

from modeling.errors import UserError
from modeling.tables.sources import File

# UTF-8's accents, punctuation, surrogates and emoji, which no Windows-1252 text has.
UTF8 = re.compile(rb"\xc3[\xa1-\xbf]|\xe2\x80[\x80-\xbf]|\xed[\xa0-\xbf][\x80-\xbf]|\xf0\x9f")
# The escapes of JSON and of workbooks can spell what no database or export can hold.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
SAVE_AGAIN = "Save it again as UTF-8 text or as .xlsx."

logging.getLogger("bs4.dammit").disabled = True  # it warns of the files that are refused here


@dataclass(frozen=True)
class Text:
    name: str
    content: bytes  # UTF-8, since one emoji makes a str take four bytes for every character

    def open(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.content), encoding="utf-8")


def decode(file: File) -> Text:
    decoded = UnicodeDammit(file.content, user_encodings=["utf-8", "cp1252"])
    text, marked = decoded.unicode_markup or "", decoded.detector.sniffed_encoding
    if decoded.original_encoding != "cp1252" or marked or UTF8.search(file.content):
        _refuse_broken(file.name, decoded.markup, marked or "utf-8")
    if (place := text.find("\0")) >= 0:
        row = text.count("\n", 0, place) + 1
        raise UserError(f"{file.name}, row {row}: there is a NUL character. {SAVE_AGAIN}")
    return Text(file.name, text.encode())


def check_storable(cells: list[str], name: str, row: int) -> None:
    if found := UNSTORABLE.search("".join(cells)):
        what = "a NUL character" if found[0] == "\0" else "half a surrogate pair (a cut emoji)"
        raise UserError(f"{name}, row {row}: there is {what}.")


def _refuse_broken(name: str, content: bytes, encoding: str) -> None:
    """The library reads on past a bad byte, and garbles it or every accent of the file."""
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        row = content[: error.start].decode(encoding).count("\n") + 1
        raise UserError(
            f"{name}, row {row}: there is a broken character, such as half a surrogate pair "
            f"(a cut emoji) or text in another encoding. {SAVE_AGAIN}"
        ) from error
