"""CSV that is safe to open in a spreadsheet, and that the reader reads back unchanged."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

ROWS_PER_BLOCK = 100
# Apostrophes already before the sign are guarded too, so that taking one off is never wrong.
FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """For standard output. Numbers are written as numbers, and None as an empty cell."""
    return "".join(_blocks(header, rows))


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    return b"".join(csv_stream(header, rows))


def csv_stream(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """For files and downloads: without a byte-order mark, Excel misreads UTF-8."""
    return codecs.iterencode(_blocks(header, rows), "utf-8-sig")


def unguard(text: str) -> str:
    return text[1:].strip() if text.startswith("'") and FORMULA.match(text) else text


def _blocks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    remaining = chain([header], rows)
    while block := list(islice(remaining, ROWS_PER_BLOCK)):
        text, guard = io.StringIO(), cache(_guard)  # names and ids repeat from row to row
        csv.writer(text, lineterminator="\n").writerows(
            [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in block
        )
        yield text.getvalue()


def _guard(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")  # a bare return would start a new row
    return f"'{text}" if FORMULA.match(text) else text
