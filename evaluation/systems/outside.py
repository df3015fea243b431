"""Outside systems: language models that are prompted, not trained here."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from django.db import transaction

from evaluation.jobs.claims import Work
from evaluation.models import HUMAN, Corpus, Joke, Output, System
from evaluation.names import clean_name
from evaluation.systems.current import require_up_to_date
from modeling.errors import UserError
from modeling.examples import Example
from modeling.outside.addresses import checked_endpoint, operators_endpoint
from modeling.outside.cleaning import Outcome, clean
from modeling.outside.recipe import Provider, Recipe
from modeling.presets import MODELS
lazy from modeling.outside import endpoint, huggingface


class ReplyCounts(NamedTuple):
    refusals: int
    empty: int
    cut_off: int

    def __str__(self) -> str:
        return f"{self.refusals} refused, {self.empty} empty, {self.cut_off} reached --max-tokens"


def draft_system(corpus: Corpus, recipe: Recipe, name: str | None = None) -> System:
    """A system that is not stored yet."""
    if recipe.provider == Provider.OPENAI:
        recipe = replace(recipe, endpoint=checked_endpoint(recipe.endpoint or operators_endpoint()))
    elif (folder := Path(recipe.model).expanduser()).is_dir():
        recipe = replace(recipe, model=str(folder.resolve()))  # A worker starts elsewhere.
    default = Path(recipe.model).name.lower() + "-triples" * recipe.reads_triples
    name = clean_name(default if name is None else name, "system")
    if name.casefold() in (HUMAN, *MODELS):
        raise UserError(f"{name!r} is one of HumorLab's own systems. Choose another with --name.")
    return System(
        corpus=corpus,
        name=name,
        kind=System.Kind.OUTSIDE,
        settings=asdict(recipe),
        triples_fingerprint=_triples_fingerprint(corpus) if recipe.reads_triples else "",
    )


@transaction.atomic
def add_outside_system(corpus: Corpus, recipe: Recipe, name: str | None = None) -> System:
    """The stored system with this recipe. Once it has outputs, its recipe cannot change."""
    draft = draft_system(corpus, recipe, name)
    if system := corpus.systems.filter(name__iexact=draft.name).first():
        if system.settings == draft.settings:
            return system
        if system.kind != System.Kind.OUTSIDE or system.outputs.exists():
            raise UserError(
                f"Corpus {corpus} already has a system named {system}, made in another way. Choose "
                f"another with --name, or go on with it by --model {shlex.quote(system.name)}."
            )
        draft.pk = system.pk
    draft.save()
    return draft


def remove_if_it_wrote_nothing(system: System) -> None:
    """A mistyped model must not leave a system whose missing outputs hold up every study."""
    System.objects.filter(pk=system.pk, outputs=None).delete()


def catch_up_with_triples(system: System) -> None:
    """Drop only the outputs whose prompt has changed, since each may have cost money."""
    if system.kind != System.Kind.OUTSIDE or not system.outdated_by:
        return
    fingerprint = _triples_fingerprint(system.corpus)
    recipe = Recipe(**system.settings)
    for output in list(system.outputs.select_related("joke")):
        if output.settings["prompt"] != recipe.prompt(output.joke.example()):
            output.delete()
    system.triples_fingerprint = fingerprint
    system.save(update_fields=["triples_fingerprint"])


def prompt_chunk(work: Work) -> None:
    system = work.corpus.systems.filter(
        pk=work.arguments["system"], kind=System.Kind.OUTSIDE
    ).first()
    if system is None:
        raise UserError("This system has been removed. Run `humorlab generate` to add it again.")
    require_up_to_date(system)
    wanted = Joke.objects.filter(pk__in=[joke for joke, _ in work.arguments["jokes"]])
    jokes = list(wanted.exclude(outputs__system=system).order_by("pk"))
    unchanged = System.objects.select_for_update().filter(
        pk=system.pk, settings=system.settings, triples_fingerprint=system.triples_fingerprint
    )
    answers = ask(system, [joke.example() for joke in jokes])
    for done, (position, punchline, settings) in enumerate(answers, 1):
        output = Output(system=system, joke=jokes[position], punchline=punchline, settings=settings)
        with transaction.atomic():
            if not unchanged.all().first():
                raise UserError(f"{system} was changed meanwhile. Run `humorlab generate` again.")
            Output.objects.bulk_create([output], ignore_conflicts=True)
        work.report(done / len(jokes))


def ask(system: System, examples: Sequence[Example]) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """As each reply arrives: its example's position, the punchline, and how that was made."""
    recipe = Recipe(**system.settings)
    provider = endpoint if recipe.provider == Provider.OPENAI else huggingface
    prompts = [recipe.prompt(example) for example in examples]
    for position, reply in provider.replies(recipe, prompts):
        punchline, outcome = clean(reply, examples[position].setup)
        answer: dict[str, Any] = {
            "prompt": prompts[position],
            "reply": reply.text,
            "outcome": outcome.value,
        }
        answer |= {"version": reply.version, "cut_off": reply.cut_off}
        yield position, punchline, system.settings | answer


def count_replies(corpus: Corpus, split: str) -> dict[str, ReplyCounts]:
    counts = {}
    for system in corpus.systems.filter(kind=System.Kind.OUTSIDE):
        outputs = system.outputs.filter(joke__split=split)
        counts[system.name] = ReplyCounts(
            refusals=outputs.filter(settings__outcome=Outcome.REFUSAL.value).count(),
            empty=outputs.filter(settings__outcome=Outcome.EMPTY.value).count(),
            cut_off=outputs.filter(settings__cut_off=True).count(),
        )
    return counts


def _triples_fingerprint(corpus: Corpus) -> str:
    if not corpus.triples_fingerprint:
        raise UserError(f"Corpus {corpus} has no triples. Run `humorlab link_knowledge` first.")
    return corpus.triples_fingerprint
