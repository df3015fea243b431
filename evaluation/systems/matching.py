"""Finding the joke that a row of outputs is for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from evaluation.corpora.exporting import in_export_order
from evaluation.models import HUMAN, Corpus, Joke, Split
from evaluation.names import name_key
from evaluation.systems.output_files import SETUP, OutputFile
from modeling.corpus.splitting import tidy_pair
from modeling.errors import UserError
from modeling.tables.table import Row, quote

SPACE_AT_PUNCTUATION = re.compile(r"(?<!\w) | (?!\w)")
PLAIN_MARKS = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."}
)


class Target(NamedTuple):
    key: str
    setup: str
    punchline: str
    split: str


def spelling(setup: str, punchline: str = "") -> str:
    """The text less what typing it again changes: case, quotes' shape and spaces at punctuation."""
    text = " ".join(tidy_pair(setup, punchline))
    return SPACE_AT_PUNCTUATION.sub("", text.casefold().translate(PLAIN_MARKS))


def unspaced(setup: str, punchline: str = "") -> str:
    """Looser still, for text that has been through a tokenizer."""
    return spelling(setup, punchline).replace(" ", "")


def as_given(file: OutputFile) -> Iterator[tuple[Row, Target]]:
    """The test jokes of a new corpus: one for each set-up, or several where ids tell them apart."""
    if "setup" not in file.table:
        raise file.table.missing(
            SETUP, advice="A new corpus needs it; for an existing one, check the corpus's name."
        )
    references = _references(file)
    setups: dict[str, str] = {}  # as first spelled

    @cache  # A long file repeats each set-up for every system.
    def target(text: str, id: str) -> Target | None:
        spelled = spelling(text)
        setup, by_id = setups.setdefault(spelled, text), references[spelled]
        if id not in by_id and len(set(by_id.values())) > 1:
            return None
        punchline = by_id.get(id) or next(iter(by_id.values()), "")
        return Target(Joke.key_for(setup, punchline), setup, punchline, Split.TEST)

    for row in file.table:
        joke = target(row["setup"], row["id"])
        if "" in setups:
            raise row.error("the set-up is empty")
        if joke is None:
            raise row.error(
                f"the set-up {quote(row['setup'])} has several human punchlines, "
                "and this row's id is that of none of them"
            )
        yield row, joke


def _references(file: OutputFile) -> defaultdict[str, dict[str, str]]:
    """The file's human punchlines, by set-up and then by the file's own id."""
    references: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for row in file.table:
        for system, punchline in file.punchlines(row):
            if name_key(system) == HUMAN and punchline:
                references[spelling(row["setup"])].setdefault(row["id"], punchline)
    return references


def in_corpus(file: OutputFile, corpus: Corpus) -> Iterator[tuple[Row, Target]]:
    if file.is_lines:
        return _by_order(file, corpus)
    return _by_id_or_setup(file, corpus)


def _by_order(file: OutputFile, corpus: Corpus) -> Iterator[tuple[Row, Target]]:
    jokes = in_export_order(corpus, Split.TEST).values_list(*Target._fields)
    rows = list(file.table.all_rows())
    while len(rows) > len(jokes) and not rows[-1].cell(0):
        rows.pop()
    if len(rows) != len(jokes):
        raise UserError(
            f"{file.table.name} has {len(rows):,} lines, but {corpus} has {len(jokes):,} test "
            "set-ups. Give one line for each, in the order of `export_corpus --split test`."
        )
    return zip(rows, map(Target._make, jokes), strict=True)


def _by_id_or_setup(file: OutputFile, corpus: Corpus) -> Iterator[tuple[Row, Target]]:
    held_out = corpus.jokes.exclude(split=Split.TRAIN).values_list(*Target._fields)
    by_key = {joke.key: joke for joke in map(Target._make, held_out.iterator())}
    by_setup: dict[str, list[Target]] = defaultdict(list)
    for joke in by_key.values():
        by_setup[unspaced(joke.setup)].append(joke)
    references = cache(lambda: _references(file))
    with_setup = cache(lambda setup: by_setup.get(unspaced(setup), []) if setup else [])
    for row in file.table:
        found = with_setup(row["setup"])
        if named := by_key.get(row["id"]):
            if row["setup"] and named not in found:
                raise row.error(
                    f"{named.key} is the id of {quote(named.setup)}, not of {quote(row['setup'])}"
                )
            found = [named]
        elif len(found) > 1:
            setup = spelling(row["setup"])
            own = {name_key(system): text for system, text in file.punchlines(row)}
            reference = own.get(HUMAN) or (row["id"] and references()[setup].get(row["id"]))
            found = [joke for joke in found if spelling(joke.setup) == setup] or found
            found = [joke for joke in found if joke.punchline == reference] or found
        if len(found) != 1:
            raise row.error(_why_unmatched(row, corpus, len(found)))
        yield row, found[0]


def _why_unmatched(row: Row, corpus: Corpus, matches: int) -> str:
    if not row["setup"] and not row["id"]:
        return "the set-up is empty"
    what = f"the set-up {quote(row['setup'])}" if row["setup"] else f"the id {quote(row['id'])}"
    if matches:
        return f"{matches} jokes have {what}. Add the column id, as `export_corpus` writes it"
    train = corpus.jokes.filter(split=Split.TRAIN)
    setups = map(unspaced, train.values_list("setup", flat=True).iterator())
    if train.filter(key=row["id"]).exists() or unspaced(row["setup"]) in setups:
        return f"{what} is in the train split. Only dev and test set-ups take outputs"
    return f"{corpus} has no joke with {what}. `export_corpus` lists its set-ups"
