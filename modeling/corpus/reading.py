"""Jokes from users' files: as two columns, or whole."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from statistics import median

from modeling.corpus.splitting import PLAIN_ANSWER_LABEL, Pair, split_joke, tidy_pair
from modeling.corpus.wording import identity
from modeling.tables.reading import SAMPLE_ROWS, read_table
from modeling.tables.sources import Source
from modeling.tables.table import Column, Row, Table

SETUP = Column("setup", ("question", "prompt", "setups", "questions"), required=False)
PUNCHLINE = Column(
    "punchline", ("answer", "delivery", "response", "punchlines", "answers"), required=False
)
JOKE = Column("joke", ("jokes", "text", "joke text", "content"), required=False)
TITLE = Column("title", required=False)
BODY = Column("body", ("selftext",), required=False)

REMOVED = {"[removed]", "[deleted]"}  # what Reddit leaves in place of a text
LIST_MARK = re.compile(r"^(\d{1,6}[.)]|[-*•])\s+")
SETUP_LABEL = re.compile(r"^set[- ]?up:", re.IGNORECASE)
PUNCHLINE_LABEL = re.compile(r"^punch[- ]?line:", re.IGNORECASE)
LABEL = re.compile(r"([^\W\d][\w-]*( [\w-]+){0,2})?")
NUMBER = re.compile(r"[-+\d.,:/ ]*")


@dataclass
class Gathered:
    """Jokes by identity, and a count of those that were not taken."""

    jokes: dict[str, Pair] = field(default_factory=dict)
    read: int = 0
    unsplittable: int = 0
    incomplete: int = 0
    duplicates: int = 0

    def add(self, entries: Iterable[str | tuple[str, str]]) -> None:
        """Each entry is a whole joke, or a set-up and its punchline."""
        for entry in entries:
            self.read += 1
            joke = split_joke(entry) if isinstance(entry, str) else tidy_pair(*entry)
            if joke is None:
                self.unsplittable += 1
            elif not all(joke) or REMOVED.intersection(joke):
                self.incomplete += 1
            elif self.jokes.setdefault(identity(joke), joke) is not joke:
                self.duplicates += 1


def read_jokes(source: Source, named: Sequence[str] = ()) -> Iterator[str | tuple[str, str]]:
    table = read_table(source, [SETUP, PUNCHLINE, JOKE, TITLE, BODY], named=named, headerless=True)
    if not table.header:
        yield from _plain_text(table) if table.grid.separator == "" else _by_position(table)
        return
    setup, punchline = _parts(table)
    if len(table.header) == 1 and _is_header(next(islice(table, 1), None), at_least=2):
        raise table.missing(SETUP, PUNCHLINE)  # "Jokes" was a title above unknown headings
    for row in table:
        if not punchline:
            yield row[setup]
        elif setup != "joke" and row["joke"] and not (row[setup] or row[punchline]):
            yield row["joke"]  # some collections mix whole jokes with those in two parts
        elif setup == "joke":
            yield row[setup].removesuffix(row[punchline]), row[punchline]  # it may be whole
        else:
            yield row[setup], row[punchline]


def _parts(table: Table) -> tuple[str, str]:
    """The columns of the set-up and the punchline, or that of whole jokes and ""."""
    for setup, punchline in [
        ("setup", "punchline"),
        ("title", "punchline"),
        ("joke", "punchline"),
        ("setup", "body"),
        ("title", "body"),
    ]:
        if setup in table and punchline in table:
            return setup, punchline
    for whole in ("joke", "body"):
        if whole in table:
            return whole, ""
    raise table.missing(SETUP if "punchline" in table else PUNCHLINE)


def _plain_text(table: Table) -> Iterator[str]:
    """A joke to a line, or to a paragraph where most lines are only part of a joke."""
    lines = [row.cell(0) for row in table.all_rows()]
    # A few jokes open with a dash or a number of their own; in a list, each joke does.
    if sum(bool(LIST_MARK.match(line)) for line in lines) > sum(map(bool, lines)) / 3:
        lines = [LIST_MARK.sub("", line) for line in lines]
    lines = [PUNCHLINE_LABEL.sub("A: ", SETUP_LABEL.sub("Q: ", line)) for line in lines]
    paragraphs = [list(group) for filled, group in groupby(lines, bool) if filled]
    sample = [line for paragraph in paragraphs[:SAMPLE_ROWS] for line in paragraph[:SAMPLE_ROWS]]
    if (
        len(paragraphs) > 1
        and median(map(len, paragraphs)) <= 12
        and sum(split_joke(line) is None for line in sample) > len(sample) / 2
    ):
        yield from map("\n".join, paragraphs)
        return
    joke: list[str] = []
    for line in filter(None, lines):
        if joke and not PLAIN_ANSWER_LABEL.match(line):
            yield "\n".join(joke)
            joke.clear()
        joke.append(line)
    yield "\n".join(joke)


def _by_position(table: Table) -> Iterator[str | tuple[str, str]]:
    """With no header, one column of sentences is whole jokes, and two are their parts."""
    sample = list(islice(table, SAMPLE_ROWS))
    if any(_is_header(row) for row in sample[:5]):
        raise table.missing(SETUP, PUNCHLINE, JOKE)  # a header, though not one that is known
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    texts = [position for position in range(width) if _holds_text(sample, position)]
    if len(texts) not in (1, 2):
        raise table.missing(SETUP, PUNCHLINE, JOKE)
    for row in table:
        if table.grid.separator in (",", ";", "|"):
            row.check_width(width)
        parts = [row.text(position) for position in texts]
        if texts[-1] == width - 1:  # what follows a stray tab is part of the last text
            parts[-1] = " ".join(map(row.text, range(texts[-1], len(row.cells))))
        yield parts[0] if len(parts) == 1 else (parts[0], parts[1])


def _is_header(row: Row | None, at_least: int = 1) -> bool:
    """Whether the row is only short labels."""
    labels = re.split("[,;]", ",".join(row.cells)) if row else []
    return len(labels) >= at_least and all(LABEL.fullmatch(label.strip()) for label in labels)


def _holds_text(sample: list[Row], position: int) -> bool:
    """Not scores, ids or a handful of categories."""
    cells = {row.cell(position) for row in sample}
    texts = [cell for cell in cells if not NUMBER.fullmatch(cell)]
    return len(texts) > len(sample) / 2 and any(" " in text for text in texts)
