"""The sheets of an .xlsx workbook as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from modeling.errors import UserError
from modeling.tables.limits import check_rows, check_size
from modeling.tables.sources import File
from modeling.tables.text import check_storable


def sheets(file: File) -> list[Callable[[], Iterator[tuple[int, list[str]]]]]:
    with _reading(file):
        parts = zipfile.ZipFile(io.BytesIO(file.content)).infolist()
        check_size(sum(part.file_size for part in parts), f"{file.name}, unpacked,")
        with warnings.catch_warnings(action="ignore"):  # about styles and such, which go unread
            book = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True)
    return [partial(_rows, s, file) for s in book.worksheets if s.sheet_state == "visible"]


def _rows(sheet: Any, file: File) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs record too small a size, which would cut rows off
    with _reading(file):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            check_rows(number, file.name)
            cells = [_as_text(value) for value in values]
            check_storable(cells, file.name, number)
            yield number, cells


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else unescape(str(value)).replace("\r\n", "\n")
    # An emoji may have been escaped as its two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # a damaged workbook can raise almost anything in openpyxl
        raise UserError(f"{file.name} cannot be read as an .xlsx workbook: {error}") from error
