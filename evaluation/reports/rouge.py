"""The ROUGE table of a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np
from django.db.models import QuerySet

from evaluation.analysis.rouge import TOKENIZER_VERSION, Scoring
from evaluation.analysis.rouge_table import TABLE_VERSION, RougeTable, compare_rouge
from evaluation.models import HUMAN, Corpus, Joke, Split, System
from evaluation.protocol.words import wording
from evaluation.reports.phrases import counted, listed
from evaluation.reports.stored import stored, stored_scores
from evaluation.systems.current import require_up_to_date, systems_named
from modeling.errors import UserError


def rouge_table(
    corpus: Corpus,
    *,
    split: str = Split.TEST,
    stem: bool = False,
    ascii_words: bool = False,
    only: Literal["linked", "named"] | None = None,
    trivial: bool = False,
    names: Sequence[str] = (),
) -> RougeTable:
    """On the set-ups that every listed system has, or `only` those with a linked or named entity.

    `trivial` lists the trivial systems too, once `add_trivial_systems` has stored them.
    """
    jokes = corpus.jokes.filter(split=split)
    references = dict(jokes.order_by("key").values_list("pk", "punchline"))
    wanted = _with_entity(jokes, named=only == "named") if only else set(references)
    systems = _listed(corpus, names, trivial=trivial)
    outputs = {system.name: _outputs(system, references) for system in systems}
    absent = [name for name, own in outputs.items() if not own]
    outputs = {name: own for name, own in outputs.items() if own}
    for system in systems:
        if system.name in outputs:
            require_up_to_date(system)
    if not any(references.values()):
        raise UserError(f"The {split} split of {corpus} has no human punchlines to score against.")
    if not outputs or set(absent) & set(names):
        raise UserError(
            f"{listed(absent) if outputs else corpus} has no outputs for the {split} split. "
            "`humorlab generate` and `humorlab import_outputs` add them."
        )
    common = wanted.intersection(*outputs.values())
    if not common:
        raise UserError(
            f"No {split} set-up of {corpus} has a {only} entity. Run `humorlab link_knowledge`."
            if not wanted
            else f"No set-up has an output from all of {listed(outputs)}. "
            "`humorlab rouge CORPUS --system NAME` lists only some."
        )

    scope = f"{counted(len(common), f'{split} set-up')} of {corpus}"
    scope += f" with a {only} entity" if only else ""
    scoring = Scoring(stem, ascii_words)
    trained_on = corpus.jokes.filter(split=Split.TRAIN).exists() and corpus.split_fingerprint
    texts = [references, outputs, sorted(common)]
    table = stored(
        [TABLE_VERSION, TOKENIZER_VERSION, scoring.signature, scope, trained_on, texts],
        lambda: _compare(corpus, scope, references, outputs, common, scoring),
    )
    notes = [f"Not listed, having no {split} outputs: {listed(absent)}."] if absent else []
    return replace(table, left_out=len(wanted) - len(common), notes=tuple(notes))


def _compare(
    corpus: Corpus,
    scope: str,
    references: dict[int, str],
    outputs: dict[str, dict[int, str]],
    common: set[int],
    scoring: Scoring,
) -> RougeTable:
    training = corpus.jokes.filter(split=Split.TRAIN).values_list("punchline", flat=True)
    has_training = training.exists()
    wordings = cache(lambda: set(map(wording, training.iterator())) - {""})

    def copies(punchlines: list[str]) -> np.ndarray:
        return stored(
            ["copies", TOKENIZER_VERSION, corpus.split_fingerprint, punchlines],
            lambda: np.array([wording(punchline) in wordings() for punchline in punchlines]),
        )

    scored, copied = {}, {}
    for name, own in outputs.items():
        # All of a system's outputs are scored, so that every choice of set-ups finds them stored.
        punchlines = list(own.values())
        kept = np.array([joke in common for joke in own])
        scores = stored_scores([references[joke] for joke in own], punchlines, scoring)
        scored[name] = scores.at(kept)
        if has_training:
            copied[name] = float(copies(punchlines)[kept].mean())
    return compare_rouge(scope, scored, scoring, copied)


def _listed(corpus: Corpus, names: Sequence[str], *, trivial: bool) -> list[System]:
    if HUMAN in names:
        raise UserError("The human punchlines are the references, so they have no ROUGE.")
    named = systems_named(corpus, names)
    return [
        system
        for system in corpus.systems.all()
        if system in named or (trivial if system.kind == System.Kind.TRIVIAL else not names)
    ]


def _with_entity(jokes: QuerySet[Joke], *, named: bool) -> set[int]:
    """Common nouns are linked too, and only their labels are all in lower case."""
    return {
        joke
        for joke, labels in jokes.values_list("pk", "entities")
        if any(not (named and label.islower()) for label in labels)
    }


def _outputs(system: System, references: dict[int, str]) -> dict[int, str]:
    """In the order of the references, for the jokes that have one."""
    own = dict(system.outputs.values_list("joke", "punchline"))
    return {joke: own[joke] for joke, reference in references.items() if reference and joke in own}
