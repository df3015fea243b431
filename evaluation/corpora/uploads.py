"""Files from the browser. They wait in the storage for a worker, and go once it has read them."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from evaluation.jobs.claims import MAX_ATTEMPTS, Work
from evaluation.jobs.control import start_job
from evaluation.models import Chunk, Corpus, Job
from modeling.errors import UserError
from modeling.tables.sources import Upload
lazy from evaluation.corpora.importing import import_jokes
lazy from evaluation.corpora.linking import link_from_files
lazy from evaluation.systems.importing import import_outputs

UPLOAD_KINDS = ("jokes", "triples", "outputs")


def start_upload(
    kind: str, *, corpus_name: str, files: Mapping[str, UploadedFile], **options: Any
) -> Job:
    """`files` has the main one under "file". The user's names for them never reach the storage."""
    remove_stopped_uploads()
    stored = {
        role: [default_storage.save(f"uploads/{secrets.token_hex(16)}", file), file.name]
        for role, file in files.items()
    }
    return start_job(
        kind,
        title=f"Import {kind} from {files['file'].name}",
        corpus=Corpus.objects.filter(name=corpus_name).first(),
        chunks=[{"corpus": corpus_name, "files": stored, **options}],
    )


def remove_stopped_uploads() -> None:
    """For the jobs that no worker saw to their end: cancelled, or killed on every try."""
    stopped = [Job.State.CANCELLED, Job.State.FAILED]
    for chunk in Chunk.objects.filter(job__kind__in=UPLOAD_KINDS, job__state__in=stopped):
        _remove_files(chunk)


def jokes_chunk(work: Work) -> str:
    with _received(work) as files:
        return import_jokes(
            work.arguments["corpus"],
            [files["file"]],
            test=work.arguments["test"],
            named=work.arguments["columns"],
            on_step=lambda step: work.report(0),
        ).summary()


def triples_chunk(work: Work) -> str:
    with _received(work) as files:
        linking = link_from_files(
            work.corpus,
            [files["file"]],
            files.get("entities"),
            columns=work.arguments["columns"],
            on_progress=lambda stage, done: work.report(done if stage == "Linking" else 0),
        )
        return str(linking)


def outputs_chunk(work: Work) -> str:
    with _received(work) as files:
        return import_outputs(
            work.arguments["corpus"],
            files["file"],
            systems=work.arguments["systems"],
            named=work.arguments["columns"],
            on_step=lambda step: work.report(0),
        ).summary()


@contextmanager
def _received(work: Work) -> Iterator[dict[str, Upload]]:
    """The files are kept only if the chunk will run again."""
    files = {
        role: Upload(Path(default_storage.path(stored)), name)
        for role, (stored, name) in work.arguments["files"].items()
    }
    if missing := [file.name for file in files.values() if not file.path.exists()]:
        raise UserError(
            f"The worker cannot find {missing[0]}. Upload it again. "
            "A worker on another machine must share HUMORLAB_FILES with the site."
        )
    try:
        yield files
    except Exception as error:
        if isinstance(error, UserError) or work.chunk.attempts >= MAX_ATTEMPTS:
            _remove_files(work.chunk)
        raise
    _remove_files(work.chunk)
    # The import may have created the corpus.
    corpus = Corpus.named(work.arguments["corpus"])
    Job.objects.filter(pk=work.chunk.job_id).update(corpus=corpus)


def _remove_files(chunk: Chunk) -> None:
    for stored, _ in chunk.arguments["files"].values():
        default_storage.delete(stored)
