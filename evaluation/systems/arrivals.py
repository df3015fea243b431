"""What a file of outputs adds to what is stored. Only an empty punchline is ever replaced."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from evaluation.models import HUMAN, Corpus, System
from evaluation.names import clean_name, name_key
from evaluation.systems.matching import Target, unspaced
from evaluation.systems.output_files import OutputFile
from modeling.errors import UserError
from modeling.presets import MODELS
from modeling.tables.table import Row, quote

MAX_SYSTEMS = 1000


@dataclass
class Arrival:
    """One system's part of the file. Punchlines and rows go by the joke's key."""

    system: System
    stored: dict[str, str] = field(default_factory=dict)
    given: dict[str, str] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)

    @property
    def new(self) -> dict[str, str]:
        return {key: text for key, text in self.given.items() if key not in self.stored}

    @property
    def filled_in(self) -> dict[str, str]:
        blanks = (key for key, text in self.stored.items() if not text)
        return {key: self.given[key] for key in blanks if self.given.get(key)}

    def add(self, row: Row, joke: Target, punchline: str) -> None:
        first_row = self.rows.setdefault(joke.key, row.number)
        if punchline and (stored := self.stored.get(joke.key)):
            self._require_same(row, joke, stored, punchline, "imported before")
        if (earlier := self.given.setdefault(joke.key, punchline)) != punchline:
            self._require_same(row, joke, earlier, punchline, f"in row {first_row}")

    def _require_same(self, row: Row, joke: Target, earlier: str, later: str, place: str) -> None:
        if earlier.split() != later.split():
            raise row.error(
                f"{self.system} has two different punchlines for {quote(joke.setup)}: "
                f"{quote(earlier)} ({place}) and {quote(later)}. "
                "Keep one, or give the other to a system of another name"
            )


def gather(
    file: OutputFile, matches: Iterable[tuple[Row, Target]], corpus: Corpus
) -> tuple[dict[Target, str], list[Arrival]]:
    """Each joke with its human punchline, stored or new, and each system's part."""
    systems = {name_key(system.name): system for system in corpus.systems.all()}
    jokes: dict[Target, str] = {}
    arrivals: dict[str, Arrival] = {}
    for row, joke in matches:
        jokes.setdefault(joke, joke.punchline)
        for name, punchline in file.punchlines(row):
            key = name_key(name)
            if key == HUMAN:
                jokes[joke] = _reference(row, joke.setup, jokes[joke], punchline)
                continue
            if key not in arrivals:
                if len(arrivals) == MAX_SYSTEMS:
                    raise row.error(f"there are more than {MAX_SYSTEMS:,} systems")
                arrivals[key] = (
                    _known(row, systems[key])
                    if key in systems
                    else _new(row, key if key in MODELS else name, corpus)
                )
            arrivals[key].add(row, joke, punchline)
    return jokes, list(arrivals.values())


def _reference(row: Row, setup: str, earlier: str, punchline: str) -> str:
    if earlier and punchline not in ("", earlier):
        if unspaced(setup, punchline) == unspaced(setup, earlier):
            return earlier
        raise row.error(
            f"{HUMAN} has two different punchlines for {quote(setup)}: "
            f"{quote(earlier)} and {quote(punchline)}"
        )
    return earlier or punchline


def _known(row: Row, system: System) -> Arrival:
    if system.kind != System.Kind.IMPORTED:
        raise row.error(f"{system.corpus} makes the outputs of {system} itself. Use another name")
    return Arrival(system, dict(system.outputs.values_list("joke__key", "punchline")))


def _new(row: Row, name: str, corpus: Corpus) -> Arrival:
    if not name:
        raise row.error("the system is empty")
    try:
        name = clean_name(name, "system")
    except UserError as error:
        raise row.error(str(error)) from error
    return Arrival(System(corpus=corpus, name=name, kind=System.Kind.IMPORTED))
