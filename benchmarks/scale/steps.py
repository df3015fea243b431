"""What is timed. Order matters: the first steps find no stored scores, `analyze` reads what
`export_study` wrote, and the last steps change the home.
"""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib import admin
from django.db.models import F
from django.test import Client
from django.urls import reverse

from benchmarks.scale import actions, inputs
from benchmarks.scale.sizes import NAME, Size
from benchmarks.scale.step import Step, command, page, run_jobs
from evaluation.corpora.deleting import delete_corpus
from evaluation.forms.studies import StudyForm
from evaluation.models import Corpus, Job, Study

CORPUS_PAGES = ["corpus", "rouge", "train", "generate", "upload-jokes", "new-study"]
STUDY_PAGES = ["study", "study-jokes", "raters", "quality", "design", "downloads", "preview"]


def steps(size: Size, client: Client) -> Iterator[Step]:
    yield command("rouge, first", f"rouge {NAME}")
    yield command("rouge", f"rouge {NAME}")
    yield command("report, first", f"report {NAME}")
    yield command("report", f"report {NAME}")
    yield command("report json", f"report {NAME} --format json")
    for suffix in ("html", "tex", "pdf", "csv", "zip"):
        yield command(f"export_study {suffix}", f"export_study {NAME} {_file(suffix)}")
    for suffix in ("csv", "zip"):
        yield command(f"analyze {suffix}", f"analyze {_file(suffix)}")
    for action in ("progress", "links"):
        yield command(f"manage_study {action}", f"manage_study {NAME} {action}")
    yield from _dashboard(size, client)
    yield from _admin(client)
    options = f"--design {size.design} --raters {size.raters} --setups {size.setups}"
    yield command("create_study", f"create_study new --corpus {NAME} {options} --allow-offensive")
    yield command("rouge --trivial", f"rouge {NAME} --trivial")
    yield from _files(size, client)
    yield from _rating(client)
    backup = shlex.quote(str(settings.HOME / "backup.zip"))
    yield command("backup", f"backup {backup}")
    empty = command("flush", "flush --no-input").run
    yield replace(command("restore backup", f"restore {backup}"), prepare=empty)
    yield from actions.on_the_study(client)
    yield from actions.with_models(client)


def _file(suffix: str) -> str:
    return shlex.quote(str(settings.HOME / f"{NAME}.{suffix}"))


def _dashboard(size: Size, client: Client) -> Iterator[Step]:
    corpus, study, job = Corpus.named(NAME), Study.named(NAME), Job.objects.latest("pk")
    views = {
        "home": [],
        "jobs": [],
        "job": [job.pk],
        **{view: [corpus.pk] for view in CORPUS_PAGES},
        **{view: [study.pk] for view in STUDY_PAGES},
        "rater": [study.pk, 1],
    }
    for view, arguments in views.items():
        yield page(view, client.get, reverse(view, args=arguments))
    yield page("inside", client.get, reverse("inside", args=[corpus.pk]), job=job.pk)
    jokes, table = (reverse(view, args=[study.pk]) for view in ("study-jokes", "study-table"))
    yield page("study-jokes, search", client.get, jokes, search="the", criterion="funniness")
    yield page("study-table", client.get, table, table="means", format="latex")

    form = StudyForm(corpus)
    fields = {f.html_name: f.value() for part in (form, *form.criteria) for f in part}
    fields |= {"name": "new", "allow_offensive": "on"}
    fields |= {name: getattr(size, name) for name in ("design", "raters", "setups")}
    filled = {name: value for name, value in fields.items() if value is not None}
    yield page("new-study, preview", client.post, reverse("new-study", args=[corpus.pk]), **filled)


def _files(size: Size, client: Client) -> Iterator[Step]:
    """The corpus is exported, and comes back as two others, which go again at the end."""
    for suffix in ("txt", "jsonl", "csv"):
        yield command(f"files: export_corpus {suffix}", f"export_corpus {NAME} {_file(suffix)}")
    for name in ("import_jokes", "import_jokes, again"):
        yield command(f"files: {name}", f"import_jokes jokes {_file('csv')}")

    path = settings.HOME / f"{NAME}.csv"
    link = command("files: link_knowledge", f"link_knowledge jokes --triples {_file('csv')}")
    yield replace(link, prepare=partial(inputs.write_triples, path))
    long = command("files: import_outputs, long", f"import_outputs outputs {_file('csv')}")
    yield replace(long, prepare=partial(inputs.write_long_outputs, path, size.systems))

    def upload() -> None:
        with path.open("rb") as file:
            client.post(reverse("upload-outputs"), {"name": "outputs", "file": file})
        run_jobs()

    wide = partial(inputs.write_wide_outputs, path, size.systems)
    yield Step("files: an upload of outputs, wide, with its job", upload, prepare=wide)
    yield Step(
        "files: deleting both corpora",
        lambda: [delete_corpus(Corpus.named(name)) for name in ("jokes", "outputs")],
    )


def _rating(client: Client) -> Iterator[Step]:
    study = Study.named(NAME)
    rater = study.raters.latest("number")
    link, last = reverse("rate", args=[rater.token]), rater.ratings.latest("position")
    yield page("rate, the last item", client.get, f"{link}{last.position}/")
    script = partial(client.post, headers={"Accept": "application/json"})
    fields = last.answer.to_fields() | {"item": last.item_id, "revision": 2, "deck": "on"}
    yield page("rate, a rating with more cards", script, link, **fields)

    def make_a_crowd() -> None:
        """Every place could be timed out, but for having finished."""
        study.raters.update(participant=F("token"))
        study.join_token, study.release_after = NAME, timedelta(seconds=0)
        study.save()

    join = reverse("join", args=[NAME])
    yield replace(page("join, a full study", client.get, join), prepare=make_a_crowd)


def _admin(client: Client) -> Iterator[Step]:
    yield page("admin", client.get, reverse("admin:index"))
    for model in filter(admin.site.is_registered, Corpus._meta.app_config.get_models()):
        name = model._meta.model_name
        yield page(f"admin {name}", client.get, reverse(f"admin:evaluation_{name}_changelist"))
        if record := model._default_manager.last():
            address = reverse(f"admin:evaluation_{name}_change", args=[record.pk])
            yield page(f"admin {name}, one", client.get, address)
    search = reverse("admin:evaluation_joke_changelist")
    yield page("admin joke, search", client.get, search, q="zebra")
