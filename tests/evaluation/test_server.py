import os
import signal
import socket
import subprocess

import httpx
import psutil
import pytest
from django.db import transaction

from evaluation.models import Rater
from tests.evaluation.studies.building import make_study
from tests.processes import free_port, wait_until
from tests.services import is_open


def workers_alive(port):
    return httpx.get(f"http://127.0.0.1:{port}/health/").json()["workers"]


def have_ended(processes):
    return all(not each.is_running() or each.status() == "zombie" for each in processes)


def test_serve_needs_no_set_up_and_stops_cleanly(humorlab):
    port, token = free_port(), "5ecre7" * 5
    humorlab.environment["HUMORLAB_LOG_LEVEL"] = "info"
    link = "from evaluation.address import absolute_url; print(absolute_url('/x'))"
    with humorlab.serving(port, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as server:
        site = f"http://127.0.0.1:{port}"
        assert httpx.get(f"{site}/static/admin/css/base.css").status_code == 200
        assert httpx.get(f"{site}/r/{token}/").status_code == 404
        assert humorlab("shell", "-v0", "-c", link).stdout == f"{site}/x\n"
        wait_until(lambda: workers_alive(port) == 2)
        workers = psutil.Process(server.pid).children()
        mapped = psutil.Process(server.pid).memory_maps()
        server.terminate()
        stdout, stderr = server.communicate()

    assert server.returncode == 0
    assert len(workers) == 2
    assert have_ended(workers)
    assert not any("torch" in mapping.path for mapping in mapped)
    assert stdout == f"Dashboard: {site}/dashboard/\n"
    assert "humorlab createsuperuser" in stderr
    assert "GET /r/[private] 404" in stderr
    assert token not in stderr


def test_workers_do_not_outlive_a_killed_server(humorlab):
    port = free_port()
    with humorlab.serving(port) as server:
        wait_until(lambda: workers_alive(port) == 2)
        workers = psutil.Process(server.pid).children()
        server.kill()
    assert wait_until(lambda: have_ended(workers))


def test_on_postgresql_each_core_serves_and_none_outlives_a_killed_parent(site):
    if "postgres" not in site.environment["DATABASE_URL"] or os.cpu_count() == 1:
        pytest.skip("This takes two cores and PostgreSQL; .ci/run starts one")
    port = free_port()
    with site.serving(port) as server:
        others = psutil.Process(server.pid).children()
        server.send_signal(signal.SIGSTOP)
        try:
            assert httpx.get(f"http://127.0.0.1:{port}/health/", timeout=60).is_success
        finally:
            server.kill()
    assert wait_until(lambda: have_ended(others))
    assert not is_open(port)


def test_a_request_that_waits_on_the_database_does_not_keep_serve_from_stopping(site):
    if "postgres" not in site.environment["DATABASE_URL"]:
        pytest.skip("Only PostgreSQL waits for ever; .ci/run starts one")
    rater, port = make_study(setups=1).raters.first(), free_port()
    with site.serving(port) as server, transaction.atomic():
        Rater.objects.update(ready_for=1)  # which holds the lock that a rating needs
        others = psutil.Process(server.pid).children()
        for _ in range(4):  # so that each process is likely to get one
            with pytest.raises(httpx.ReadTimeout):
                httpx.post(
                    f"http://127.0.0.1:{port}/r/{rater.token}/", data={"item": "x"}, timeout=0.3
                )
        server.terminate()
        assert server.wait(60) == 0
    assert have_ended(others)


SIGNALLED_WHILE_STARTING = """
import signal
from django.core.management import call_command
from evaluation import server

class Collected:
    def __del__(self, signal=signal):
        signal.raise_signal(signal.{stop})

server.import_module = lambda name, make=Collected: make()
call_command("serve", port={port})
"""


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_signal_that_comes_where_exceptions_are_ignored_still_stops_serve(humorlab, stop):
    script = SIGNALLED_WHILE_STARTING.format(stop=stop, port=free_port())
    with humorlab.running("shell", "-v0", "-c", script) as server:
        assert server.wait(60) == 0


def test_a_busy_port_is_explained(humorlab):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert (
            f"Port {port} is already in use" in humorlab("serve", "--port", port, fails=True).stderr
        )
