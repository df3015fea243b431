"""A corpus's lexicon in the storage, from which the set-ups that come later are linked."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from django.core.files.storage import default_storage

from evaluation.models import Corpus
from modeling.errors import UserError
from modeling.knowledge.archive import open_lexicon, write_lexicon
from modeling.knowledge.lexicon import Entry, Sense
from modeling.knowledge.linker import Knowledge, link


def link_setup(corpus: Corpus, text: str) -> Knowledge:
    """The links and triples of any set-up, as the corpus's own got theirs; none if unlinked."""
    return link_setups(corpus, [text])[0]


def link_setups(corpus: Corpus, setups: Sequence[str]) -> list[Knowledge]:
    if not corpus.triples_fingerprint:
        return [Knowledge()] * len(setups)
    if not default_storage.exists(_name(corpus)):
        raise UserError(
            f"The knowledge of {corpus.name!r} is not in this machine's storage. "
            f"Share HUMORLAB_FILES with it, or run `humorlab link_knowledge {corpus.name}` again."
        )
    with default_storage.open(_name(corpus)) as file:
        lexicon = open_lexicon(file)
        return [link(setup, lexicon) for setup in setups]


def save_lexicon(
    corpus: Corpus, senses: Mapping[str, list[Sense]], entries: Mapping[str, Entry]
) -> None:
    archive = BytesIO()
    write_lexicon(archive, senses, entries)
    delete_lexicon(corpus)
    default_storage.save(_name(corpus), archive)


def delete_lexicon(corpus: Corpus) -> None:
    default_storage.delete(_name(corpus))


def _name(corpus: Corpus) -> str:
    return f"knowledge/{corpus.pk}.zip"
