"""What the rating benchmark needs of a tool."""

import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page

from tests.processes import wait_until
from tests.services import is_open

RATERS = 5
SCORE = 4


@dataclass(frozen=True)
class Item:
    id: str
    system: str
    setup: str
    punchline: str


@dataclass(frozen=True)
class RatingPage:
    """`score` fills in the scales, so that Enter goes on. `joke` selects the text that changes."""

    new_link: Callable[[], str]
    joke: str
    score: Callable[[Page], None]


@contextmanager
def running(command: Sequence[object], folder: Path, port: int) -> Iterator[None]:
    """A peer's server. It may keep compiled modules, as an installation does."""
    log, environment = folder / "server.log", os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*map(str, command)], cwd=folder, env=environment, stdout=output, stderr=output
        ) as server,
    ):
        try:
            wait_until(lambda: server.poll() is not None or is_open(port))
            if server.poll() is not None:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text()}")
            yield
        finally:
            server.kill()
