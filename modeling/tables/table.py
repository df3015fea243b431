"""What the reader returns: rows of text that know where they came from."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from modeling.errors import UserError
from modeling.tables import limits
from modeling.tables.grids import Grid
from modeling.tables.json_rows import Nested
from modeling.tables.writing import unguard

# What Excel leaves of a punchline such as "-Nothing", which it takes for a formula.
SPREADSHEET_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#ERROR!"}
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")  # in what was saved from a terminal
FENCE = re.compile(r"```\w*")
RULE = re.compile(r":?-+:?")
UNNAMED = re.compile(r"(Unnamed: \d+)?")  # pandas' name for a column that had none


@dataclass(frozen=True)
class Column:
    """A column that a caller wants, and its other usual headings, the likeliest first."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]  # empty where the file has none
    positions: dict[str, int]  # of the wanted columns that were found
    grid: Grid
    header_row: int = 0

    def __contains__(self, column: str) -> bool:
        return column in self.positions

    def __iter__(self) -> Iterator[Row]:
        """The rows below the header that hold anything, less any repeat of the header."""
        filled = (row for row in self.all_rows() if is_filled(row.cells))
        return (row for row in filled if [*map(str.strip, row.cells)] != self.header)

    def all_rows(self) -> Iterator[Row]:
        """The rows below the header, empty ones too."""
        width = len(self.header)
        for number, cells in self.grid.rows():
            if number <= self.header_row:
                continue
            row = Row(self, number, cells)
            if width and self.grid.separator:
                row.check_width(width)
            yield row

    @property
    def others(self) -> dict[str, int]:
        """The heading and position of each column that was not asked for."""
        others: dict[str, int] = {}
        for position, heading in enumerate(self.header):
            if position not in self.positions.values() and self.is_headed(position):
                if heading in others:
                    raise UserError(f"{self.name}: two columns are headed {heading!r}.")
                others[heading] = position
        return others

    def is_headed(self, position: int) -> bool:
        return position < len(self.header) and not UNNAMED.fullmatch(self.header[position])

    def missing(self, *columns: Column, advice: str = "") -> UserError:
        wanted = " and ".join(
            f"no column {column.name!r}"
            + (f" (or {', '.join(column.aliases)})" if column.aliases else "")
            for column in columns
        )
        headings = self.header or next(iter(self)).cells
        found = ", ".join(quote(heading) for heading in headings[:20] if heading)
        advice = advice or f"Rename the column, or name it with --column {columns[0].name}=HEADING."
        row = max(self.header_row, 1)
        return UserError(f"{self.name}, row {row}: there is {wanted}. Found: {found}. {advice}")


@dataclass(slots=True)
class Row:
    table: Table
    number: int  # as a spreadsheet shows it
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        """A wanted column's text; empty where the file lacks that column."""
        position = self.table.positions.get(column)
        return "" if position is None else self.text(position)

    def text(self, position: int) -> str:
        """A cell that is to be kept, and not only looked at."""
        text = self.cell(position)
        if text and isinstance(self.cells[position], Nested):
            raise self.error(f"{quote(text)} is a JSON list or object, not a text")
        return text

    def cell(self, position: int) -> str:
        if position >= len(self.cells):
            return ""
        text = self.cells[position]
        text = (COLOUR_CODE.sub("", text) if "\x1b" in text else text).strip()
        if len(text) > limits.MAX_CELL_CHARACTERS:
            raise self.error(
                f"a cell is over the limit of {limits.MAX_CELL_CHARACTERS:,} characters"
            )
        if text in SPREADSHEET_ERRORS and self.table.grid.separator != "":
            raise self.error(f"a cell holds the spreadsheet error {text} in place of its text")
        if text[:1] == "'" and self.table.grid.separator:
            text = unguard(text)
        return text if text.isascii() else unicodedata.normalize("NFC", text)

    def check_width(self, width: int) -> None:
        if any(self.cells[width:]):
            raise self.error(
                f"there are {len(self.cells)} cells in a table of {width} columns. "
                f"Put quotes round any text that holds {self.table.grid.separator!r}"
            )

    def error(self, cause: str) -> UserError:
        return UserError(f"{self.table.name}, row {self.number}: {cause.removesuffix('.')}.")


def is_filled(cells: list[str]) -> bool:
    """Not blank, and not the frame of a table that was copied from Markdown."""
    text = "".join(cells).strip()
    if not text.startswith(("```", "-", ":-")):
        return bool(text)
    filled = [cell for cell in map(str.strip, cells) if cell]
    return not all(map((FENCE if len(filled) == 1 else RULE).fullmatch, filled))


def quote(text: str) -> str:
    """A user's text, made short and visible for a message."""
    return repr(text if len(text) <= 60 else text[:59] + "…")
