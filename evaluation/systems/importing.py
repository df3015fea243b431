"""Importing punchlines that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from evaluation.bulk import update_slowly
from evaluation.corpora.fingerprints import record_split
from evaluation.corpora.importing import OnStep, insert_jokes
from evaluation.corpora.staging import Stage, staging
from evaluation.models import HUMAN, Corpus, Joke, Output, Split
from evaluation.systems.arrivals import Arrival, gather
from evaluation.systems.matching import Target, as_given, in_corpus
from evaluation.systems.output_files import open_outputs
from modeling.corpus.offensive import flag_offensive
from modeling.corpus.splitting import Pair
from modeling.errors import UserError
from modeling.tables.sources import Source, name_of


@dataclass(frozen=True)
class SystemImported:
    name: str
    added: int
    empty: int  # of those added
    filled_in: int  # stored as empty before
    already_imported: int

    def __str__(self) -> str:
        counts = {
            "of them empty": self.empty,
            "empty ones filled in": self.filled_in,
            "there before": self.already_imported,
        }
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        return f"{self.name}: {self.added:,} outputs added{others}."


@dataclass(frozen=True)
class OutputsImported:
    corpus: Corpus
    created: bool
    setups: int
    references_added: int  # to jokes that were stored without one
    without_reference: int
    systems: list[SystemImported]
    ignored_columns: list[str]

    def summary(self) -> str:
        lines = [
            f"Created corpus {self.corpus} with {self.setups:,} test set-ups."
            if self.created
            else f"Matched {self.setups:,} set-ups of corpus {self.corpus}."
        ]
        lines += map(str, self.systems)
        if self.references_added:
            lines.append(f"{HUMAN}: {self.references_added:,} punchlines added.")
        if self.without_reference:
            lines.append(
                f"{self.without_reference:,} set-ups have no human punchline, which ROUGE needs."
            )
        if self.ignored_columns:
            lines.append(f"Columns not read: {', '.join(self.ignored_columns)}.")
        return "\n".join(lines)


def import_outputs(
    corpus_name: str,
    source: Source,
    *,
    systems: Sequence[str] = (),
    named: Sequence[str] = (),
    on_step: OnStep = lambda step: None,
) -> OutputsImported:
    """`systems` names a file's one system, or picks the systems' columns of a wide file."""
    on_step(f"Reading {name_of(source)}")
    file = open_outputs(source, systems, named)
    with staging(corpus_name) as stage:
        matches = as_given(file) if stage.corpus_is_new else in_corpus(file, stage.corpus)
        jokes, arrivals = gather(file, matches, stage.corpus)
        if not arrivals and not any(jokes.values()):
            raise UserError(f"{file.table.name} has no punchlines.")
        on_step("Storing")
        if stage.corpus_is_new:
            insert_jokes(stage, [(Pair(joke.setup, joke.punchline), Split.TEST) for joke in jokes])
            record_split(stage.corpus)
        # Past the usual manager, to which a new corpus's jokes are still hidden.
        stored = Joke._base_manager.filter(corpus=stage.corpus).exclude(split=Split.TRAIN)
        ids = dict(stored.values_list("key", "pk"))
        for arrival in arrivals:
            _insert_outputs(stage, arrival, ids, PurePosixPath(file.table.name).name)
        stage.publish()

        # Blanks cannot be filled unseen. If this is cut short, importing again fills the rest.
        references = {joke: text for joke, text in jokes.items() if text != joke.punchline}
        _fill_references(references, ids)
        for arrival in arrivals:
            _fill_outputs(arrival)
    return OutputsImported(
        corpus=stage.corpus,
        created=stage.corpus_is_new,
        setups=len(jokes),
        references_added=len(references),
        without_reference=sum(not reference for reference in jokes.values()),
        systems=[_counted(arrival) for arrival in arrivals],
        ignored_columns=file.ignored,
    )


def _insert_outputs(stage: Stage, arrival: Arrival, ids: dict[str, int], file_name: str) -> None:
    system = arrival.system
    if system.pk is None:
        system.settings = {"file": file_name}
        stage.create(system)
    outputs = (
        Output(system_id=system.pk, joke_id=ids[key], punchline=punchline)
        for key, punchline in arrival.new.items()
    )
    stage.insert(Output, outputs)


def _fill_references(references: dict[Target, str], ids: dict[str, int]) -> None:
    """The jokes keep their keys, which users' files may hold."""
    flags = flag_offensive([f"{joke.setup} {text}" for joke, text in references.items()])
    filled = zip(references.items(), flags, strict=True)
    rows = {ids[joke.key]: (text, flag) for (joke, text), flag in filled}
    update_slowly(Joke, ["punchline", "offensive"], rows)


def _fill_outputs(arrival: Arrival) -> None:
    if punchlines := arrival.filled_in:
        ids = dict(arrival.system.outputs.filter(punchline="").values_list("joke__key", "pk"))
        update_slowly(Output, ["punchline"], {ids[key]: [text] for key, text in punchlines.items()})


def _counted(arrival: Arrival) -> SystemImported:
    new, filled_in = arrival.new, len(arrival.filled_in)
    return SystemImported(
        name=arrival.system.name,
        added=len(new),
        empty=sum(not punchline for punchline in new.values()),
        filled_in=filled_in,
        already_imported=len(arrival.given) - len(new) - filled_in,
    )
