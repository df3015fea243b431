"""Filling an empty database from a backup. Nothing is ever overwritten, so nothing can be lost."""

import io
import json
import zipfile
import zlib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename
from typing import IO, Any

from django.apps import apps
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.utils import validate_file_name
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from pydantic import TypeAdapter

from evaluation.backups import layout
from evaluation.backups.layout import Manifest, Table, Versioned
from evaluation.bulk import in_chunks, insert_values
from modeling.errors import UserError

MADE_BY_MIGRATING = ("contenttypes.contenttype", "auth.permission")
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, SuspiciousFileOperation),
    *(KeyError, ValueError, TypeError, ValidationError),
)


@dataclass(frozen=True)
class Backup:
    archive: zipfile.ZipFile
    folder: str

    def open(self, name: str) -> IO[bytes]:
        return self.archive.open(self.folder + name)


def restore_backup(path: Path) -> Manifest:
    """All of it or none of it."""
    _require_empty()
    try:
        with zipfile.ZipFile(path) as archive:
            backup = Backup(archive, _folder_within(archive, path))
            manifest = _read_manifest(backup, path)
            _restore(backup, manifest, path)
    except DAMAGE as error:
        raise UserError(f"{path} is damaged, or is not a backup: {error}") from error
    except (DataError, IntegrityError) as error:
        raise UserError(f"The database refused the rows of {path}: {error}") from error
    return manifest


def _require_empty() -> None:
    held = [
        str(model._meta.verbose_name_plural)
        for label, model in layout.saved_models(apps).items()
        if label not in MADE_BY_MIGRATING and model._base_manager.exists()
    ]
    if held:
        raise UserError(
            f"Nothing was restored, since this database already holds {', '.join(held)}. "
            "Set HUMORLAB_HOME to a new folder, or DATABASE_URL to an empty database."
        )


def _folder_within(archive: zipfile.ZipFile, path: Path) -> str:
    """Empty, unless the backup was unpacked, as some browsers do, and zipped again."""
    found = [name for name in archive.namelist() if basename(name) == layout.MANIFEST]
    if not found:
        raise UserError(f"{path} has no {layout.MANIFEST}, so it is not from `humorlab backup`.")
    if len(found) > 1:
        raise UserError(f"{path} holds {len(found)} backups. Zip only the one to restore.")
    return found[0].removesuffix(layout.MANIFEST)


def _read_manifest(backup: Backup, path: Path) -> Manifest:
    with backup.open(layout.MANIFEST) as member:
        text = member.read()
    if TypeAdapter(Versioned).validate_json(text).format > layout.FORMAT:
        raise _too_new(path)
    manifest = TypeAdapter(Manifest).validate_json(text)
    for name in manifest.files:
        validate_file_name(name, allow_relative_path=True)
    return manifest


def _too_new(path: Path) -> UserError:
    return UserError(f"{path} is from a later version. Upgrade HumorLab.")


def _restore(backup: Backup, manifest: Manifest, path: Path) -> None:
    """The empty tables go back to the shape that the rows have, and are migrated once filled."""
    connection = connections[DEFAULT_DB_ALIAS]
    executor = MigrationExecutor(connection)
    versions = [(app, manifest.migrations[app]) for app in layout.APPS]
    if not executor.loader.graph.nodes.keys() >= set(versions):
        raise _too_new(path)
    models = layout.saved_models(executor.loader.project_state(versions).apps)
    try:
        executor.migrate(versions)
        with ExitStack() as undo:
            with transaction.atomic(), connection.cursor() as cursor:
                for label in MADE_BY_MIGRATING:
                    models[label]._base_manager.all().delete()
                for label, model in models.items():
                    _insert_rows(backup, label, model, manifest.tables[label])
                for statement in connection.ops.sequence_reset_sql(no_style(), [*models.values()]):
                    cursor.execute(statement)
                for name in manifest.files:
                    _store_file(backup, name, undo)
            undo.pop_all()
    finally:
        call_command("migrate", verbosity=0, skip_checks=True)


def _insert_rows(backup: Backup, label: str, model: type[Model], table: Table) -> None:
    """Not `bulk_create`, which would stamp every row as created now."""
    connection = connections[DEFAULT_DB_ALIAS]
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_column[column] for column in table.columns]

    def values(line: str) -> list[Any]:
        pairs = zip(fields, json.loads(line), strict=True)
        return [
            field.get_db_prep_save(field.to_python(value), connection) for field, value in pairs
        ]

    member = backup.open(layout.rows_member(label))
    with io.TextIOWrapper(member, "ascii") as lines:
        for rows in in_chunks(map(values, lines)):
            insert_values(model, fields, rows)
    if model._base_manager.count() != table.rows:
        raise ValueError(f"{label} should have {table.rows:,} rows")


def _store_file(backup: Backup, name: str, undo: ExitStack) -> None:
    with backup.open(layout.FILES + name) as member:
        if not default_storage.exists(name):
            undo.callback(default_storage.delete, name)
            default_storage.save(name, File(member))
            return
        # As when a home keeps its files and moves to another database.
        with default_storage.open(name) as stored:
            same = all(member.read(len(part)) == part for part in stored.chunks())
        same = same and not member.read(1)
    if not same:
        raise UserError(
            f"Nothing was restored, since the stored file {name} differs from the backup's. "
            "Set HUMORLAB_HOME or HUMORLAB_FILES to a new folder."
        )
