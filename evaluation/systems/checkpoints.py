"""Checkpoints in Django's storage, which is how a worker on another machine gets them."""

import hashlib
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage

from evaluation.models import Checkpoint, Corpus
from modeling.checkpoint import RECORD, TOKENIZER, WEIGHTS, Check, read_record
from modeling.errors import UserError

FILES = (RECORD, TOKENIZER, WEIGHTS)


def store_checkpoint(corpus: Corpus, folder: Path) -> Checkpoint:
    """The checkpoint for a trained folder. Equal weights are stored once."""
    with (folder / WEIGHTS).open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest()
    record = read_record(folder)
    identity = {"digest": digest, "preset": record.preset, "seed": record.seed}
    checkpoint = corpus.checkpoints.filter(**identity).first() or Checkpoint(
        corpus=corpus,
        model=record.model,
        folder=f"checkpoints/{uuid.uuid4().hex}",
        history=loss_curve({stage.name: stage.history for stage in record.stages}),
        **identity,
    )
    for name in FILES:
        if not default_storage.exists(f"{checkpoint.folder}/{name}"):
            with (folder / name).open("rb") as file:
                default_storage.save(f"{checkpoint.folder}/{name}", File(file))
    checkpoint.save()
    return checkpoint


def loss_curve(histories: Mapping[str, Sequence[Check]]) -> list[dict[str, Any]]:
    """Each stage's checks, as they are stored."""
    return [{"stage": name, **vars(check)} for name in histories for check in histories[name]]


def fetch_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    for name in FILES:
        if not default_storage.exists(f"{checkpoint.folder}/{name}"):
            raise UserError(
                f"The checkpoint file {checkpoint.folder}/{name} is missing. Workers on other "
                "machines need the same HUMORLAB_FILES; `humorlab train` makes it again."
            )
        with default_storage.open(f"{checkpoint.folder}/{name}") as stored:
            (folder / name).write_bytes(stored.read())
