"""Each model's punchline for one new set-up, which joins no corpus. This imports torch."""

from collections.abc import Sequence
from typing import Any

from evaluation.corpora.lexicons import link_setup
from evaluation.jobs.claims import Work
from evaluation.models import Corpus, System
from evaluation.systems.decoding import one_thread, writer_for
from evaluation.systems.generation import writing_systems
from evaluation.systems.inside import Insight, clean_setup, insight_as_json
from evaluation.systems.outside import ask
from modeling.errors import UserError
from modeling.examples import Example


def try_setup(
    corpus: Corpus, setup: str, names: Sequence[str] = (), draft: System | None = None
) -> dict[str, str]:
    """With the systems named, or all trained ones, or only a `draft` of an outside one."""
    setup = clean_setup(setup)
    systems = [draft] if draft else writing_systems(corpus, names)
    if any(system.kind == System.Kind.ABLATION for system in systems):
        raise UserError("An ablation writes only for the corpus's own set-ups.")
    example = Example(setup, triples=link_setup(corpus, setup).triples)
    return {system.name: _punchline(system, example) for system in systems}


def explain_chunk(work: Work) -> dict[str, Any]:
    corpus, setup = work.corpus, work.arguments["setup"]
    knowledge = link_setup(corpus, setup)
    example = Example(setup, triples=knowledge.triples)
    with one_thread():
        explanations = {s.name: writer_for(s).explain(example) for s in writing_systems(corpus)}
    return insight_as_json(Insight(list(knowledge.links), explanations))


def _punchline(system: System, example: Example) -> str:
    if system.kind == System.Kind.OUTSIDE:
        [(_, punchline, _)] = ask(system, [example])
        return punchline
    with one_thread():
        return writer_for(system).punchlines([example])[0]
