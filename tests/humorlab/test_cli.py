import re
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.management import get_commands

from humorlab import environment
from humorlab.cli import HELP
from tests.processes import Installation


def imported_by(installation, *arguments):
    installation.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    return set(re.findall(r"\| +(\w+)$", installation(*arguments).stderr, re.MULTILINE))


def test_help_lists_every_command_and_the_manual_describes_it():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    for name in (name for name, app in get_commands().items() if app == "evaluation"):
        assert f"\n  {name} " in HELP
        assert f"`{name}" in manual


@pytest.mark.parametrize("arguments", [["--help"], ["train", "--help"], ["demo", "--help"]])
def test_help_loads_nothing_heavy_and_creates_no_home(humorlab, arguments):
    modules = imported_by(humorlab, *arguments)
    assert "humorlab" in modules
    assert modules.isdisjoint({"torch", "scipy"})
    assert not humorlab.home.exists()


def test_a_mistake_gets_one_line_and_a_failing_exit(humorlab):
    result = humorlab("train", "absent", fails=True)
    assert result.stdout == ""
    assert result.stderr.startswith("Error: There is no corpus named 'absent'")
    assert result.stderr.count("\n") == 1


def test_commands_that_race_to_a_new_home_all_find_it_ready(humorlab):
    code = "from django.conf import settings; print(settings.SECRET_KEY, Corpus.objects.count())"
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: humorlab("shell", "-v0", "-c", code), range(3)))
    secret_key = (humorlab.home / "secret-key").read_text()
    assert len(secret_key) >= 50
    assert {result.stdout for result in results} == {f"{secret_key} 0\n"}
    for private in ("", "secret-key", "humorlab.sqlite3"):
        assert stat.S_IMODE((humorlab.home / private).stat().st_mode) & 0o077 == 0
    database = sqlite3.connect(humorlab.home / "humorlab.sqlite3")
    assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HUMORLAB_URL", "jokes.example.org"),
        ("HUMORLAB_URL", "https://example.org/jokes"),
        ("HUMORLAB_URL", "https://example.org:port"),
        ("DATABASE_URL", "mysql://127.0.0.1/jokes"),
        ("DATABASE_URL", "postgresql://me:secret/x@127.0.0.1/jokes"),
        ("DATABASE_URL", "postgresql://me:secret@127.0.0.1/"),
        ("CELERY_BROKER_URL", "redis://:secret/x@127.0.0.1/0"),
        ("CELERY_BROKER_URL", "127.0.0.1:6379"),
        ("HUMORLAB_LOG_LEVEL", "loud"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    message = Installation(tmp_path, **{name: value})("check", fails=True).stderr
    assert name in message
    assert "secret" not in message


@pytest.mark.parametrize(("query", "seconds"), [("", 10), ("?connect_timeout=60", 60)])
def test_a_silent_database_is_given_up_soon_unless_its_url_says_otherwise(
    monkeypatch, tmp_path, query, seconds
):
    monkeypatch.setenv("DATABASE_URL", f"postgresql://127.0.0.1/jokes{query}")
    assert environment.database(tmp_path)["OPTIONS"] == {"connect_timeout": seconds}


def test_a_file_that_is_no_database_is_explained(humorlab):
    humorlab.home.mkdir()
    (humorlab.home / "humorlab.sqlite3").write_text("Why? Because.\n" * 100)
    assert "not a database" in humorlab("rouge", "jokes", fails=True).stderr


def test_a_database_of_another_owner_is_explained(tmp_path, empty_postgresql):
    # Any role but the owner, and one that PostgreSQL has already.
    url = f"{empty_postgresql}?assume_role=pg_monitor"
    result = Installation(tmp_path, DATABASE_URL=url)("rouge", "jokes", fails=True)
    assert "must own the database" in result.stderr


def test_the_deployment_check_is_clean_with_a_public_https_address(tmp_path):
    humorlab = Installation(tmp_path, HUMORLAB_URL="https://jokes.example.org/")
    assert "no issues" in humorlab("check", "--deploy", "--fail-level", "WARNING").stdout
