"""The handler under a real Uvicorn, in this process so that it is quick to start."""

import socket
from contextlib import ExitStack
from threading import Thread

import httpx
import pytest
import uvicorn
from django.conf import settings
from django.db import OperationalError, connections
from django.db.backends.utils import CursorWrapper

from evaluation import handler
from evaluation.corpora.exporting import corpus_content
from evaluation.models import Chunk
from evaluation.server import configuration
from tests.evaluation.studies.building import answer, make_study, ready
from tests.factories import make_corpus

FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def visitor(transactional_db, monkeypatch):
    monkeypatch.setattr(handler, "THREADS", 1)
    config = configuration()
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        with httpx.Client(base_url=address, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()
    config.app.threads.submit(connections.close_all).result()


@pytest.fixture
def staff(visitor, admin_client):
    name = settings.SESSION_COOKIE_NAME
    visitor.cookies[name] = admin_client.cookies[name].value
    return visitor


def begin(visitor, text):
    """A connection on which `text` has been sent, and nothing more."""
    connection = socket.create_connection(("127.0.0.1", visitor.base_url.port), timeout=30)
    connection.sendall(text.encode())
    return connection


def post_head(path, length):
    headers = f"Host: 127.0.0.1\r\nContent-Type: {FORM}\r\nContent-Length: {length}"
    return f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n"


def test_clients_that_stall_keep_no_rater_waiting_and_half_a_rating_is_not_stored(visitor):
    rater = ready(make_study(setups=1).raters.first())
    link, whole = f"/r/{rater.token}/", str(httpx.QueryParams(answer(rater, 2)))
    with ExitStack() as stalled:
        for text in ("", "GET /health/ HT", post_head(link, len(whole) + 9) + whole):
            stalled.enter_context(begin(visitor, text))
        assert visitor.post(link, data=answer(rater, 1)).status_code == 302
    assert visitor.get(link).status_code == 200
    assert [rating.position for rating in rater.ratings.all()] == [1]


def test_a_body_that_stops_coming_is_given_up(visitor, monkeypatch):
    monkeypatch.setattr(handler, "SECONDS_OF_SILENCE", 0.05)
    with begin(visitor, post_head("/login/", 50) + "user") as connection:
        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_a_stranger_cannot_send_a_large_body_however_it_is_framed(visitor):
    visitor.cookies[settings.SESSION_COOKIE_NAME] = "made-up-session"
    with begin(visitor, post_head("/dashboard/", handler.MOST_BYTES + 1)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert visitor.post("/dashboard/", content=bytes(handler.MOST_BYTES + 1)).status_code == 413
    assert visitor.post("/dashboard/", content=iter([bytes(60_000)] * 2)).status_code == 413


@pytest.mark.parametrize("size", [1, handler.MOST_BYTES + 1])
def test_a_malformed_content_type_is_a_bad_request(visitor, caplog, size):
    headers = {"Content-Type": "text/plain; charset*=nonsense''utf-8"}
    assert visitor.post("/login/", content=bytes(size), headers=headers).status_code == 400
    assert not any(record.exc_info for record in caplog.records)


def test_staff_can_upload_a_large_file_but_not_one_past_the_limit(staff, monkeypatch):
    address, content = "/dashboard/upload/jokes/", b"Why? Because.\n" * 300_000
    staff.get(address)
    fields = {"name": "big", "csrfmiddlewaretoken": staff.cookies["csrftoken"]}
    assert staff.post(address, data=fields, files={"file": ("a.txt", content)}).status_code == 302
    stored, _ = Chunk.objects.get().arguments["files"]["file"]
    assert (settings.MEDIA_ROOT / stored).read_bytes() == content

    monkeypatch.setattr(handler, "MOST_BYTES_FROM_STAFF", len(content))
    assert staff.post(address, data=fields, files={"file": ("a.txt", content)}).status_code == 413


def test_staff_are_asked_to_wait_while_the_database_is_away(staff, monkeypatch, caplog):
    def refuse(*_):
        raise OperationalError("connection refused")

    with monkeypatch.context() as outage:
        outage.setattr(CursorWrapper, "execute", refuse)
        assert staff.get("/dashboard/").status_code == 503
        assert staff.get("/admin/").status_code == 503
        assert staff.post("/dashboard/", content=bytes(handler.MOST_BYTES + 1)).status_code == 503
    assert not any(record.exc_info for record in caplog.records)
    assert staff.get("/dashboard/").status_code == 200


def test_a_download_arrives_whole(staff, monkeypatch, settings):
    monkeypatch.setattr(handler.Handler, "chunk_size", 100)
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    corpus = make_corpus(test=30)
    response = staff.get(f"/dashboard/corpora/{corpus.pk}/corpus.jsonl")
    assert response.content == b"".join(corpus_content(corpus, ".jsonl"))


def test_an_unchanged_static_file_is_not_sent_again(visitor):
    first = visitor.get("/static/rater.js")
    assert (first.headers["Content-Encoding"], "outbox" in first.text) == ("gzip", True)
    since = {"If-Modified-Since": first.headers["Last-Modified"]}
    assert visitor.get("/static/rater.js", headers=since).status_code == 304
    assert visitor.head("/static/rater.js").content == b""


def test_the_setting_decides_the_scheme_whatever_a_header_claims(request, settings):
    settings.SECURE_HSTS_SECONDS = 1  # sent only over HTTPS
    visitor = request.getfixturevalue("visitor")
    for https, claim in [(False, "https"), (True, "http")]:
        settings.HTTPS = https
        response = visitor.get("/health/", headers={"X-Forwarded-Proto": claim})
        assert ("Strict-Transport-Security" in response.headers) == https
