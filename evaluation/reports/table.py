"""Tables and documents that know no format. Text, CSV, Markdown, LaTeX and HTML all show these."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

NO_VALUE = "–"


class Interval(NamedTuple):
    value: float | None
    low: float | None
    high: float | None


Value = str | int | float | Interval | None


@dataclass(frozen=True)
class Column:
    key: str  # its heading in CSV
    title: str
    show: Callable[[Any], str] | None = None  # given for numbers, which are aligned right
    interval: bool = False

    @property
    def numeric(self) -> bool:
        return self.show is not None


def count(key: str, title: str) -> Column:
    return Column(key, title, "{:,}".format)


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    numeric: bool = False

    def __str__(self) -> str:
        return f"{self.text} {self.interval}" if self.interval else self.text

    @property
    def html(self) -> str:
        if not self.numeric:
            return f"<td>{escape(self.text)}</td>"
        interval = self.interval and f' <span class="interval">{escape(self.interval)}</span>'
        return f'<td class="number">{escape(self.text)}{interval}</td>'


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    notes: Sequence[str] = ()
    detail: bool = False  # folded away on a page, and printed only when asked for
    marks: tuple[str, ...] = ()

    @property
    def caption(self) -> str:
        return marked(self.title, self.marks)

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [list(map(_cell, self.columns, row, strict=True)) for row in self.rows]

    @property
    def html_rows(self) -> SafeString:
        """Made here, as a template takes seconds over the pairs of thirty systems."""
        rows = ("".join(cell.html for cell in row) for row in self.cells)
        return SafeString("\n".join(f"<tr>{row}</tr>" for row in rows))

    def unrounded(self) -> tuple[list[str], list[list[object]]]:
        """A header and rows for CSV: a column for each end of an interval, and for each mark."""
        header = [
            column.key + end
            for column in self.columns
            for end in (["", "_low", "_high"] if column.interval else [""])
        ]
        rows: list[list[object]] = [
            [part for value in row for part in (value if isinstance(value, Interval) else [value])]
            for row in self.rows
        ]
        return _distinct([*header, *self.marks]), [row + ["true"] * len(self.marks) for row in rows]

    def without_empty(self, *keys: str) -> Table:
        """Drops each of these columns in which no row has a value."""
        kept = [
            index
            for index, column in enumerate(self.columns)
            if column.key not in keys or any(row[index] not in (None, "") for row in self.rows)
        ]
        rows = [[row[index] for index in kept] for row in self.rows]
        return replace(self, columns=[self.columns[index] for index in kept], rows=rows)


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    paragraphs: Sequence[str] = ()
    tables: Sequence[Table] = ()


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]
    paragraphs: Sequence[str] = ()

    @property
    def tables(self) -> dict[str, Table]:
        return {table.key: table for section in self.sections for table in section.tables}

    def without_details(self) -> Document:
        sections = [
            replace(section, tables=[table for table in section.tables if not table.detail])
            for section in self.sections
        ]
        return replace(self, sections=sections)

    def only(self, keys: Iterable[str]) -> Document:
        return Document("", [Section("tables", "", tables=[self.tables[key] for key in keys])])


def marked(title: str, marks: Sequence[str]) -> str:
    return f"{title} ({', '.join(marks)})" if marks else title


def one_line(text: str) -> str:
    """Users' text without line breaks, or anything that a terminal would obey."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    return text


def _distinct(headings: Sequence[str]) -> list[str]:
    """A criterion can be named "n", and readers of CSV keep one of two equal headings."""
    distinct: list[str] = []
    for heading in headings:
        while heading in distinct:
            heading += "_"
        distinct.append(heading)
    return distinct


def _cell(column: Column, value: Value) -> Cell:
    if column.show is None:
        return Cell(one_line(str(value or "")))
    number, low, high = value if isinstance(value, Interval) else (value, None, None)
    interval = "" if low is None else f"[{column.show(low)}, {column.show(high)}]"
    return Cell(NO_VALUE if number is None else column.show(number), interval, numeric=True)
