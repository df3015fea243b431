"""Deleting a corpus or a system, in transactions short enough that no rater waits.

Studies hold copies of all that they need, so they and their ratings stay.
"""

import secrets

from django.db import transaction

from evaluation.bulk import delete_slowly
from evaluation.corpora.lexicons import delete_lexicon
from evaluation.corpora.uploads import remove_stopped_uploads
from evaluation.jobs.control import cancel_job
from evaluation.models import Corpus, OpenImport, Output, System


def delete_corpus(corpus: Corpus) -> None:
    for job in corpus.jobs.all():
        cancel_job(job)
    remove_stopped_uploads()
    # As an abandoned import it is hidden at once, so that half a corpus is never in use. If we are
    # cut short, the next import of that name clears it away.
    with transaction.atomic():
        hidden = OpenImport.objects.create(
            id=secrets.randbits(62) + 1, corpus_name=corpus.name, abandoned=True
        )
        Corpus.objects.filter(pk=corpus.pk).update(import_id=hidden.id)
    delete_slowly(Output.objects.filter(system__corpus=corpus))
    delete_slowly(corpus.jokes.all())
    delete_slowly(corpus.set_aside.all())
    delete_lexicon(corpus)
    corpus.delete()
    hidden.delete()


def delete_system(system: System) -> None:
    checkpoint = system.checkpoint
    for member in [*system.ablations.all(), system]:
        delete_slowly(member.outputs.all())
    system.delete()
    if checkpoint and not checkpoint.systems.exists():
        checkpoint.delete()
