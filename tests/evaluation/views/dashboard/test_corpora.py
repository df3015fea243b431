"""A corpus's pages, and the jobs that they start."""

import json

import pytest
from django.urls import reverse
from django.utils import timezone

from evaluation.corpora.fingerprints import record_triples
from evaluation.models import Checkpoint, Chunk, Job, System, Worker
from evaluation.views.dashboard.curves import loss_curves
from tests.evaluation.views.dashboard.pages import fields_of, rows, send, text, visit
from tests.factories import make_corpus, make_system

HISTORY = [
    {"stage": "gru", "update": 10, "loss": 6.0, "dev_loss": None},
    {"stage": "gru", "update": 20, "loss": 4.0, "dev_loss": 5.0},
    {"stage": "gru", "update": 40, "loss": 3.0, "dev_loss": None},
]


@pytest.fixture
def corpus(db):
    return make_corpus(train=10, dev=2, test=5)


def trained(corpus):
    checkpoint = Checkpoint.objects.create(corpus=corpus, model="gru", seed=1, history=HISTORY)
    return corpus.systems.create(name="gru", kind=System.Kind.TRAINED, checkpoint=checkpoint)


def submit(client, view, corpus, **changes):
    form = visit(client, view, corpus.pk).select_one("form.fields")
    return send(client, view, corpus.pk, **fields_of(form) | changes)


def test_an_empty_site_says_what_to_do_and_that_no_worker_runs(admin_client):
    page = visit(admin_client, "home")
    assert [text(link) for link in page.select("main a")] == ["Upload outputs", "Upload jokes"]
    assert "Start one with humorlab worker" in text(page)
    assert "No jobs yet" in text(visit(admin_client, "jobs"))
    Worker.objects.create(name="one", queues=["quick"], heartbeat=timezone.now())
    assert "No worker" not in text(visit(admin_client, "home"))


def test_the_overview_points_to_each_next_step(admin_client, corpus):
    def next_step():
        return text(visit(admin_client, "corpus", corpus.pk).select_one(".next .primary"))

    assert next_step() == "Upload triples"
    record_triples(corpus)
    assert next_step() == "Train"
    system = trained(corpus)
    assert next_step() == "Generate"
    system.outputs.create(joke=corpus.jokes.filter(split="test").first())
    assert next_step() == "Create a study"
    corpus.systems.update(split_fingerprint="of other jokes")
    assert next_step() == "Train"
    [row] = rows(visit(admin_client, "corpus", corpus.pk).table)
    assert (row[0], row[3:]) == ("gru out of date: the jokes changed", ["0", "1"])


def test_training_starts_a_job_for_each_model_that_can_learn_and_only_once(admin_client, corpus):
    for _ in range(2):
        page = submit(admin_client, "train", corpus, preset="demo", seed=7)
    assert [chunk.arguments for chunk in Chunk.objects.all()] == [
        {"name": model, "model": model, "preset": "demo", "seed": 7}
        for model in ("gru", "copynet", "transformer")
    ]
    assert len(page.select("[data-live] .jobs progress")) == 3


def test_a_step_that_cannot_run_says_what_is_missing(admin_client, corpus):
    assert "needs triples" in text(submit(admin_client, "train", corpus, models="knowledge"))
    assert "has no trained model" in text(submit(admin_client, "generate", corpus))
    assert "has no outputs" in text(visit(admin_client, "rouge", corpus.pk))
    assert not Job.objects.exists()


def test_a_job_is_watched_cancelled_and_retried(admin_client, corpus):
    submit(admin_client, "train", corpus, models="gru")
    job = Job.objects.get()
    job.chunks.update(progress=0.25, result=HISTORY)
    page = visit(admin_client, "job", job.pk).find(id="job")
    assert (page.has_attr("data-live"), page.progress["value"]) == (True, "0.25")
    assert "After 40 updates: train 3.00, dev 5.00" in " ".join(page.text.split())
    page = send(admin_client, "job-cancel", job.pk).find(id="job")
    assert (page.has_attr("data-live"), text(page.button)) == (False, "Retry")
    assert text(send(admin_client, "job-retry", job.pk).find(id="job").button) == "Cancel"


def test_generation_asks_only_for_what_is_missing(admin_client, corpus):
    system = trained(corpus)
    assert text(submit(admin_client, "generate", corpus, limit=3).h1) == "Generate 3 with gru"
    for joke in corpus.jokes.filter(split="dev"):
        system.outputs.create(joke=joke)
    assert "Nothing was missing" in text(submit(admin_client, "generate", corpus, split="dev"))


def test_a_loss_curve_fills_its_plot_and_marks_each_check_once():
    [curve] = loss_curves([*HISTORY, HISTORY[-1] | {"loss": float("nan")}])
    assert curve.train == [(135.5, 10), (227, 116.7), (410, 170)]
    assert curve.dev == [(227, 63.3)]
    assert len(loss_curves([HISTORY[0], HISTORY[0] | {"stage": "step 2"}])) == 2


def test_the_rouge_table_is_shown_and_downloaded_with_its_options(admin_client, corpus):
    make_system(corpus, "plural", lambda joke: joke.punchline.replace("likes", "liked"))
    assert not rows(visit(admin_client, "rouge", corpus.pk).table)[0][2].startswith("100.00")
    page = visit(admin_client, "rouge", corpus.pk, stem="on")
    assert rows(page.table)[0][2].startswith("100.00")
    link = page.find("a", string="LaTeX")["href"]
    latex = admin_client.get(reverse("rouge", args=[corpus.pk]) + link).getvalue().decode()
    assert "\\toprule" in latex
    assert "100.00" in latex


def test_the_test_split_can_be_downloaded(admin_client, corpus):
    link = visit(admin_client, "corpus", corpus.pk).select("dd")[1].find("a", string=".jsonl")
    lines = admin_client.get(link["href"]).getvalue().splitlines()
    assert [json.loads(line)["split"] for line in lines] == ["test"] * 5
