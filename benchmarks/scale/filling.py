"""Filling an empty home with a corpus and a study, both named "timed"."""

from pathlib import Path
from random import Random

from django.db import connection, transaction

from benchmarks.exports import read_export
from benchmarks.scale.sizes import NAME, Size
from evaluation.bulk import insert_values
from evaluation.corpora.fingerprints import record_split, record_triples
from evaluation.models import Chunk, Corpus, Job, Joke, Output, Queue, Split, System
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import DrawOptions
from evaluation.studies.creation import StudyRequest, create_study
from evaluation.studies.exclusions import exclude_rater
from evaluation.studies.simulation import simulate_ratings
from evaluation.systems.inside import Insight, insight_as_json
from modeling.corpus.splitting import Pair
from modeling.explanation import Explanation, Word
from modeling.knowledge.graph import build_graph

RATERS_FOR_EACH_EXCLUDED = 20
CHUNKS_IN_A_JOB = 40
WORDS_EXPLAINED = 30


def fill(size: Size, source: str) -> None:
    corpus = fill_corpus(size, source)
    _add_jobs(corpus, size.jobs)
    _update_statistics()
    options = DrawOptions(
        design=Design(size.design),
        raters=size.raters,
        setups=size.setups,
        checks=2,
        allow_offensive=True,
    )
    study = create_study(
        StudyRequest(name=NAME, corpus=NAME, seed=0, simulated=True, options=options)
    )
    simulate_ratings(study)
    for rater in study.raters.all()[::RATERS_FOR_EACH_EXCLUDED]:
        exclude_rater(rater, reason="Too quick", by=NAME)
    _update_statistics()


def fill_corpus(size: Size, source: str) -> Corpus:
    """Each system answers with other jokes' punchlines."""
    random = Random(0)
    splits = [Split.TEST] * size.test + [Split.TRAIN] * size.train
    texts = _jokes(source, len(splits), random)
    corpus = Corpus.objects.create(name=NAME)
    jokes = [
        Joke(corpus=corpus, key=f"j{random.getrandbits(64):016x}", split=split, **text._asdict())
        for text, split in zip(texts, splits, strict=False)
    ]
    for joke in jokes[: size.test]:
        others = random.sample(texts, size.jokes_in_a_setup - 1)
        joke.setup = " ".join([*(other.setup for other in others), joke.setup])
        joke.triples = [_triple(text) for text in random.choices(texts, k=size.triples)]
        joke.entities = [subject for subject, _, _ in joke.triples[:3]]
    Joke.objects.bulk_create(jokes)
    record_split(corpus)
    record_triples(corpus)
    tested = list(corpus.jokes.filter(split=Split.TEST).values_list("pk", flat=True))
    columns = ("system", "joke", "punchline", "settings", "import_id")
    fields = [Output._meta.get_field(name) for name in columns]
    for number in range(1, size.systems):
        system = corpus.systems.create(name=f"system {number}", kind=System.Kind.IMPORTED)
        rows = [(system.pk, joke, random.choice(texts).punchline, "{}", 0) for joke in tested]
        with transaction.atomic():
            insert_values(Output, fields, rows)
    return corpus


def _jokes(source: str, least: int, random: Random) -> list[Pair]:
    """The file's jokes, shuffled. If they are too few, more are spliced from their halves."""
    jokes = [Pair(joke.setup, joke.punchline) for joke in read_export(Path(source))]
    pairs = (random.sample(jokes, 2) for _ in range(least - len(jokes)))
    return jokes + [Pair(*map(_spliced, first, second, strict=True)) for first, second in pairs]


def _spliced(first: str, second: str) -> str:
    start, end = first.split(), second.split()
    return " ".join(start[: len(start) // 2] + end[len(end) // 2 :])


def _triple(joke: Pair) -> list[str]:
    return [joke.setup[:20], "leads to", joke.punchline[:20]]


def _add_jobs(corpus: Corpus, count: int) -> None:
    """Finished ones. The last looked inside a model, at one test joke's triples."""
    done = {"corpus": corpus, "state": Job.State.DONE}
    jobs = Job.objects.bulk_create(Job(kind="generate", title=NAME, **done) for _ in range(count))
    chunk = {"queue": Queue.QUICK, "state": Chunk.State.DONE, "progress": 1}
    Chunk.objects.bulk_create(
        Chunk(job=job, arguments={}, **chunk) for job in jobs for _ in range(CHUNKS_IN_A_JOB)
    )
    joke = corpus.jokes.filter(split=Split.TEST).earliest("key")
    graph = build_graph(joke.example().triples)
    word = Word("ha", 0.5, (1 / len(graph.nodes),) * len(graph.nodes))
    insight = Insight([], {"knowledge": Explanation("Ha.", (word,) * WORDS_EXPLAINED, graph)})
    Job.objects.create(kind="inside", title=NAME, **done).chunks.create(
        arguments={"setup": joke.setup}, result=insight_as_json(insight), **chunk
    )


def _update_statistics() -> None:
    """As PostgreSQL does by itself within a minute. SQLite never does."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
