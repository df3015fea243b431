"""Handing the workers whichever outputs are still missing."""

from collections.abc import Sequence
from enum import StrEnum

from evaluation.jobs.control import start_job
from evaluation.models import Corpus, Job, Joke, Split, System
from evaluation.systems.current import require_up_to_date, systems_named
from evaluation.systems.outside import catch_up_with_triples
from modeling.errors import UserError

SETUPS_PER_CHUNK = 256
PROMPTS_PER_CHUNK = 32
SAMPLED_SETUPS_PER_CHUNK = 16


class Ablation(StrEnum):
    NO_TRIPLES = "no-triples"
    SHUFFLED_TRIPLES = "shuffled-triples"
    CONSENSUS = "consensus"


def start_generation(
    corpus: Corpus,
    *,
    names: Sequence[str] = (),
    split: str = Split.TEST,
    limit: int | None = None,
    ablation: str | None = None,
) -> list[Job]:
    """A job for each system that lacks outputs; all trained systems unless some are named."""
    for system in systems_named(corpus, names):
        catch_up_with_triples(system)
    systems = writing_systems(corpus, names)
    # Keys are hashes, so this is one random sample for all systems, and a larger limit extends it.
    jokes = list(corpus.jokes.filter(split=split).order_by("key"))
    if not jokes:
        raise UserError(f"Corpus {corpus} has no {split} jokes. Run `humorlab import_jokes`.")
    if ablation:
        systems = _ablated(systems, Ablation(ablation), named=bool(names))
    jobs = []
    for system in systems:
        done = set(system.outputs.values_list("joke", flat=True))
        missing = [joke for joke in jokes[:limit] if joke.pk not in done]
        # Set-ups of like length share a chunk, which wastes less on padding. The slowest go
        # first, so that the workers finish together.
        missing.sort(key=lambda joke: -len(joke.setup))
        lenders = _lenders(system, jokes)
        pairs = [(joke.pk, lenders.get(joke.pk)) for joke in missing]
        kind, size = _kind_and_size_of_chunks(system)
        chunks = [
            {"system": system.pk, "jokes": pairs[start : start + size]}
            for start in range(0, len(pairs), size)
        ]
        if chunks:
            title = f"Generate {len(missing):,} with {system}"
            jobs.append(start_job(kind, title=title, corpus=corpus, chunks=chunks))
    return jobs


def writing_systems(corpus: Corpus, names: Sequence[str] = ()) -> list[System]:
    systems = systems_named(corpus, names) or list(corpus.systems.filter(kind=System.Kind.TRAINED))
    if not systems:
        raise UserError(
            f"Corpus {corpus} has no trained model. Run `humorlab train` first, "
            "or name an outside system with --model, --huggingface or --openai."
        )
    for system in systems:
        if not system.checkpoint and system.kind != System.Kind.OUTSIDE:
            raise UserError(f"{system} is {system.kind}, so it cannot write new punchlines.")
        require_up_to_date(system)
    return systems


def _kind_and_size_of_chunks(system: System) -> tuple[str, int]:
    if system.kind == System.Kind.OUTSIDE:
        return "prompt", PROMPTS_PER_CHUNK
    if system.settings.get("ablation") == Ablation.CONSENSUS:
        return "generate", SAMPLED_SETUPS_PER_CHUNK
    return "generate", SETUPS_PER_CHUNK


def _ablated(systems: Sequence[System], ablation: Ablation, *, named: bool) -> list[System]:
    able = [system for system in systems if system.kind == System.Kind.TRAINED]
    needed = "a trained model"
    if ablation != Ablation.CONSENSUS:
        able = [system for system in able if system.triples_fingerprint]
        needed = "a trained knowledge model, as no other reads triples"
    if not able or (named and len(able) < len(systems)):
        raise UserError(f"The {ablation} ablation needs {needed}.")
    return [_ablation_of(system, ablation) for system in able]


def _ablation_of(system: System, ablation: Ablation) -> System:
    ablated, _ = system.corpus.systems.get_or_create(
        name=f"{system.name}-{ablation}",
        defaults={
            "kind": System.Kind.ABLATION,
            "ablation_of": system,
            "settings": {"ablation": ablation.value},
            "checkpoint": system.checkpoint,
            "split_fingerprint": system.split_fingerprint,
            "triples_fingerprint": system.triples_fingerprint,
        },
    )
    if ablated.ablation_of != system:
        raise UserError(f"Corpus {system.corpus} already has a different system named {ablated}.")
    return ablated


def _lenders(system: System, jokes: Sequence[Joke]) -> dict[int, int]:
    """For each joke that is given triples, the joke whose triples they are."""
    linked = [joke for joke in jokes if joke.triples]
    match system.settings.get("ablation"):
        case Ablation.NO_TRIPLES:
            return {}
        case Ablation.SHUFFLED_TRIPLES:
            # Each set of triples is swapped for the next, so that no joke gets its own back.
            owners = {str(joke.triples): joke.pk for joke in linked}
            if len(owners) < 2:
                raise UserError("Shuffling needs two set-ups with different triples in this split.")
            lenders = list(owners.values())
            following = dict(zip(owners, lenders[1:] + lenders[:1], strict=True))
            return {joke.pk: following[str(joke.triples)] for joke in linked}
        case _:
            return {joke.pk: joke.pk for joke in linked}
