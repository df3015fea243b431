"""Serving the site, with Uvicorn."""

import errno
import gc
import os
import resource
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module

import uvicorn
from django.conf import settings
from django.db import connection

from evaluation.address import announced, local_address
from evaluation.handler import Handler
from evaluation.jobs.supervisor import supervised_workers
from evaluation.supervisor import supervised
from modeling.errors import UserError

OPEN_FILES = 10_000  # every rater keeps a connection or two, and the usual limit is 1,024
MOST_PROCESSES = 4  # each has its threads' connections, and PostgreSQL allows 100 by default
SECONDS_TO_EXIT = 2


@dataclass(frozen=True)
class Listener:
    host: str  # as the user named it
    socket: socket.socket


@contextmanager
def listening(host: str, port: int) -> Iterator[Listener]:
    """Take the port, and make links use it."""
    if host in ("", "0.0.0.0", "::") and not settings.PUBLIC_URL:
        raise UserError(
            "To listen on every address, set HUMORLAB_URL to the one that raters will use, "
            "such as https://jokes.example.org."
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is already in use. Stop what is using it, or choose another "
                f"with --port {port + 1}."
            ) from error
        raise UserError(f"Cannot listen on {host}, port {port}: {error}") from error
    # asyncio does this only for its own sockets. Without it, a response's body waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with listener, announced(local_address(host, listener.getsockname()[1])):
        yield Listener(host, listener)


def serve(listener: Listener) -> None:
    """Run until Ctrl-C or SIGTERM, which let the requests in hand finish."""
    # A process can use one core. SQLite is for crowds that need no more.
    cores = min(os.cpu_count() or 1, MOST_PROCESSES) if connection.vendor == "postgresql" else 1
    descriptor = listener.socket.fileno()
    another = ["serve", f"--host={listener.host}", f"--listener={descriptor}"]
    server = _stoppable_server()
    with (
        supervised([another] * (cores - 1), pass_fds=[descriptor]),
        supervised_workers(2 if settings.EMBEDDED_BROKER else 0),
    ):
        _run(server, listener)
    _exit_soon()


def answer_requests(listener: Listener) -> None:
    """As one of the processes that `serve` starts."""
    _run(_stoppable_server(), listener)
    _exit_soon()


def _exit_soon() -> None:
    """Python would wait for every thread, and a request's may wait on the database for ever."""
    timer = threading.Timer(SECONDS_TO_EXIT, os._exit, [0])
    timer.daemon = True
    timer.start()


def _stoppable_server() -> uvicorn.Server:
    """From now on a signal sets its flag. An exception would be lost if it came in a `__del__`."""
    server = uvicorn.Server(configuration())
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    return server


def _run(server: uvicorn.Server, listener: Listener) -> None:
    settings.ALLOWED_HOSTS.append(f"[{listener.host}]" if ":" in listener.host else listener.host)
    # Seconds of importing, which would otherwise hold up every rater on some first request.
    for module in (settings.ROOT_URLCONF, "rouge_score.rouge_scorer"):
        import_module(module)
    _make_room_for_a_crowd()
    server.run([listener.socket])


def configuration() -> uvicorn.Config:
    return uvicorn.Config(
        Handler(),
        http="h11",  # which, unlike httptools, limits the size of headers
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=130,  # longer than Caddy's, so that it never reuses a closing connection
        timeout_graceful_shutdown=10,
    )


def _make_room_for_a_crowd() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard)), hard))
    # A rating waits for its turn some twenty times while another thread computes a report.
    sys.setswitchinterval(0.001)
    gc.freeze()  # or a full collection would visit every library's objects, and stall everyone
