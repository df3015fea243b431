"""Importing jokes into a corpus."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from evaluation.bulk import in_chunks
from evaluation.corpora.fingerprints import record_split, record_triples
from evaluation.corpora.lexicons import link_setups
from evaluation.corpora.staging import Stage, staging
from evaluation.models import Corpus, Joke, SetAside, Split
from modeling.corpus.offensive import flag_offensive
from modeling.corpus.partition import partition
from modeling.corpus.reading import Gathered, read_jokes
from modeling.corpus.splitting import Pair
from modeling.corpus.wording import identity
from modeling.errors import UserError
from modeling.tables.sources import Source, name_of

OnStep = Callable[[str], None]


@dataclass(frozen=True)
class JokesImported:
    corpus: Corpus
    read: int
    added: int
    unsplittable: int
    incomplete: int
    duplicates: int
    already_imported: int
    set_aside: int
    retellings_in_train: int
    offensive: int
    totals: dict[str, int]  # of the whole corpus, by split
    outdated: list[str]  # systems that were made from the corpus as it was before

    def summary(self) -> str:
        counts = [
            (self.read, "read"),
            (self.unsplittable, "dropped: one clause, so no place to start the punchline"),
            (self.incomplete, "dropped: no set-up or no punchline"),
            (self.duplicates, "merged: the same words as another joke"),
            (self.already_imported, "merged: imported before"),
            (self.set_aside, "set aside: retellings of a dev or test joke"),
            (self.added, "added"),
            (self.retellings_in_train, "  of which retellings, kept with their groups in train"),
            (self.offensive, "  of which flagged as offensive"),
        ]
        width = len(f"{self.read:,}")
        lines = [f"{count:>{width},} {what}" for count, what in counts if count or what == "added"]
        totals = ", ".join(f"{count:,} {split}" for split, count in self.totals.items())
        lines.append(f"Corpus {self.corpus} has {sum(self.totals.values()):,} jokes: {totals}.")
        if self.outdated:
            lines.append(f"Now out of date, and to be made again: {', '.join(self.outdated)}.")
        return "\n".join(lines)


def import_jokes(
    corpus_name: str,
    sources: Sequence[Source],
    *,
    test: int | None = None,
    named: Sequence[str] = (),
    on_step: OnStep = lambda step: None,
) -> JokesImported:
    """Add the jokes of files or URLs to a corpus, which is created if need be."""
    gathered = Gathered()
    for source in sources:
        on_step(f"Reading {name_of(source)}")
        usable = len(gathered.jokes) + gathered.duplicates
        gathered.add(read_jokes(source, named))
        if len(gathered.jokes) + gathered.duplicates == usable:
            raise UserError(
                f"{name_of(source)} holds no joke with both a set-up and a punchline. Give them "
                "as two columns, or as whole jokes of at least two sentences or clauses."
            )
    return store_jokes(corpus_name, gathered, test=test, on_step=on_step)


def store_jokes(
    name: str, gathered: Gathered, *, test: int | None = None, on_step: OnStep = lambda step: None
) -> JokesImported:
    with staging(name) as stage:
        corpus = stage.corpus
        rows = corpus.jokes.order_by("key").values_list("setup", "punchline", "split")
        stored = [(Pair(setup, punchline), split) for setup, punchline, split in rows.iterator()]
        known = {identity(joke) for joke, _ in stored}
        known.update(corpus.set_aside.values_list("identity", flat=True))
        new = {key: joke for key, joke in gathered.jokes.items() if key not in known}

        on_step("Finding retellings")
        parts = partition(new, stored, test)

        on_step("Storing")
        offensive = insert_jokes(stage, [(new[key], split) for key, split in parts.splits.items()])
        aside = new.keys() - parts.splits.keys()
        stage.insert(SetAside, (SetAside(corpus=corpus, identity=key) for key in aside))
        if set(parts.splits.values()) - {Split.TEST}:
            # Any other value marks the systems as out of date, until the true one is recorded.
            corpus.split_fingerprint = str(stage.id)
        stage.publish("split_fingerprint")
        record_split(corpus)
        if corpus.triples_fingerprint:
            record_triples(corpus)

    totals = Counter(split for _, split in stored) + Counter(parts.splits.values())
    return JokesImported(
        corpus=corpus,
        read=gathered.read,
        added=len(parts.splits),
        unsplittable=gathered.unsplittable,
        incomplete=gathered.incomplete,
        duplicates=gathered.duplicates,
        already_imported=len(gathered.jokes) - len(new),
        set_aside=len(aside),
        retellings_in_train=parts.retellings_in_train,
        offensive=offensive,
        totals={split: totals[split] for split in Split.values},
        outdated=[system.name for system in corpus.systems.all() if system.outdated_by],
    )


def insert_jokes(stage: Stage, jokes: list[tuple[Pair, str]]) -> int:
    """Returns how many of the jokes are flagged as offensive."""
    jokes.sort(key=lambda joke: Joke.key_for(*joke[0]))  # the indexes then grow at their ends
    texts = (" ".join(joke) for joke, _ in jokes)
    flags = [flag for chunk in in_chunks(texts) for flag in flag_offensive(chunk)]
    links = link_setups(stage.corpus, [joke.setup for joke, _ in jokes])
    rows: Iterator[Joke] = (
        Joke(
            corpus_id=stage.corpus.pk,
            key=Joke.key_for(*joke),
            setup=joke.setup,
            punchline=joke.punchline,
            split=split,
            offensive=flag,
            triples=knowledge.triples,
            entities=knowledge.labels,
        )
        for (joke, split), flag, knowledge in zip(jokes, flags, links, strict=True)
    )
    stage.insert(Joke, rows)
    return sum(flags)
