"""Storing an import in short transactions, and showing all of it at once or none of it."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from evaluation.bulk import delete_slowly, in_chunks, prepare_insert
from evaluation.models import Corpus, Joke, OpenImport, Output, SetAside, System
from evaluation.models.imports import Imported
from evaluation.names import clean_name
from modeling.errors import UserError


@dataclass(frozen=True)
class Stage:
    id: int
    corpus: Corpus
    corpus_is_new: bool

    def create(self, row: Imported) -> None:
        row.import_id = self.id
        with self._writing():
            row.save()

    def insert(self, model: type[Imported], rows: Iterable[Imported]) -> None:
        for chunk in in_chunks(rows):
            for row in chunk:
                row.import_id = self.id
            insert = prepare_insert(model, chunk)
            with self._writing():
                insert()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with transaction.atomic():
            # An update, so that on PostgreSQL a rival waits for this transaction to end.
            if not OpenImport.objects.filter(id=self.id, abandoned=False).update(abandoned=False):
                raise UserError(
                    f"Another import into {self.corpus} has begun, so this one stored nothing. "
                    "Run it again once the other has ended."
                )
            yield

    def publish(self, *changed_fields: str) -> None:
        """Show every row, together with the corpus's changed fields."""
        with self._writing():
            self.corpus.save(update_fields=changed_fields)
            OpenImport.objects.filter(id=self.id).delete()


@contextmanager
def staging(corpus_name: str) -> Iterator[Stage]:
    """Unless the stage is published, nothing is stored: not even a new corpus."""
    corpus_name = clean_name(corpus_name, "corpus")
    with corpus_lock(corpus_name):
        stage_id = secrets.randbits(62) + 1
        OpenImport.objects.create(id=stage_id, corpus_name=corpus_name)
        try:
            for earlier in OpenImport.objects.filter(corpus_name=corpus_name).exclude(id=stage_id):
                _discard(earlier.id)
            corpus = Corpus.objects.filter(name=corpus_name).first()
            stage = Stage(stage_id, corpus or Corpus(name=corpus_name), corpus is None)
            if stage.corpus_is_new:
                stage.create(stage.corpus)
            yield stage
        finally:
            _discard(stage_id)


def corpus_lock(corpus_name: str) -> FileLock:
    """Changes on one machine take turns, and the system frees the lock of one that is killed."""
    digest = hashlib.sha256(corpus_name.encode()).hexdigest()[:16]
    return FileLock(settings.HOME / "locks" / f"import-{digest}")


def _discard(stage_id: int) -> None:
    if OpenImport.objects.filter(id=stage_id).update(abandoned=True):
        for model in (Output, System, Joke, SetAside, Corpus):
            delete_slowly(model._base_manager.filter(import_id=stage_id))
        OpenImport.objects.filter(id=stage_id).delete()
