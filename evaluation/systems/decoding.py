"""Writing punchlines with a checkpoint. This imports torch, so it is for workers and commands."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from django.db import transaction

from evaluation.jobs.claims import Work
from evaluation.models import Checkpoint, Joke, Output, System
from evaluation.systems.checkpoints import fetch_checkpoint
from evaluation.systems.current import require_up_to_date
from evaluation.systems.generation import Ablation
from modeling.errors import UserError
from modeling.examples import Example
from modeling.presets import MODELS
from modeling.sampling import Sampling
from modeling.writer import Writer
lazy from evaluation.systems.consensus import most_agreed


def generate_chunk(work: Work) -> None:
    system = System.objects.select_related("checkpoint", "corpus").get(pk=work.arguments["system"])
    require_up_to_date(system)
    lenders: dict[int, int | None] = dict(work.arguments["jokes"])
    done = set(system.outputs.filter(joke__in=lenders).values_list("joke", flat=True))
    missing = [joke for joke in lenders if joke not in done]
    jokes = Joke.objects.in_bulk({*lenders, *filter(None, lenders.values())})
    triples = {key: joke.example().triples for key, joke in jokes.items()}
    examples = [
        Example(jokes[key].setup, "", triples.get(lenders[key] or 0, ())) for key in missing
    ]

    with one_thread():
        punchlines, settings = _write(system, examples)

    made_by = {"system": system, "checkpoint": system.checkpoint, "settings": settings}
    with transaction.atomic():
        unchanged = System.objects.select_for_update().filter(
            pk=system.pk,
            checkpoint=system.checkpoint,
            triples_fingerprint=system.triples_fingerprint,
        )
        if not unchanged.first():
            raise UserError(f"{system} was trained again meanwhile. Run `humorlab generate` again.")
        Output.objects.bulk_create(
            [
                Output(joke_id=joke, punchline=punchline, **made_by)
                for joke, punchline in zip(missing, punchlines, strict=True)
            ],
            ignore_conflicts=True,
        )


def _write(system: System, examples: Sequence[Example]) -> tuple[list[str], dict[str, float]]:
    """The punchlines, and the settings that they depend on."""
    writer = writer_for(system)
    if system.settings.get("ablation") != Ablation.CONSENSUS:
        return writer.punchlines(examples), writer.settings
    sampling = Sampling()
    rules = {name: writer.settings[name] for name in ("no_repeat", "max_pieces")}
    punchlines = [most_agreed(writer.samples(example, sampling)) for example in examples]
    return punchlines, asdict(sampling) | rules


def writer_for(system: System) -> Writer:
    assert system.checkpoint
    # A database may reuse a deleted checkpoint's id, but never its folder.
    return _load(system.checkpoint, system.checkpoint.folder)


@lru_cache(maxsize=len(MODELS))
def _load(checkpoint: Checkpoint, stored_at: str) -> Writer:
    with TemporaryDirectory() as folder:
        fetch_checkpoint(checkpoint, Path(folder))
        return Writer.load(Path(folder))


@contextmanager
def one_thread() -> Iterator[None]:
    """Several workers on a thread each beat one on several, which also stalls on a busy core."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
