"""JSON and JSON Lines as rows of text."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from modeling.errors import UserError
from modeling.tables import limits
from modeling.tables.text import UNSTORABLE, Text, check_storable

# Numbers stay as they were typed.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


class Nested(str):
    """A list or object in a cell, as JSON. It may stand in a column that is not read."""


def json_rows(text: Text) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The keys, if the records are objects, and each record's number and cells."""
    positions: dict[str, int] = {}
    rows = []
    for number, record in _records(text):
        limits.check_rows(number, text.name)
        if isinstance(record, dict):
            for key in record:
                positions.setdefault(key, len(positions))
            if len(positions) > limits.MAX_JSON_KEYS:
                raise UserError(
                    f"{text.name}, row {number}: the records have over {limits.MAX_JSON_KEYS:,} "
                    "different keys. Give a list of objects that have the same keys."
                )
            values = [record.get(key) for key in positions]
        else:
            values = record if isinstance(record, list) else [record]
        cells = [value if isinstance(value, str) else _as_text(value) for value in values]
        check_storable(cells, text.name, number)
        rows.append((number, cells))
    if UNSTORABLE.search("".join(positions)):
        raise UserError(f"{text.name}: a key holds a NUL character or half a surrogate pair.")
    return list(positions), rows


def _records(text: Text) -> Iterator[tuple[int, Any]]:
    if _is_json_lines(text):
        for number, line in enumerate(text.open(), 1):
            if line.strip():
                yield number, _parse(line.rstrip(), text.name, number)
    elif text.content.strip():
        # A document is parsed in one go, so its rows are estimated first, at ten values each.
        limits.check_rows(max(text.content.count(b"{"), text.content.count(b",") // 10), text.name)
        yield from enumerate(_unwrap(_parse(text.open().read(), text.name, 1)), 1)


def _is_json_lines(text: Text) -> bool:
    """Whether the first line is a whole value, with more lines after it."""
    read_line = partial(text.open().readline, limits.MAX_LINE_BYTES)
    lines = filter(str.strip, iter(read_line, ""))
    try:
        DECODER.decode(next(lines, ""))
    except ValueError, RecursionError:
        return False
    return any(lines)


def _parse(document: str, name: str, first_line: int) -> Any:
    try:
        return DECODER.decode(document)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, character {error.colno}"
        raise UserError(f"{name}, {place}: this is not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise UserError(f"{name}, line {first_line}: the JSON is nested too deeply.") from error


def _unwrap(document: Any) -> list[Any]:
    """The records of a list, of an object that wraps one list, or of an object of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if document and all(isinstance(value, dict) for value in document.values()):
        # As pandas writes a table: by row number, or by column and then by row number.
        if all(map(str.isdecimal, document)):
            return list(document.values())
        rows = next(iter(document.values()))
        if all(map(str.isdecimal, rows)):
            return [{key: column.get(row) for key, column in document.items()} for row in rows]
    lists = [value for value in document.values() if isinstance(value, list)]
    if len(lists) == 1 and (len(document) == 1 or (lists[0] and isinstance(lists[0][0], dict))):
        return lists[0]
    if len(lists) == len(document) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, values, strict=True)) for values in zip(*lists, strict=True)]
    return [document]


def _as_text(value: Any) -> str:
    text = "" if value is None else json.dumps(value, ensure_ascii=False)
    return Nested(text) if isinstance(value, list | dict) else text
