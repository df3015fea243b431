"""Reading the settings that users give, with a clear message for a wrong one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from platformdirs import user_data_path

from modeling.errors import UserError

SECONDS_TO_CONNECT = 10  # psycopg would hold a request's thread for 130


def folder(name: str, default: Path) -> Path:
    return Path(os.environ.get(name) or default).expanduser().resolve()


def home() -> Path:
    return folder("HUMORLAB_HOME", user_data_path("humorlab"))


def public_url() -> str:
    url = os.environ.get("HUMORLAB_URL", "").rstrip("/")
    parts = _split("HUMORLAB_URL", url)
    if url and not (
        parts.scheme in ("http", "https") and url == f"{parts.scheme}://{parts.netloc}"
    ):
        raise UserError(
            f"HUMORLAB_URL must look like https://jokes.example.org, with no path, not {url!r}."
        )
    return url


def broker_url() -> str:
    url = os.environ.get("CELERY_BROKER_URL", "")
    scheme = _split("CELERY_BROKER_URL", url).scheme
    if url and scheme not in ("redis", "rediss", "redis+socket", "amqp", "amqps"):
        raise UserError("CELERY_BROKER_URL must start with redis:// or amqp://, or be unset.")
    return url


def log_level() -> str:
    level = (os.environ.get("HUMORLAB_LOG_LEVEL") or "warning").upper()
    if level not in ("INFO", "WARNING", "ERROR"):
        raise UserError("HUMORLAB_LOG_LEVEL must be info, warning or error.")
    return level


def database(default_file: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    if url.startswith(("postgres://", "postgresql://")):
        return _postgresql(url)
    if url and not url.startswith("sqlite://"):
        raise UserError("DATABASE_URL must start with postgresql:// or sqlite://, or be unset.")
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": environ.Env.db_url_config(url)["NAME"] if url else default_file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction fails at once when it meets a writer; this kind waits.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # FULL syncs at every commit, so an acknowledged rating survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    with _parsing("DATABASE_URL"):
        given = environ.Env.db_url_config(url)
    options = {"connect_timeout": SECONDS_TO_CONNECT} | given.get("OPTIONS", {})
    if not given["NAME"] and "service" not in options:
        raise UserError("DATABASE_URL must end with the database's name, such as /humorlab.")
    return given | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def _split(name: str, url: str) -> SplitResult:
    with _parsing(name):
        parts = urlsplit(url)
        _ = parts.port  # which is checked only when it is read
    return parts


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    """The parser's own message would quote a part of the password."""
    try:
        yield
    except ValueError:
        raise UserError(
            f"{name} is not a URL. Check its host and port, and percent-encode any punctuation "
            "in a password: / as %2F, for example."
        ) from None
