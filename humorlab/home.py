"""The home: the folder that holds the database, files, queue and secret key."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from modeling.errors import UserError

MIGRATION_LOCK = 0x48756D6F72  # any number that no other user of the database locks


def prepare_home() -> None:
    """Create the home and bring its database up to date; safe in many processes at once."""
    with _locked(settings.HOME):
        if connection.vendor == "sqlite":
            # It holds the raters' links. SQLite gives its side files the same mode.
            database = Path(connection.settings_dict["NAME"])
            if not database.exists():
                database.touch(mode=0o600)
        try:
            with _database_locked():
                executor = MigrationExecutor(connection)
                if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                    call_command("migrate", verbosity=0, skip_checks=True)
        except DatabaseError as error:
            reason = str(error).partition("\n")[0]
            denied = "permission denied" in reason
            advice = ". The user in DATABASE_URL must own the database." if denied else ""
            raise UserError(f"The database failed: {reason}{advice}") from error


def read_secret_key(home: Path) -> str:
    path = home / "secret-key"
    with _locked(home):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def _locked(home: Path) -> FileLock:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home / ".lock", is_singleton=True)


@contextmanager
def _database_locked() -> Iterator[None]:
    """Machines with homes of their own can share one PostgreSQL database."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        connection.close()  # which releases the lock
