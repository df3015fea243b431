"""Writing many rows in transactions that are still short.

Django's `bulk_create` and `bulk_update` build their SQL inside the transaction. That is most of
their time, and on SQLite every rater waits for it, so the statements here are written out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import batched
from time import monotonic, sleep
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Field, ForeignKey, Model, QuerySet

CHUNK_ROWS = 2000


def in_chunks[T](rows: Iterable[T]) -> Iterator[list[T]]:
    return map(list, batched(rows, CHUNK_ROWS, strict=False))


def prepare_insert(model: type[Model], rows: Sequence[Model]) -> Callable[[], None]:
    """As `bulk_create`, with its slow part done now.

    The rows that these refer to need to be stored only when the result is called.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if not field.auto_created]
    plain = [field for field in fields if not field.is_relation]
    parents = [field for field in fields if isinstance(field, ForeignKey)]
    values = [[f.get_db_prep_save(getattr(row, f.name), connection) for f in plain] for row in rows]

    def insert() -> None:
        whole = [
            own + [_parent_id(row, parent) for parent in parents]
            for row, own in zip(rows, values, strict=True)
        ]
        insert_values(model, plain + parents, whole)

    return insert


def insert_values(
    model: type[Model], fields: Sequence[Field], rows: Sequence[Sequence[Any]]
) -> None:
    """Each row has a value for each field, already in the database's form."""
    connection = connections[DEFAULT_DB_ALIAS]
    columns = ", ".join(map(_column, fields))
    target = f"{model._meta.db_table} ({columns})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":  # where COPY takes a third of the time
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)


def update_slowly(
    model: type[Model], names: Sequence[str], rows: Mapping[int, Sequence[Any]]
) -> None:
    """Give the named fields new values, by primary key, in a transaction for each chunk."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = {field.name: field for field in model._meta.concrete_fields}
    prepare = [fields[name].get_db_prep_save for name in names]
    changes = ", ".join(f"{_column(fields[name])} = %s" for name in names)
    for chunk in in_chunks(rows.items()):
        values = [
            [*(each(value, connection) for each, value in zip(prepare, row, strict=True)), pk]
            for pk, row in chunk
        ]
        with _leaving_a_gap(), connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", values)


def delete_slowly(rows: QuerySet[Any]) -> None:
    """Rows that depend on these should have gone first."""
    for ids in in_chunks(rows.values_list("pk", flat=True)):
        with _leaving_a_gap():
            rows.model._base_manager.filter(pk__in=ids).only("pk").delete()


@contextmanager
def _leaving_a_gap() -> Iterator[None]:
    """A transaction, and then as long a pause: SQLite has no queue for those who wait."""
    with transaction.atomic():
        began = monotonic()
        yield
    sleep(monotonic() - began)


def _column(field: Field) -> str:
    assert field.column
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(field.column)


def _parent_id(row: Model, field: ForeignKey) -> int | None:
    parent = field.get_cached_value(row, None)
    return parent.pk if parent else getattr(row, field.attname)
