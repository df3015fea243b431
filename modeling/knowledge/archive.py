"""A lexicon as a zip of JSON shards, so that linking one set-up reads only a little of it."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from modeling.errors import UserError
from modeling.examples import Triple
from modeling.knowledge.lexicon import Entry, Lexicon, Sense

FORMAT = 1
_SHARDS = 512


def write_lexicon(
    file: IO[bytes], senses: Mapping[str, list[Sense]], entries: Mapping[str, Entry]
) -> None:
    shards: dict[str, dict[str, object]] = defaultdict(dict)
    for folder, table in (("senses", senses), ("entries", entries)):
        for key, value in table.items():
            shards[_shard_name(folder, key)][key] = value
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("format.json", json.dumps({"format": FORMAT}))
        for name, shard in shards.items():
            archive.writestr(name, json.dumps(shard))


def open_lexicon(file: IO[bytes]) -> Lexicon:
    """The lexicon reads from `file` for as long as it is used."""
    archive = ZipFile(file)
    if json.loads(archive.read("format.json"))["format"] != FORMAT:
        raise UserError("This knowledge was stored by a newer HumorLab. Upgrade, or link it again.")
    return Lexicon(
        _Shards(archive, "senses", lambda rows: [Sense(*row) for row in rows]),
        _Shards(
            archive, "entries", lambda row: Entry(row[0], row[1], tuple(map(Triple._make, row[2])))
        ),
    )


def _shard_name(folder: str, key: str) -> str:
    return f"{folder}/{zlib.crc32(key.encode(errors='replace')) % _SHARDS}.json"


class _Shards[V]:
    def __init__(self, archive: ZipFile, folder: str, parse: Callable[[Any], V]) -> None:
        self._archive, self._folder, self._parse = archive, folder, parse
        self._unread = set(archive.namelist())
        self._rows: dict[str, Any] = {}

    def get(self, key: str, /) -> V | None:
        if (name := _shard_name(self._folder, key)) in self._unread:
            self._unread.remove(name)
            self._rows |= json.loads(self._archive.read(name))
        return self._parse(self._rows[key]) if key in self._rows else None
