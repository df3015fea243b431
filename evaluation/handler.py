"""What stands between the server's event loop and Django.

The loop receives a whole request and sends a whole response, so a slow or idle client holds no
thread. In between, one of a few lasting threads runs Django. Django's own ASGI handler would start
a thread, and so open a database connection, for every request.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from asgiref.typing import ASGIReceiveCallable, ASGIReceiveEvent, ASGISendCallable
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import BadRequest, RequestAborted, RequestDataTooBig
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.core.signals import request_started
from django.db import OperationalError, close_old_connections
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse

from modeling.tables.limits import MAX_BYTES

THREADS = 8
SECONDS_OF_SILENCE = 60
MOST_BYTES = 100_000
MOST_BYTES_FROM_STAFF = 2 * MAX_BYTES + MOST_BYTES  # triples and entities come together
TOO_LARGE = f"That is too large. Staff who are logged in can send files of {MAX_BYTES / 1e6:g} MB."
NO_DATABASE = "The database cannot be reached. Wait a moment, then send the file again."

type Scope = Any  # Django's stubs allow scopes other than HTTP, which the server never sends


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.threads = ThreadPoolExecutor(THREADS)

    async def __call__(
        self, scope: Scope, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        # The proxy in front speaks HTTPS; believing the setting needs no trust in its headers.
        scope["scheme"] = "https" if settings.HTTPS else "http"
        try:
            with await self._body(scope, receive) as body:
                response = await self._in_thread(self._respond, scope, body)
        except RequestAborted:
            return
        except BadRequest:
            response = HttpResponse(status=400)
        except RequestDataTooBig:
            response = HttpResponse(TOO_LARGE, "text/plain", status=413)
        except TimeoutError:
            response = HttpResponse(status=408, headers={"Connection": "close"})
        except OperationalError:
            response = HttpResponse(NO_DATABASE, "text/plain", status=503)
        await self.send_response(response, send)

    async def _body(self, scope: Scope, receive: ASGIReceiveCallable) -> IO[bytes]:
        room = await self._room_for(scope)

        async def receive_within_limits() -> ASGIReceiveEvent:
            nonlocal room
            async with asyncio.timeout(SECONDS_OF_SILENCE):
                message = await receive()
            if message["type"] == "http.request":
                room -= len(message.get("body", b""))
            if room < 0:
                raise RequestDataTooBig
            return message

        return await self.read_body(receive_within_limits)

    async def _room_for(self, scope: Scope) -> int:
        """Only staff upload files, so no stranger can fill the disk."""
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        if declared <= MOST_BYTES:
            return MOST_BYTES
        if declared <= MOST_BYTES_FROM_STAFF and await self._in_thread(_is_staff, scope):
            return declared
        raise RequestDataTooBig

    def _respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        request_started.send(sender=type(self), scope=scope)
        response = self.get_response(_request(scope, body))
        try:
            if isinstance(response, StreamingHttpResponse):
                # Django's gzip middleware gives "not modified" a body, which HTTP forbids.
                unmodified = response.status_code == HTTPStatus.NOT_MODIFIED
                response.streaming_content = _spooled([] if unmodified else response)
        finally:
            response.close()
        return response

    def _in_thread[T](self, function: Callable[..., T], *arguments: Any) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self.threads, function, *arguments)


def _request(scope: Scope, body: IO[bytes]) -> ASGIRequest:
    try:
        return ASGIRequest(scope, body)
    except ValueError as error:  # from a Content-Type that Django cannot parse
        raise BadRequest from error


def _is_staff(scope: Scope) -> bool:
    close_old_connections()
    request = _request(scope, BytesIO())
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return get_user(request).is_staff


def _spooled(parts: Iterable[bytes]) -> AsyncIterator[bytes]:
    """Made now, in this thread, and handed over as fast as the client takes it."""
    file = SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE)  # noqa: SIM115
    for part in parts:
        file.write(part)
    file.seek(0)

    async def chunks() -> AsyncIterator[bytes]:
        with file:
            while chunk := file.read(Handler.chunk_size):
                yield chunk

    return chunks()
