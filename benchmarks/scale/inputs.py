"""Users' files, written from the timed corpus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.scale.sizes import NAME
from evaluation.models import HUMAN, Corpus, Joke, Split
from modeling.tables.writing import csv_stream

WORD = re.compile(r"[a-z]+")


def write_triples(path: Path) -> None:
    """Each test joke's triples, as facts about the longest word of its set-up."""
    rows = (
        (max(WORD.findall(joke.setup.lower()), key=len, default="nothing"), relation, object_)
        for joke in _test_jokes()
        for _, relation, object_ in joke.triples
    )
    _write(path, ["subject", "relation", "object"], rows)


def write_long_outputs(path: Path, systems: int) -> None:
    names = [HUMAN, *(f"long {number}" for number in range(1, systems))]
    rows = (
        (joke.key, joke.setup, name, _punchline(joke, name))
        for joke in _test_jokes()
        for name in names
    )
    _write(path, ["id", "setup", "system", "punchline"], rows)


def write_wide_outputs(path: Path, systems: int) -> None:
    names = [HUMAN, *(f"wide {number}" for number in range(1, systems))]
    rows = ((joke.setup, *(_punchline(joke, name) for name in names)) for joke in _test_jokes())
    _write(path, ["setup", *names], rows)


def _test_jokes() -> Iterator[Joke]:
    return Corpus.named(NAME).jokes.filter(split=Split.TEST).iterator(100)


def _punchline(joke: Joke, system: str) -> str:
    return joke.punchline if system == HUMAN else f"{joke.punchline} So says {system}."


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("wb") as file:
        file.writelines(csv_stream(header, rows))
