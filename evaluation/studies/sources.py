"""What a corpus offers a new study: its systems, and their punchlines for the test jokes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from evaluation.models import HUMAN, Corpus, Joke, Output, Split, StudySystem, System
from evaluation.protocol.screening import Candidate
from evaluation.systems.current import require_outputs, systems_named
from modeling.errors import UserError

ONLY_WHEN_NAMED = (System.Kind.ABLATION, System.Kind.TRIVIAL)


def default_systems(corpus: Corpus) -> list[str]:
    names = list(corpus.systems.exclude(kind__in=ONLY_WHEN_NAMED).values_list("name", flat=True))
    has_references = corpus.jokes.filter(split=Split.TEST).exclude(punchline="").exists()
    return [*names, HUMAN] if has_references else names


def choose_systems(corpus: Corpus, named: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(named)) or default_systems(corpus)
    if not named and names in ([], [HUMAN]):
        raise UserError(
            f"Corpus {corpus} has no system to compare. Run `humorlab train` and "
            "`humorlab generate`, or `humorlab import_outputs`."
        )
    for system in systems_named(corpus, [name for name in names if name != HUMAN]):
        require_outputs(system)
    return names


def candidates(corpus: Corpus, systems: Sequence[str]) -> list[Candidate]:
    outputs = Output.objects.filter(
        system__corpus=corpus, system__name__in=systems, joke__split=Split.TEST
    )
    punchlines: dict[int, dict[str, str]] = defaultdict(dict)
    for joke, system, punchline in outputs.values_list("joke", "system__name", "punchline"):
        punchlines[joke][system] = punchline
    jokes = corpus.jokes.filter(split=Split.TEST)
    linked = set(jokes.exclude(triples=[]).values_list("pk", flat=True))
    return [
        Candidate(
            key,
            setup,
            reference,
            pk in linked,
            punchlines[pk] | ({HUMAN: reference} if reference and HUMAN in systems else {}),
        )
        for pk, key, setup, reference in jokes.values_list("pk", "key", "setup", "punchline")
    ]


def triples_of(corpus: str, joke_keys: Collection[str]) -> dict[str, list[list[str]]]:
    jokes = Joke.objects.filter(corpus__name=corpus, key__in=joke_keys)
    return dict(jokes.values_list("key", "triples"))


def freeze_systems(
    corpus: Corpus, names: Sequence[str], joke_keys: Collection[str]
) -> list[StudySystem]:
    stored = {s.name: s for s in systems_named(corpus, [n for n in names if n != HUMAN])}
    return [
        StudySystem(name=name, kind=system.kind, provenance=_provenance(system, joke_keys))
        if (system := stored.get(name))
        else StudySystem(name=name, kind=HUMAN)
        for name in names
    ]


def _provenance(system: System, joke_keys: Collection[str]) -> dict[str, Any]:
    """The system's settings, its checkpoint, and the decoding that its drawn outputs share."""
    outputs = system.outputs.filter(joke__corpus=system.corpus_id, joke__key__in=joke_keys)
    first, *others = outputs.values_list("settings", flat=True)
    decoding = {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}
    checkpoint = system.checkpoint and {
        field: getattr(system.checkpoint, field) for field in ("model", "preset", "seed", "digest")
    }
    return {"settings": system.settings, "checkpoint": checkpoint, "decoding": decoding}
