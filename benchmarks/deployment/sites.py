"""A throwaway site on loopback, driven by its commands and inspected with plain SQL."""

import json
import random
import sqlite3
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg

from modeling.corpus.splitting import Pair
from tests import services
from tests.processes import MANAGE, Installation, answers, free_port, wait_until
from tests.services import Service

DATABASES = ("sqlite", "postgresql")  # with the embedded broker, and with Redis
SYSTEMS = ("human", "a", "b", "c", "d")
SYLLABLES = [first + second for first in "bdfglmnprstvz" for second in "aeiou"]


class Site:
    def __init__(self, folder: Path, database: Service | None, broker: Service | None) -> None:
        self.folder, self.database, self.broker = folder, database, broker
        behind = {"DATABASE_URL": database, "CELERY_BROKER_URL": broker}
        urls = {name: service.url for name, service in behind.items() if service}
        self.humorlab = Installation(folder / "home", OMP_NUM_THREADS="1", **urls)
        self.port = free_port()
        self.processes: list[subprocess.Popen[bytes]] = []

    def start(self, *arguments: object) -> subprocess.Popen[bytes]:
        command = [sys.executable, str(MANAGE), *map(str, arguments)]
        process = subprocess.Popen(command, env=self.humorlab.environment, stdout=sys.stderr)
        self.processes.append(process)
        return process

    def serve(self) -> subprocess.Popen[bytes]:
        server = self.start("serve", "--port", self.port)
        wait_until(lambda: answers(self.port))
        return server

    def stop(self) -> None:
        for process in self.processes:
            process.terminate()
            process.wait()

    def query(self, statement: str) -> list[Any]:
        connection: Any
        if self.database:
            connection = psycopg.connect(self.database.url, autocommit=True)
        else:
            path = self.humorlab.home / "humorlab.sqlite3"
            connection = sqlite3.connect(path, timeout=30, isolation_level=None)
        with closing(connection):
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def open_study(self, jokes: Sequence[Pair], places: int) -> str:
        """The path of the open link of a study of the paper's size: 200 items for each place.

        Each system answers with other jokes' punchlines.
        """
        rows = [
            {"setup": joke.setup, "system": system, "punchline": jokes[at - shift].punchline}
            for shift, system in enumerate(SYSTEMS)
            for at, joke in enumerate(jokes)
        ]
        self.humorlab("import_outputs", "rated", write_lines(self.folder / "outputs.jsonl", rows))
        options = ["--corpus=rated", "--open-link", "--allow-offensive", f"--raters={places}"]
        self.humorlab("create_study", "crowd", *options, "--seed=0")
        [(token,)] = self.query("SELECT join_token FROM evaluation_study")
        return f"/join/{token}/"


@contextmanager
def new_site(database: str, within: Path | None = None) -> Iterator[Site]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="humorlab-", dir=within)))
        site = Site(folder, None, None)
        if database == "postgresql":
            server = stack.enter_context(services.postgresql(within=within))
            site = Site(folder, server, stack.enter_context(services.redis()))
        stack.callback(site.stop)
        yield site


def made_up_jokes(count: int) -> list[Pair]:
    """Nonsense of a joke's length, in words with the skewed frequencies of real ones."""
    chance = random.Random(0)

    def words(length: int) -> str:
        ranks = [int(30_000 ** chance.random()) for _ in range(length)]
        return " ".join(SYLLABLES[rank % 65] + SYLLABLES[rank // 65 % 65] for rank in ranks)

    return [Pair(f"Why {words(chance.randint(6, 14))}?", f"It {words(7)}.") for _ in range(count)]


def write_lines(path: Path, rows: Iterable[object]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
