"""The steps that change a study or run a model. Each can be done once, in this order."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from django.test import Client
from django.urls import reverse

from benchmarks.scale.sizes import NAME
from benchmarks.scale.step import Step, command, page, run_jobs
from evaluation.corpora.fingerprints import record_triples
from evaluation.corpora.lexicons import save_lexicon
from evaluation.models import Corpus, Split, Study


def on_the_study(client: Client) -> Iterator[Step]:
    study = Study.named(NAME)

    def button(view: str, *arguments: object, **fields: str) -> Step:
        step = page(view, client.post, reverse(view, args=arguments), **fields)
        return replace(step, name=f"button {view}", repeatable=False)

    yield button("rater-exclude", study.pk, 2, reason="Too quick")
    for view in ("rater-include", "rater-link", "rater-release"):
        yield button(view, study.pk, 2)
    yield button("rate-withdraw", study.raters.get(number=3).token, withdraw="on")
    yield button("study-invite", study.pk)
    yield button("study-state", study.pk, state="paused")


def with_models(client: Client) -> Iterator[Step]:
    """The knowledge model at the `demo` preset, so that the work around it shows."""
    corpus = Corpus.named(NAME)
    joke = corpus.jokes.filter(split=Split.TEST).earliest("key")

    def load_torch() -> None:
        import_module("evaluation.systems.decoding")
        import_module("torch").set_num_threads(1)

    def link_train_jokes() -> None:
        corpus.jokes.filter(split=Split.TRAIN).update(triples=joke.triples[:3])
        record_triples(corpus)
        save_lexicon(corpus, {}, {})  # A new set-up then gets no triples.
        load_torch()

    def job(name: str, view: str, **fields: str) -> Step:
        def run() -> None:
            client.post(reverse(view, args=[corpus.pk]), fields)
            run_jobs()

        return Step(f"models: {name}", run, prepare=load_torch)

    train = command("models: train", f"train {NAME} --model knowledge --preset demo")
    yield replace(train, prepare=link_train_jokes)
    yield job("generate", "generate", split="test")
    yield job("generate, shuffled triples", "generate", split="test", ablation="shuffled-triples")
    yield job("looking inside", "inside", setup=joke.setup[:200])
