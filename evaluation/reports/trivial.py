"""Storing the three systems that learn nothing, so that tables and studies can use them."""

from collections.abc import Callable, Sequence
from itertools import batched

from evaluation.analysis.trivial import best_fixed_string, nearest_setups
from evaluation.models import Corpus, Output, Split, System
from modeling.errors import UserError

# The search for the fixed string sees this many training jokes; keys are hashes, so at random.
SEARCHED_JOKES = 10_000
ROWS_AT_ONCE = 500


def add_trivial_systems(corpus: Corpus, split: str = Split.TEST) -> list[System]:
    """Writes only what is missing. Without training jokes, there is only the repeated set-up."""
    writers: dict[str, Callable[[Corpus, list[str]], Sequence[str]]] = {"repeat-setup": _repeat}
    if corpus.jokes.filter(split=Split.TRAIN).exists():
        writers |= {"fixed-string": _fixed_string, "nearest-joke": _nearest_joke}
    systems = []
    for name, write in writers.items():
        system = _system(corpus, name)
        missing = corpus.jokes.filter(split=split).exclude(pk__in=system.outputs.values("joke"))
        if setups := dict(missing.values_list("pk", "setup")):
            outputs = [
                Output(system=system, joke_id=joke, punchline=punchline)
                for joke, punchline in zip(setups, write(corpus, [*setups.values()]), strict=True)
            ]
            # A transaction for each part, so that no rater waits for the whole.
            for part in batched(outputs, ROWS_AT_ONCE, strict=False):
                Output.objects.bulk_create(part, ignore_conflicts=True)
        systems.append(system)
    return systems


def _system(corpus: Corpus, name: str) -> System:
    system, _ = corpus.systems.get_or_create(name=name, defaults={"kind": System.Kind.TRIVIAL})
    if system.kind != System.Kind.TRIVIAL:
        raise UserError(f"{corpus} has a system of its own named {name}, as a trivial row is.")
    if system.split_fingerprint != corpus.split_fingerprint:
        system.outputs.all().delete()
        system.split_fingerprint = corpus.split_fingerprint
        system.save(update_fields=["split_fingerprint"])
    return system


def _repeat(corpus: Corpus, setups: list[str]) -> list[str]:
    return setups


def _fixed_string(corpus: Corpus, setups: list[str]) -> list[str]:
    training = corpus.jokes.filter(split=Split.TRAIN).order_by("key")[:SEARCHED_JOKES]
    return [best_fixed_string(list(training.values_list("punchline", flat=True)))] * len(setups)


def _nearest_joke(corpus: Corpus, setups: list[str]) -> list[str]:
    training = corpus.jokes.filter(split=Split.TRAIN).order_by("key")
    training_setups, punchlines = zip(*training.values_list("setup", "punchline"), strict=True)
    return [punchlines[index] for index in nearest_setups(setups, training_setups)]
