"""Any file of ratings: a row for each score, or a column for each criterion."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath

from evaluation.analysis.ratings import Rating
from evaluation.analysis.scores import Scale
from evaluation.names import name_key
from evaluation.protocol.drawing import MOST_SYSTEMS
from evaluation.reports.record import Record
from modeling.errors import UserError
from modeling.tables.reading import read_table
from modeling.tables.sources import Source
from modeling.tables.table import Column, Row, Table, quote

MOST_CRITERIA = 30
NUMBER = re.compile(r"[-+]?(\d{1,20}([.,]\d*)?|[.,]\d+)(e[-+]?\d\d?)?", re.ASCII | re.IGNORECASE)
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
TRUE = {"true", "yes", "y", "1", "1.0"}

NUMBERS = ("position", "batch", "seconds")
FLAGS = ("knew", "confused", "skipped")
MARKS = ("simulated", "interim")
SCORE = Column("score", ("rating", "value"), required=False)
COLUMNS = [
    Column("item", ("item id", "setup id", "joke id", "setup", "joke", "prompt", "input", "id")),
    Column("system", ("model", "system name", "model name", "condition", "method")),
    Column("rater", ("annotator", "worker", "judge", "participant", "evaluator", "rater id",
                     "annotator id", "worker id", "participant id")),
    Column("criterion", ("criteria", "aspect", "dimension", "metric", "question"), required=False),
    SCORE,
    *(Column(name, required=False) for name in (*NUMBERS, *FLAGS, *MARKS)),
]  # fmt: skip


@dataclass
class _Spellings:
    """Names that differ only in how they were typed are one name, spelled as it most often is."""

    uses: Counter[str] = field(default_factory=Counter)

    def key(self, name: str) -> str:
        self.uses[name] += 1
        return name_key(name)

    def chosen(self) -> dict[str, str]:
        commonest = {name_key(name): name for name, _ in reversed(self.uses.most_common())}
        return {name_key(name): commonest[name_key(name)] for name in self.uses}


def read_ratings(
    source: Source, scale: Scale, *, criteria: Sequence[str] = (), named: Sequence[str] = ()
) -> Record:
    """`criteria` limits the criteria, and `named` holds choices such as "rater=Judge"."""
    table = read_table(source, COLUMNS, named=named)
    if next(iter(table), None) is None:
        raise UserError(f"{table.name} has a header but no ratings.")
    wanted = {name_key(name) for name in criteria}
    columns = _score_columns(table, wanted)
    systems, raters, found = _Spellings(), _Spellings(), _Spellings()
    scores: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    details, marks = {}, set()
    for row in table:
        item, system, rater = (_filled(row, column) for column in ("item", "system", "rater"))
        key = item, systems.key(system), raters.key(rater)
        given = scores[key]
        if key not in details:
            details[key] = _details(row)
            marks |= {mark for mark in MARKS if row[mark].casefold() in TRUE}
        cells = columns or {_filled(row, "criterion"): table.positions["score"]}
        for name, position in cells.items():
            if wanted and name_key(name) not in wanted:
                continue
            criterion, score = found.key(name), _score(row, name, row.cell(position), scale)
            if score is not None and given.setdefault(criterion, score) != score:
                raise row.error(
                    f"{quote(rater)} has already scored {quote(system)} on {quote(item)} for "
                    f"{quote(name)}, with {given[criterion]:g} and not {score:g}"
                )

    system_names, rater_names, criterion_names = systems.chosen(), raters.chosen(), found.chosen()
    if absent := [name for name in criteria if name_key(name) not in criterion_names]:
        raise UserError(f"{table.name} has no criterion {quote(absent[0])}.")
    _limit(table, "systems", system_names, MOST_SYSTEMS)
    _limit(table, "criteria", criterion_names, MOST_CRITERIA)
    ratings = [
        Rating(
            item,
            system_names[system],
            rater_names[rater],
            tuple(map(given.get, criterion_names)),
            *details[item, system, rater],
        )
        for (item, system, rater), given in scores.items()
    ]
    name = PurePath(table.name).name
    simulated, interim = (mark in marks for mark in MARKS)
    return Record(name, scale, [*criterion_names.values()], ratings, None, simulated, interim)


def _score_columns(table: Table, wanted: set[str]) -> dict[str, int]:
    """Each criterion's heading and position; none where a column names the criterion."""
    if "criterion" in table and "score" in table:
        return {}
    position = table.positions.get("score")
    columns = {} if position is None else {table.header[position]: position}
    if wanted:
        columns |= table.others
    else:
        columns |= _mostly_numbers(table)
    if not columns or ("criterion" in table and len(columns) < 2):
        raise table.missing(SCORE)
    return columns


def _mostly_numbers(table: Table) -> dict[str, int]:
    """A stray word among scores is a mistake to report, and no reason to ignore the column."""
    others = table.others
    balance = dict.fromkeys(others.values(), 0)
    for row in table:
        for position in balance:
            if (text := row.cell(position)).casefold() not in MISSING:
                balance[position] += -1 if _number(text) is None else 1
    return {heading: position for heading, position in others.items() if balance[position] > 0}


def _filled(row: Row, column: str) -> str:
    if text := row[column]:
        return text
    raise row.error(f"the {column} is blank")


@lru_cache(maxsize=4096)
def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _score(row: Row, criterion: str, text: str, scale: Scale) -> float | None:
    score = _number(text)
    if score is None and text.casefold() in MISSING:
        return None
    if score is None:
        fault = "is not a number. Leave the cell blank for a missing score"
    elif scale.high >= 1000 and THOUSANDS.fullmatch(text):
        fault = "could have a decimal comma or a thousands separator. Write it without the comma"
    elif not scale.low <= score <= scale.high:
        fault = f"is off the scale of {scale}. Give another scale with --scale"
        if "criterion" not in row.table:
            fault += ", or name the columns that hold scores with --criterion"
    else:
        return score
    raise row.error(f"the score {quote(text)} for {quote(criterion)} {fault}")


def _details(row: Row) -> tuple:
    """What `export_study` writes beside the scores, in the order of `Rating`'s fields."""
    position, batch, seconds = (_number(row[column]) for column in NUMBERS)
    if "simulated" not in row.table:
        batch = None  # In another tool's file, batch 1 need not hold the first exposures.
    return position, batch, seconds, *(row[column].casefold() in TRUE for column in FLAGS)


def _limit(table: Table, what: str, names: dict[str, str], most: int) -> None:
    if len(names) > most:
        raise UserError(
            f"{table.name} names {len(names):,} {what}, over the limit of {most}. "
            "If a column was mistaken, name the right one with --column."
        )
