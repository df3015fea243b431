"""Uploading jokes, triples and outputs."""

from typing import Any

from django import forms

from evaluation.corpora.uploads import start_upload
from evaluation.forms.base import Form, LinesField
from evaluation.models import Corpus, Job
from evaluation.names import LONGEST_NAME, clean_name
from modeling.tables.limits import check_size

FORMATS = "CSV, TSV, JSON, JSON Lines, xlsx or plain text, gzipped or not."


class UploadForm(Form):
    """Without a corpus it asks for the name of one."""

    kind: str
    title: str
    introduction: str
    action = "Upload"
    field_order = ["name", "file", "entities", "test", "systems"]

    name = forms.CharField(
        label="Corpus",
        max_length=LONGEST_NAME,
        help_text="A new name creates a corpus; the name of one that exists adds to it.",
    )
    file = forms.FileField(help_text=FORMATS)
    columns = LinesField(
        label="Headings (optional)",
        rows=2,
        required=False,
        help_text="Usual headings are recognised. For others, give NAME=HEADING here, one a line, "
        "such as setup=Opener.",
    )

    def __init__(self, corpus: Corpus | None, *args: Any) -> None:
        super().__init__(*args)
        self.corpus = corpus
        if corpus:
            del self.fields["name"]

    def start(self) -> list[Job]:
        options = dict(self.cleaned_data)
        name = self.corpus.name if self.corpus else clean_name(options.pop("name"), "corpus")
        files = {role: file for role in ("file", "entities") if (file := options.pop(role, None))}
        for file in files.values():
            check_size(file.size, file.name)
        return [start_upload(self.kind, corpus_name=name, files=files, **options)]


class JokesForm(UploadForm):
    kind = "jokes"
    title = "Upload jokes"
    introduction = (
        "Give a set-up column and a punchline column, or whole jokes, which are divided at the "
        "last sentence or clause. They are split 7:2:1 into train, dev and test."
    )
    test = forms.IntegerField(
        label="Test jokes (optional)",
        min_value=1,
        required=False,
        help_text="How many to keep for test, in place of a tenth. The paper's study needs 40.",
    )


class TriplesForm(UploadForm):
    kind = "triples"
    title = "Upload triples"
    introduction = (
        "Give subject, relation and object columns. Each set-up gets the triples of the entities "
        "that it mentions, in place of any that it had."
    )
    entities = forms.FileField(
        label="Entities (optional)",
        required=False,
        help_text="Aliases, descriptions and prominence of the subjects, for better links.",
    )


class OutputsForm(UploadForm):
    kind = "outputs"
    title = "Upload outputs"
    introduction = (
        "Bring punchlines made elsewhere: setup, system and punchline columns, or a setup column "
        "and a column for each system. The system called human is the reference."
    )
    systems = LinesField(
        label="Systems (optional)",
        rows=2,
        required=False,
        help_text="One a line: the columns to take, or the name for a file of one system's "
        "punchlines.",
    )


UPLOAD_FORMS = {form.kind: form for form in (JokesForm, TriplesForm, OutputsForm)}
