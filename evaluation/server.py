"""Serving the site, with Uvicorn."""

import errno
import gc
import resource
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module

import uvicorn
from django.conf import settings

from evaluation.address import announced, local_address
from evaluation.handler import Handler
from evaluation.jobs.supervisor import supervised_workers
from modeling.errors import UserError

OPEN_FILES = 10_000  # every rater keeps a connection or two, and the usual limit is 1,024


@contextmanager
def listening(host: str, port: int) -> Iterator[socket.socket]:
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
    settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
    with listener, announced(local_address(host, listener.getsockname()[1])):
        yield listener


def serve(listener: socket.socket) -> None:
    """Run until Ctrl-C or SIGTERM, which let the requests in hand finish."""
    # Seconds of importing, which would otherwise hold up every rater on some first request.
    for module in (settings.ROOT_URLCONF, "rouge_score.rouge_scorer"):
        import_module(module)
    server = uvicorn.Server(configuration())
    _make_room_for_a_crowd()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers = supervised_workers(2) if settings.EMBEDDED_BROKER else nullcontext()
    with workers, suppress(KeyboardInterrupt):
        server.run([listener])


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
    sys.setswitchinterval(0.0005)
    gc.freeze()  # or a full collection would visit every library's objects, and stall everyone
