"""Writing a corpus out, always in the same order."""

import json
from collections.abc import Iterator
from pathlib import Path

from django.db.models import QuerySet

from evaluation.models import Corpus, Joke
from modeling.errors import UserError
from modeling.tables.writing import csv_stream

COLUMNS = ("id", "setup", "punchline", "split", "triples")
SUFFIXES = (".jsonl", ".csv", ".txt")
ROWS_AT_ONCE = 500  # few, as a row may hold hundreds of triples

_json = json.JSONEncoder(ensure_ascii=False).encode


def in_export_order(corpus: Corpus, split: str | None = None) -> QuerySet[Joke]:
    jokes = corpus.jokes.order_by("key")
    return jokes.filter(split=split) if split else jokes


def export_corpus(corpus: Corpus, path: Path, split: str | None = None) -> int:
    """Returns the number of jokes written."""
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"{path}: end the name with {', '.join(SUFFIXES)} to choose a format.")
    try:
        with path.open("wb") as file:
            file.writelines(corpus_content(corpus, path.suffix.lower(), split))
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    return in_export_order(corpus, split).count()


def corpus_content(corpus: Corpus, suffix: str, split: str | None = None) -> Iterator[bytes]:
    jokes = in_export_order(corpus, split)
    if suffix == ".txt":
        setups = jokes.values_list("setup", flat=True).iterator()
        return (f"{' '.join(setup.split())}\n".encode() for setup in setups)
    rows = jokes.values_list("key", *COLUMNS[1:]).iterator(ROWS_AT_ONCE)
    if suffix == ".csv":
        return csv_stream(COLUMNS, ((*row[:-1], _json(row[-1])) for row in rows))
    return (f"{_json(dict(zip(COLUMNS, row, strict=True)))}\n".encode() for row in rows)
