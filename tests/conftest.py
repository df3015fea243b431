import os
import secrets
import shutil
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from tests.processes import Installation

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None
)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --no-skips counts as failing.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def shared_database(transactional_db, monkeypatch):
    """Processes that the test starts use the test's database."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        monkeypatch.setenv("DATABASE_URL", f"sqlite:///{name}")
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}")
        monkeypatch.setenv("DATABASE_URL", url.geturl())


@pytest.fixture
def worker(shared_database):
    """A real Celery worker process."""
    from evaluation.jobs.supervisor import supervised_workers

    with supervised_workers(1):
        yield


@pytest.fixture
def humorlab(tmp_path):
    """The real command, on a new home of its own: `humorlab("rouge", "demo").stdout`."""
    return Installation(tmp_path / "home")


@pytest.fixture
def site(shared_database, tmp_path):
    """The real command on the test's database, with a broker named so that it starts no worker."""
    urls = {"DATABASE_URL": os.environ["DATABASE_URL"], "CELERY_BROKER_URL": "redis+socket://none"}
    return Installation(tmp_path / "home", **urls)


@pytest.fixture
def empty_postgresql():
    """The URL of a new database, for an `Installation`."""
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("TEST_DATABASE_URL names no PostgreSQL server; .ci/run starts one")
    name = f"test_{secrets.token_hex(8)}"
    with psycopg.connect(server, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        database.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not installed, so the browser tests did not run")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser, live_server):
    """A Chromium tab in a new profile, whose relative addresses are the live server's."""
    with browser.new_context(base_url=live_server.url) as context:
        yield context.new_page()
