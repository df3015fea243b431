"""Getting a file's bytes from a path or a URL, unpacked and within the limits."""

import gzip
import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

lazy import httpx

from modeling.errors import UserError
from modeling.tables import limits

GZIP_MARK = b"\x1f\x8b"
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Upload:
    """A stored copy of a user's file. Messages and the format go by the user's name for it."""

    path: Path
    name: str


@dataclass(frozen=True)
class File:
    name: str
    suffix: str  # in lower case, and without ".gz"
    content: bytes


Source = str | Path | Upload | File


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Upload | File) else str(source)


def load(source: Source) -> File:
    if isinstance(source, File):
        return source
    name = name_of(source)
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        content, path = _download(source), urlsplit(source).path
    else:
        content, path = _read(source.path if isinstance(source, Upload) else Path(name), name), name
    if content.startswith(GZIP_MARK):
        content = _gunzip(content, name)
    return File(name, PurePosixPath(path.lower().removesuffix(".gz")).suffix, content)


def _read(path: Path, name: str) -> bytes:
    try:
        limits.check_size(path.stat().st_size, name)
        with path.open("rb") as file:
            # A pipe has no size, so the limit is held while reading too.
            return _gather(iter(partial(file.read, 1 << 20), b""), name)
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from error


def _download(url: str) -> bytes:
    # Raw bytes only: unpacking is left to the one place that limits it.
    headers = {"Accept-Encoding": "identity"}
    try:
        with httpx.stream(
            "GET", url, headers=headers, follow_redirects=True, timeout=TIMEOUT_SECONDS
        ) as reply:
            if not reply.is_success:
                status = f"{reply.status_code} {reply.reason_phrase}"
                raise UserError(f"Cannot download {url}: the server answered {status}.")
            limits.check_size(int(reply.headers.get("Content-Length", 0)), url)
            return _gather(reply.iter_raw(), url)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise UserError(f"Cannot download {url}: {error}") from error


def _gather(chunks: Iterable[bytes], name: str) -> bytes:
    gathered = io.BytesIO()
    for chunk in chunks:
        gathered.write(chunk)
        limits.check_size(gathered.tell(), name)
    return gathered.getvalue()


def _gunzip(content: bytes, name: str) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as file:
            # Seeking unpacks without keeping, so an oversized file costs no memory.
            size = file.seek(limits.MAX_BYTES + 1)
            limits.check_size(size, f"{name}, unpacked,")
            file.rewind()
            return file.read(size)
    except EOFError as error:
        raise UserError(f"{name} is a gzip file that is cut off. Copy it again.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"{name} is a damaged gzip file: {error}.") from error
