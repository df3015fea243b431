"""Training the paper's models on a corpus, here or on a worker."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from evaluation.jobs.claims import Work
from evaluation.jobs.control import start_job
from evaluation.models import HUMAN, Checkpoint, Corpus, Job, Output, Split, System
from evaluation.names import clean_name
from evaluation.systems.checkpoints import loss_curve, store_checkpoint
from modeling.errors import UserError
from modeling.examples import Example
from modeling.presets import MODELS, PRESETS
from modeling.training.progress import Progress
lazy from modeling.training.run import train_model

DEFAULT_PRESET = "laptop"
DEFAULT_SEED = 1


@dataclass(frozen=True)
class Training:
    name: str
    model: str
    preset: str
    seed: int


def plan_training(
    corpus: Corpus,
    *,
    models: Sequence[str] = (),
    preset: str = DEFAULT_PRESET,
    seed: int = DEFAULT_SEED,
    name: str = "",
) -> list[Training]:
    """Refuse now what would otherwise fail hours in."""
    models = list(dict.fromkeys(models or MODELS))
    if name and len(models) > 1:
        raise UserError("A name is for one system, so choose one model with --model.")
    if not corpus.jokes.filter(split=Split.TRAIN).exists():
        raise UserError(f"Corpus {corpus} has no train jokes. Run `humorlab import_jokes`.")
    if "knowledge" in models and not has_triples_to_learn_from(corpus):
        raise UserError(
            f"The knowledge model needs triples, and no train joke of {corpus} has any. "
            "Run `humorlab link_knowledge`, or choose other models with --model."
        )
    plans = [Training(clean_name(name or model, "system"), model, preset, seed) for model in models]
    for plan in plans:
        if plan.name.casefold() in (HUMAN, *MODELS) and plan.name != plan.model:
            raise UserError(f"The name {plan.name!r} is reserved. Choose another with --name.")
        namesakes = corpus.systems.filter(name__iexact=plan.name)
        if namesakes.exclude(
            name=plan.name, kind=System.Kind.TRAINED, checkpoint__model=plan.model
        ):
            raise UserError(
                f"Corpus {corpus} already has a different system named {plan.name!r}. "
                "Choose another name with --name."
            )
    return plans


def has_triples_to_learn_from(corpus: Corpus) -> bool:
    linked = corpus.jokes.filter(split=Split.TRAIN).exclude(triples=[])
    return bool(corpus.triples_fingerprint) and linked.exists()


def train(
    corpus: Corpus,
    plan: Training,
    *,
    on_progress: Callable[[Progress], None],
    tokenizer_file: Path | None = None,
) -> System:
    """Train, or resume, or reuse what is finished; then make it the system's checkpoint."""
    # The fingerprints are read first: if the jokes change meanwhile, the system is out of date.
    corpus.refresh_from_db()
    folder = train_model(
        plan.model,
        train=_examples(corpus, Split.TRAIN),
        dev=_examples(corpus, Split.DEV),
        preset=PRESETS[plan.preset],
        seed=plan.seed,
        workspace=settings.HOME / "training",
        tokenizer_file=tokenizer_file,
        on_progress=on_progress,
    )
    return _make_current(corpus, plan.name, store_checkpoint(corpus, folder))


@transaction.atomic
def start_training(corpus: Corpus, **options: Any) -> list[Job]:
    """A job for each model, with `plan_training`'s options. One under way is not started again."""
    Corpus.objects.select_for_update().get(pk=corpus.pk)
    active = corpus.jobs.filter(kind="train", state=Job.State.ACTIVE)
    return [
        active.filter(chunks__arguments=asdict(plan)).first()
        or start_job(
            "train",
            title=f"Train {plan.name} ({plan.preset})",
            corpus=corpus,
            chunks=[asdict(plan)],
        )
        for plan in plan_training(corpus, **options)
    ]


def train_chunk(work: Work) -> list[dict[str, Any]]:
    """The result is the loss curve so far, in the form of `Checkpoint.history`."""
    plan = Training(**work.arguments)

    def report(progress: Progress) -> None:
        histories = {stage.name: stage.history for stage in progress.earlier}
        curve = loss_curve(histories | {progress.stage: progress.history})
        work.report(progress.all_updates / PRESETS[plan.preset].updates, curve)

    checkpoint = train(work.corpus, plan, on_progress=report).checkpoint
    assert checkpoint
    return checkpoint.history


def _examples(corpus: Corpus, split: Split) -> list[Example]:
    return [joke.example() for joke in corpus.jokes.filter(split=split).iterator()]


def _make_current(corpus: Corpus, name: str, checkpoint: Checkpoint) -> System:
    """Outputs of anything older go. Studies hold copies of theirs."""
    reads_triples = checkpoint.model == "knowledge"
    made_from = {
        "checkpoint": checkpoint,
        "split_fingerprint": corpus.split_fingerprint,
        "triples_fingerprint": corpus.triples_fingerprint if reads_triples else "",
    }
    with transaction.atomic():
        system, _ = System.objects.select_for_update().get_or_create(
            corpus=corpus, name=name, defaults={"kind": System.Kind.TRAINED, **made_from}
        )
        previous = system.checkpoint
        family = corpus.systems.filter(pk=system.pk) | system.ablations.all()
        if (previous, system.triples_fingerprint) != (checkpoint, made_from["triples_fingerprint"]):
            family.update(**made_from)  # first, so that no worker stores another old output
            Output.objects.filter(system__in=family).delete()
        family.update(split_fingerprint=corpus.split_fingerprint)
    if previous and not previous.systems.exists():
        previous.delete()
    system.refresh_from_db()
    return system
