"""The one reader for every file that users bring.

The wanted columns decide how a file is read: its separator, sheet and header row are those under
which most of them are found.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from statistics import median

from modeling.errors import UserError
from modeling.tables.grids import Grid, NumberedCells, grids_of
from modeling.tables.sources import File, Source, load
from modeling.tables.table import Column, Table, is_filled

SAMPLE_ROWS = 30  # the header must be among the first rows that hold anything
TABLES = {".csv", ".tsv", ".xlsx"}
CUT = re.compile(r'[.?!]"?[,;][^\s\d]')  # as in "Why?;Because", which no prose has
NOT_A_LETTER = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Sample:
    grid: Grid
    rows: list[NumberedCells]


def read_table(
    source: Source,
    columns: Sequence[Column],
    *,
    named: Sequence[str] = (),
    headerless: bool = False,
    width: int = 0,
) -> Table:
    """Read delimited text, JSON, JSON Lines, xlsx or plain text, gzipped or not.

    `named` holds the user's choices, such as "setup=Prompt". With `headerless`, a file in which no
    heading is known is returned with an empty header, to be read by position; `width` is the
    number of cells that its rows should have, if that is known.
    """
    columns = _with_choices(columns, named)
    file = load(source)
    samples = [sample for grid in grids_of(file) if (sample := _sample(grid)).rows]
    if not samples:
        raise UserError(f"{file.name} is empty.")
    headed = [found for sample in samples for found in _headed(file, sample, columns)]
    if headed:
        table = max(headed, key=lambda found: found[0])[1]
        _check_one_sheet(table, [other for _, other in headed])
    else:
        sample = _likeliest(file, samples, width)
        if headerless and not named and not sample.grid.keyed:
            return Table(file.name, [], {}, sample.grid)
        number, cells = sample.rows[0]
        table = Table(file.name, [cell.strip() for cell in cells], {}, sample.grid, number)
    _check_header(table, columns)
    return table


def _with_choices(columns: Sequence[Column], named: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in columns}
    for choice in named:
        name, _, heading = choice.partition("=")
        column = next(
            (column for column in columns if heading_key(column.name) == heading_key(name)), None
        )
        if column is None or not heading.strip():
            raise UserError(
                f"--column {choice}: expected NAME=HEADING, with NAME one of {', '.join(by_name)}."
            )
        by_name[column.name] = _Chosen(column.name, (heading,))
    # The user's choices claim their headings first.
    return sorted(by_name.values(), key=lambda column: not isinstance(column, _Chosen))


class _Chosen(Column):
    """A column that the user named, which goes by that heading alone."""


def _sample(grid: Grid) -> Sample:
    rows: list[NumberedCells] = []
    filled = (row for row in grid.rows() if is_filled(row[1]))
    with suppress(UserError):  # raised again in reading, if this proves to be the right grid
        rows.extend(islice(filled, SAMPLE_ROWS))
    return Sample(grid, rows)


def _headed(
    file: File, sample: Sample, columns: Sequence[Column]
) -> Iterator[tuple[tuple[int, ...], Table]]:
    """Each row that could be the header, with a rank."""
    for index, (number, cells) in enumerate(sample.rows[: 1 if sample.grid.keyed else None]):
        positions = _positions(cells, columns)
        # In plain text, a later line that reads "Answer" is just a line.
        if len(positions) > (index > 0 and file.suffix not in TABLES):
            overflowing = sum(len(below) > len(cells) for _, below in sample.rows[index:])
            rank = (len(positions), sum(map(bool, cells)), len(cells), -overflowing, -index)
            table = Table(file.name, [cell.strip() for cell in cells], positions, sample.grid)
            yield rank, replace(table, header_row=number)


def _positions(cells: list[str], columns: Sequence[Column]) -> dict[str, int]:
    keys = [heading_key(cell) for cell in cells]
    positions: dict[str, int] = {}
    for column in columns:
        headings = column.aliases if isinstance(column, _Chosen) else (column.name, *column.aliases)
        for key in map(heading_key, headings):
            if key in keys and keys.index(key) not in positions.values():
                positions[column.name] = keys.index(key)
                break
    return positions


def _likeliest(file: File, samples: list[Sample], width: int) -> Sample:
    """With no header to go by: the separator that cuts every row but a title, or else none."""
    if width:
        return max(samples, key=lambda sample: sum(len(row) >= width for _, row in sample.rows))
    lines = [cells[0] for _, cells in samples[-1].rows]
    is_table = file.suffix in TABLES or 2 * sum(map(bool, map(CUT.search, lines))) > len(lines)
    separators = ("\t", ",", ";") if is_table else ("\t",)
    cutting = []
    for sample in samples:
        widths = {len(cells) for _, cells in sample.rows[len(sample.rows) // 10 :]}
        if sample.grid.separator is None:
            return sample
        # Prose has no pipes, so a few rows without one leave no doubt.
        piped = sample.grid.separator == "|" and median(len(row) for _, row in sample.rows) > 1
        if piped or (sample.grid.separator in separators and min(widths) > 1):
            cutting.append((len(widths), sample))
    if cutting:
        return min(cutting, key=lambda found: found[0])[1]  # the one that cuts them most alike
    return samples[0] if file.suffix in TABLES else samples[-1]


def _check_one_sheet(table: Table, others: list[Table]) -> None:
    """Reading one of two like sheets would drop the other's rows unnoticed."""
    alike = {other.grid for other in others if other.positions.keys() == table.positions.keys()}
    if table.grid.separator is None and len(alike) > 1:
        raise UserError(
            f"{table.name}: {len(alike)} sheets have the columns {', '.join(table.positions)}. "
            "Put all the rows on one sheet, or hide the sheets that are not to be read."
        )


def _check_header(table: Table, columns: Sequence[Column]) -> None:
    if absent := [column for column in columns if column.required and column.name not in table]:
        raise table.missing(*absent)
    keys = [heading_key(heading) for heading in table.header]
    for position in table.positions.values():
        if keys.count(keys[position]) > 1:
            raise UserError(f"{table.name}: two columns are headed {table.header[position]!r}.")


def heading_key(heading: str) -> str:
    return NOT_A_LETTER.sub("", heading[:200].casefold())
