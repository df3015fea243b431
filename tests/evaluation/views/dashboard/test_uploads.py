import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.models import Corpus, Job
from modeling.tables import limits
from tests.evaluation.views.dashboard.pages import do_waiting_work, send, text, visit
from tests.factories import make_corpus

pytestmark = pytest.mark.django_db(transaction=True)

JOKES = (
    "Opener;Punchline\nWhy did the owl blush?;It saw a café.\nWhat do goats read?;Bleat poets.\n"
)


@pytest.fixture(autouse=True)
def stored_uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: list(tmp_path.glob("uploads/*"))


def file(content, name="mine.csv"):
    return SimpleUploadedFile(name, content.encode("utf-16"))


def outcome(client):
    do_waiting_work()
    return visit(client, "job", Job.objects.first().pk)


def test_jokes_wait_for_a_worker_and_then_become_a_corpus(admin_client, stored_uploads):
    page = send(
        admin_client, "upload-jokes", name=" a/b ", file=file(JOKES), columns="setup=Opener"
    )
    assert "No worker is running. Start one with humorlab worker" in text(page)
    assert (len(stored_uploads()), Corpus.objects.count()) == (1, 0)
    assert "Corpus a/b has 2 jokes" in text(outcome(admin_client))
    assert Job.objects.get().corpus.jokes.filter(punchline="It saw a café.").exists()
    assert not stored_uploads()


def test_triples_and_outputs_are_added_to_the_corpus_in_hand(admin_client, stored_uploads):
    corpus = make_corpus(test=2)
    triples = file("subject,relation,object\ngoat,eats,paper\n")
    entities = file("label,aliases\ngoat,billy\n")
    send(admin_client, "upload-triples", corpus.pk, file=triples, entities=entities)
    assert "1 of 2 set-ups" in text(outcome(admin_client))
    send(
        admin_client, "upload-outputs", corpus.pk, file=file("No.\nYes.\n", "x.txt"), systems="bot"
    )
    outcome(admin_client)
    assert corpus.systems.get(name="bot").outputs.count() == 2
    assert not stored_uploads()


def test_a_bad_file_is_refused_by_its_own_name_and_removed(admin_client, stored_uploads):
    clash = "setup,system,punchline\nWhy?,bot,One.\nWhy?,bot,Two.\n"
    send(admin_client, "upload-outputs", name="new", file=file(clash, "final (2).csv"))
    page = outcome(admin_client)
    assert "final (2).csv, row 3" in text(page.select_one(".error"))
    assert page.find("a", string="Upload again")
    assert (stored_uploads(), Corpus.objects.count()) == ([], 0)


def test_an_error_names_the_forms_field_and_not_the_commands_option(admin_client):
    send(admin_client, "upload-jokes", name="new", file=file(JOKES), columns="Opener")
    assert text(outcome(admin_client).select_one(".error")).startswith("“Headings” Opener: ")


def test_a_cancelled_upload_is_removed(admin_client, stored_uploads):
    send(admin_client, "upload-jokes", name="new", file=file(JOKES))
    send(admin_client, "job-cancel", Job.objects.get().pk)
    assert not stored_uploads()
    send(admin_client, "job-retry", Job.objects.get().pk)
    assert "cannot find mine.csv. Upload it again." in text(outcome(admin_client))


def test_a_file_is_kept_for_each_try_and_no_longer(admin_client, stored_uploads, monkeypatch):
    seen = []

    def run_out_of_memory(name, sources, **options):
        seen.append(sources[0].path.exists())
        raise MemoryError

    monkeypatch.setattr("evaluation.corpora.uploads.import_jokes", run_out_of_memory)
    send(admin_client, "upload-jokes", name="new", file=file(JOKES))
    assert "MemoryError" in text(outcome(admin_client))
    assert (seen, stored_uploads()) == ([True] * 3, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("new", b"", "is empty"), ("new", b"x" * 101, "over the limit"), ("\x07", b"x", "not text")],
)
def test_what_is_plainly_wrong_starts_no_job(
    admin_client, stored_uploads, monkeypatch, name, content, cause
):
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    page = send(admin_client, "upload-jokes", name=name, file=SimpleUploadedFile("a.csv", content))
    assert cause in text(page.select_one(".error, .errorlist"))
    assert (stored_uploads(), Job.objects.count()) == ([], 0)
