"""The names that users give to corpora, systems and studies."""

import unicodedata
from functools import lru_cache

from django.db.models import Model

from modeling.errors import UserError

LONGEST_NAME = 100


def clean_name(name: str, of: str) -> str:
    """`name` with tidy spacing, if it can be stored and printed. `of` is "corpus", say."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(f"A {of}'s name needs between 1 and {LONGEST_NAME} characters.")
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise UserError(f"The {of}'s name {name!r} has a character that is not text.")
    return name


@lru_cache(maxsize=4096)  # A file repeats a few names on every row.
def name_key(name: str) -> str:
    """What "Human" and "human " have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def find_named[Row: Model](model: type[Row], name: str, *, created_by: str) -> Row:
    """The row of that name, or a message with the names that exist and the command to add one."""
    rows, meta = model._default_manager, model._meta
    if row := rows.filter(name=name).first():
        return row
    known = ", ".join(rows.values_list("name", flat=True)) or "none yet"
    raise UserError(
        f"There is no {meta.verbose_name} named {name!r} ({meta.verbose_name_plural}: {known}). "
        f"`humorlab {created_by}` creates one."
    )
