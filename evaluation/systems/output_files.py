"""The shapes of a file of outputs: a row for each, a column for each system, or bare lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from evaluation.models import HUMAN
from evaluation.names import name_key
from modeling.corpus import reading
from modeling.errors import UserError
from modeling.tables.json_rows import Nested
from modeling.tables.reading import heading_key, read_table
from modeling.tables.sources import Source
from modeling.tables.table import Column, Row, Table, quote

ID = Column("id", ("item", "joke id", "setup id", "item id"), required=False)
SETUP = Column("setup", (*reading.SETUP.aliases, "input", "title", "joke"), required=False)
SYSTEM = Column("system", ("model", "system name", "model name", "method"), required=False)
GENERATED = ("output", "prediction", "hypothesis", "generated text")  # never said of a human's
PUNCHLINE = Column(
    "punchline", (*reading.PUNCHLINE.aliases, *GENERATED, "text", "body"), required=False
)
REFERENCE = Column(HUMAN, ("reference", "human punchline", "gold", "target"), required=False)

SAMPLE_CELLS = 1000
LABEL = re.compile(r"([\w./-]*\w)?")
NOT_SYSTEMS = re.compile(
    "split|triples|notes?|comments?|remarks?|source|category|topic|type|tags?|date|author|url"
    "|explanation|reasoning|" + "|".join(map(heading_key, ID.aliases + SETUP.aliases))
)


@dataclass(frozen=True)
class OutputFile:
    table: Table
    columns: dict[str, int]  # each system's position, unless the rows name their systems
    ignored: list[str]  # headings

    @property
    def is_lines(self) -> bool:
        """Nothing but their order says which set-ups the punchlines are for."""
        return "id" not in self.table and "setup" not in self.table

    def punchlines(self, row: Row) -> Iterator[tuple[str, str]]:
        """Each system that the row speaks for, with its punchline."""
        if "system" in self.table:
            yield row["system"], row["punchline"]
        for system, position in self.columns.items():
            yield system, row.text(position)


def open_outputs(source: Source, systems: Sequence[str], named: Sequence[str]) -> OutputFile:
    columns = [ID, SETUP, SYSTEM, PUNCHLINE, REFERENCE]
    table = read_table(source, columns, named=named, headerless=True)
    if "id" not in table and "setup" not in table:
        return _lines(table, systems)
    if "system" in table:
        if "punchline" not in table:
            raise table.missing(PUNCHLINE)
        if systems:
            raise UserError(f"{table.name} names its systems itself, so leave out --system.")
        _refuse_rivals(table, named, filter(_is_generated, table.others))
        chosen = {}
    else:
        chosen = _wide(table, systems, named)
    if HUMAN in table:
        chosen[HUMAN] = table.positions[HUMAN]
    ignored = [heading for heading, place in table.others.items() if place not in chosen.values()]
    return OutputFile(table, chosen, ignored)


def _wide(table: Table, systems: Sequence[str], named: Sequence[str]) -> dict[str, int]:
    chosen = _chosen(table, systems) if systems else _every_system(table)
    position = table.positions.get("punchline")
    if position is None:
        if not chosen and HUMAN not in table:
            raise table.missing(SYSTEM, PUNCHLINE, advice="Add them, or a column for each system.")
    elif not chosen:
        advice = "Use --column system=HEADING, or --system NAME if there is only one."
        raise table.missing(SYSTEM, advice=advice)
    elif position in chosen.values():
        _refuse_rivals(table, named, _headings_of(table, _text_positions(table)))
    elif _may_be_reference(table):
        chosen[HUMAN] = position  # as in a corpus that was exported and filled in
    elif not systems:
        chosen[table.header[position]] = position
    return chosen


def _is_generated(heading: str) -> bool:
    return heading_key(heading) in map(heading_key, GENERATED)


def _may_be_reference(table: Table) -> bool:
    return HUMAN not in table and not _is_generated(table.header[table.positions["punchline"]])


def _refuse_rivals(table: Table, named: Sequence[str], rivals: Iterable[str]) -> None:
    """Beside another column of punchlines, `punchline` is likely the human's and no system's."""
    settled = any(heading_key(choice.partition("=")[0]) == "punchline" for choice in named)
    if not settled and _may_be_reference(table) and (rival := next(iter(rivals), None)):
        heading = table.header[table.positions["punchline"]]
        raise UserError(
            f"{table.name}, row {max(table.header_row, 1)}: the system's punchlines could be under "
            f"{quote(heading)} or {quote(rival)}. Say which with --column punchline=HEADING; "
            "--column human=HEADING names the reference."
        )


def _lines(table: Table, systems: Sequence[str]) -> OutputFile:
    if any(any(row.cells[1:]) for row in table) or any(table.header[1:]):
        raise table.missing(SETUP)
    if len(systems) > 1:
        raise UserError(f"{table.name} holds one system's punchlines, so give --system once.")
    name = systems[0] if systems else PurePosixPath(table.name.removesuffix(".gz")).stem
    return OutputFile(table, {name: 0}, [])


def _chosen(table: Table, systems: Sequence[str]) -> dict[str, int]:
    """The columns that the user named, or the punchline column under the one name given."""
    by_key = {name_key(heading): position for heading, position in table.others.items()}
    chosen = {}
    for system in systems:
        if name_key(system) == HUMAN and HUMAN in table:
            continue
        position = by_key.get(name_key(system))
        if position is None and (len(systems) > 1 or "punchline" not in table):
            raise table.missing(Column(system), advice="Check the name after --system.")
        chosen[system] = table.positions["punchline"] if position is None else position
    return chosen


def _every_system(table: Table) -> dict[str, int]:
    texts = _text_positions(table)
    if unheaded := [position for position in texts if not table.is_headed(position)]:
        raise UserError(
            f"{table.name}, row {max(table.header_row, 1)}: column {unheaded[0] + 1} holds text "
            "but has no heading. Head it with its system's name, or with 'notes' to leave it out."
        )
    return _headings_of(table, texts)


def _headings_of(table: Table, texts: list[int]) -> dict[str, int]:
    """Those of the columns of text that are not headed as notes or prompts."""
    return {
        heading: position
        for heading, position in table.others.items()
        if position in texts and not NOT_SYSTEMS.fullmatch(heading_key(heading))
    }


def _text_positions(table: Table) -> list[int]:
    """The other columns, less those of labels, numbers, lists or nothing."""
    samples: defaultdict[int, list[str]] = defaultdict(list)
    rows = 0
    for row in table:
        rows += 1
        for position, cell in enumerate(row.cells):
            if cell and len(samples[position]) < SAMPLE_CELLS:
                samples[position].append(cell)
    return [
        position
        for position, cells in sorted(samples.items())
        if position not in table.positions.values() and _holds_punchlines(cells, rows)
    ]


def _holds_punchlines(cells: list[str], rows: int) -> bool:
    if any(isinstance(cell, Nested) for cell in cells):
        return False
    cells = [cell.strip() for cell in cells]
    labels = len(set(cells)) <= min(rows, SAMPLE_CELLS) / 2 and all(map(LABEL.fullmatch, cells))
    return not labels and not all(map(reading.NUMBER.fullmatch, cells))
