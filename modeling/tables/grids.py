"""Each format as grids of text: every way in which a file might be meant as rows and cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from modeling.errors import UserError
from modeling.tables import limits
from modeling.tables.json_rows import json_rows
from modeling.tables.sources import File
from modeling.tables.text import Text, decode
lazy from modeling.tables.workbooks import sheets

NumberedCells = tuple[int, list[str]]

ZIP_MARK = b"PK\x03\x04"
JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"[^"\n]*"\s*:|\[\s*\{)')
WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """One reading of a file: a sheet, or its lines cut at one separator."""

    rows: Callable[[], Iterator[NumberedCells]]
    separator: str | None = None  # "" for whole lines; None where cells are not cut from lines
    keyed: bool = False  # the first row holds JSON's keys, so it is certainly a header


def grids_of(file: File) -> list[Grid]:
    if file.content.startswith(ZIP_MARK):
        return [Grid(sheet) for sheet in sheets(file)]
    limits.check_rows(max(file.content.count(b"\n"), file.content.count(b"\r")), file.name)
    if file.suffix in JSON_SUFFIXES or JSON_START.match(file.content):
        limits.check_lines(file.content, file.name, breaks=b'\n\r"')  # JSON may be all one line
        keys, rows = json_rows(decode(file))
        head = [(0, keys)] if keys else []
        return [Grid(partial(iter, head + rows), keyed=bool(keys))]
    limits.check_lines(file.content, file.name)
    text = decode(file)
    if WEB_PAGE.match(text.content):
        raise UserError(f"{file.name} is a web page. Give the address of the raw file.")
    return [
        _quoted_or_not(text, "\t"),
        *([_quoted_or_not(text, "|")] if b"|" in text.content else []),
        Grid(partial(_delimited, text, ",", csv.QUOTE_MINIMAL), ","),
        Grid(partial(_delimited, text, ";", csv.QUOTE_MINIMAL), ";"),
        Grid(partial(_lines, text), ""),
    ]


def _quoted_or_not(text: Text, separator: str) -> Grid:
    quoting = cache(partial(_quoting, text, separator))
    return Grid(lambda: _delimited(text, separator, quoting()), separator)


def _lines(text: Text) -> Iterator[NumberedCells]:
    return ((number, [line.rstrip("\n")]) for number, line in enumerate(text.open(), 1))


def _delimited(text: Text, separator: str, quoting: int) -> Iterator[NumberedCells]:
    number = 0
    try:
        for number, cells in enumerate(_cut(text.open(), separator, quoting), 1):
            if separator == "|" and cells[-1:] == [""]:
                cells.pop()  # Markdown closes each row with a pipe
            yield number, cells
    except csv.Error as error:
        cause = (
            f"a cell is over the limit of {limits.MAX_CELL_CHARACTERS:,} characters, "
            "or its opening quote is never closed"
            if "field limit" in str(error)
            else "a cell opens with a quote but does not end with one. Put the whole cell in "
            'quotes, and write each quote inside it twice ("")'
        )
        raise UserError(f"{text.name}, row {number + 1}: {cause}.") from error


def _cut(lines: Iterable[str], separator: str, quoting: int) -> Iterator[list[str]]:
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=True,
    )


def _quoting(text: Text, separator: str) -> int:
    """Between tabs or pipes, spreadsheets quote cells, but most scripts write quotes as text."""
    if b'"' not in text.content:
        return csv.QUOTE_NONE
    quotes_in_cells = breaks_in_cells = False
    try:
        for cells in _cut(text.open(), separator, csv.QUOTE_MINIMAL):
            row = separator.join(cells)
            quotes_in_cells |= '"' in row
            if "\n" in row:
                breaks_in_cells = True
                # Two lone quotes pass for one long cell, whose lines are then whole rows.
                cuts = {line.count(separator) for line in row.split("\n") if line}
                if len(cuts) == 1 and any(separator in cell for cell in cells):
                    return csv.QUOTE_NONE
    except csv.Error:
        return csv.QUOTE_NONE
    never_doubled = quotes_in_cells and b'""' not in text.content
    return csv.QUOTE_NONE if never_doubled and not breaks_in_cells else csv.QUOTE_MINIMAL
