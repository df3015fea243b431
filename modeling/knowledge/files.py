"""Entities and their triples, from the files that a user brings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from sys import intern

from modeling.errors import UserError
from modeling.examples import Triple
from modeling.knowledge.entities import Entity
from modeling.tables.reading import read_table
from modeling.tables.sources import Source
from modeling.tables.table import Column, Row, Table, quote

LONGEST_LABEL = 500  # characters

_COUNT = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3}){1,4}|\d{1,15})(?:[.,]0+)?")  # 1200, 1,200 or 12.0
_PARTS = (
    Column("subject", ("subject label", "head", "entity", "start", "source"), required=False),
    Column("relation", ("relation label", "predicate", "property", "relationship"), required=False),
    Column("object", ("object label", "tail", "value", "end", "target"), required=False),
)
_IDS = (Column("subject_id", required=False), Column("object_id", required=False))
_ENTITY_COLUMNS = (
    Column("label", ("name", "entity", "title")),
    Column("id", ("qid", "entity id"), required=False),
    Column("aliases", ("alias", "also known as"), required=False),
    Column("description", required=False),
    Column("prominence", ("degree", "sitelinks", "popularity"), required=False),
)


def read_entities(
    triples: Sequence[Source], details: Source | None = None, named: Sequence[str] = ()
) -> list[Entity]:
    """Every subject of the triples. Without an id, it is the best-known entity of its label."""
    by_id: dict[str, Entity] = {}
    by_label: dict[str, Entity] = {}
    as_object: Counter[str] = Counter()
    for source in triples:
        for triple, subject_id, object_id in _read_triples(source, named):
            subjects = by_id if subject_id else by_label
            key = subject_id or triple.subject
            if key not in subjects:
                subjects[key] = Entity(key, triple.subject)
            subjects[key].triples.append(triple)
            as_object[object_id or triple.object] += 1
    for entity in (*by_id.values(), *by_label.values()):
        entity.prominence = len(entity.triples) + as_object[entity.id]

    best = {e.label: e for e in sorted(by_id.values(), key=lambda entity: entity.prominence)}
    for label, entity in by_label.items():
        if namesake := by_id.get(label) or best.get(label):
            namesake.triples += entity.triples
            namesake.prominence += entity.prominence
        else:
            by_id[label] = best[label] = entity
    if details is not None:
        _add_details(details, by_id, best)
    return list(by_id.values())


def _read_triples(source: Source, named: Sequence[str]) -> Iterator[tuple[Triple, str, str]]:
    table = _open_triples(source, named)
    positions = [table.positions[part.name] for part in _PARTS] if table.header else [0, 1, 2]
    row = None
    for row in table:
        if not table.header and any(map(str.strip, row.cells[3:])):
            raise row.error(
                "head the columns subject, relation and object, or give only those three, "
                f"with quotes round any text that holds {table.grid.separator or ','!r}"
            )
        triple = Triple._make([_tidy(row.text(position)) for position in positions])
        if not all(triple):
            part = Triple._fields[triple.index("")]
            raise row.error(f"there is no {part}. A triple has a subject, a relation and an object")
        if max(map(len, triple)) > LONGEST_LABEL:
            raise row.error(f"a cell is over the limit of {LONGEST_LABEL} characters for a triple")
        yield triple, row["subject_id"], row["object_id"]
    if row is None:
        raise UserError(f"{table.name} holds no triples.")


def _open_triples(source: Source, named: Sequence[str]) -> Table:
    table = read_table(source, (*_PARTS, *_IDS), named=named, headerless=True, width=len(_PARTS))
    absent = [part for part in _PARTS if part.name not in table]
    if not absent or not table.header:
        return table
    if len(table.positions) == 1 and "relation" not in table and not (named or table.grid.keyed):
        # "dog, has, tail" is a triple, though "tail" is also a usual heading.
        return replace(table, header=[], positions={}, header_row=0)
    raise table.missing(*absent)


def _add_details(source: Source, by_id: dict[str, Entity], by_label: dict[str, Entity]) -> None:
    table = read_table(source, _ENTITY_COLUMNS)
    matched = False
    for row in table:
        entity = by_id.get(row["id"]) or by_label.get(_tidy(row["label"]))
        # An entity that has an id of its own must not take the details of a namesake.
        if entity is None or (row["id"] and entity.id not in (row["id"], entity.label)):
            continue
        matched = True
        entity.description = entity.description or row["description"]
        entity.prominence = max(entity.prominence, _prominence(row))
        names = [row["label"], *row["aliases"].split("|")]
        entity.aliases += filter(None, map(_tidy, names))
    if not matched:
        raise UserError(f"{table.name} names no subject of the triples, by id or by label.")


def _prominence(row: Row) -> int:
    if not (number := _COUNT.fullmatch(row["prominence"] or "0")):
        raise row.error(f"the prominence {quote(row['prominence'])} is not a whole number")
    return int(re.sub(r"\D", "", number[1]))


def _tidy(text: str) -> str:
    return intern(" ".join(text.split()))
