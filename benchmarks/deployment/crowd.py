"""Raters in threads, who retry as the rating page does and remember what was acknowledged."""

import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException

from benchmarks.client import JSON, Client, Reply
from benchmarks.deployment.sites import Site
from benchmarks.deployment.tab import CRITERIA, Tab

STORED = """
    SELECT rater.token, rating.item_id, CAST(rating.scores AS text)
    FROM evaluation_rating rating JOIN evaluation_rater rater ON rater.id = rating.rater_id
"""


class StoppedError(Exception):
    pass


class Crowd:
    """Each rater gives a rating every `pace` seconds on average."""

    def __init__(self, site: Site, open_link: str, *, pace: float) -> None:
        self.site, self.open_link, self.pace = site, open_link, pace
        self.stopped = threading.Event()
        self.acknowledged: dict[tuple[str, str], dict[str, int]] = {}
        self.rating_seconds: list[float] = []
        self.page_seconds: list[float] = []
        self.failures: list[str] = []

    @contextmanager
    def rating(self, raters: int, arriving_over: float = 0) -> Iterator[None]:
        threads = [
            threading.Thread(target=self._rate, args=[number, arriving_over * number / raters])
            for number in range(raters)
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self.stopped.set()
            for thread in threads:
                thread.join()

    def audit(self) -> dict[str, int]:
        """How many acknowledged ratings are missing or changed, and how many are there twice."""
        rows = self.site.query(STORED)
        stored = {(f"/r/{token}/", item): json.loads(scores) for token, item, scores in rows}
        return {
            "acknowledged": len(self.acknowledged),
            "lost": sum(stored.get(key) != scores for key, scores in self.acknowledged.items()),
            "doubled": len(rows) - len(stored),
        }

    def wait(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise StoppedError

    def _rate(self, number: int, delay: float) -> None:
        chance, client = random.Random(number), RetryingClient(self)
        with suppress(StoppedError):
            self.wait(delay)
            while True:
                tab, due = Tab(client, self.open_link), time.monotonic()
                for _ in range(tab.total):
                    # A timetable, so that a slow server gets no fewer ratings.
                    due += self.pace * chance.uniform(0.5, 1.5)
                    self.wait(due - time.monotonic())
                    scores = {name: chance.randint(1, 5) for name in CRITERIA}
                    self.acknowledged[tab.link, tab.rate(scores)] = scores
        client.connection.close()


class RetryingClient(Client):
    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd.site.port)
        self.crowd = crowd

    def send(self, path: str, body: str | None, headers: dict[str, str]) -> Reply:
        crowd, began = self.crowd, time.monotonic()
        while True:
            try:
                reply = super().send(path, body, headers)
            except (OSError, HTTPException) as error:
                crowd.failures.append(repr(error))
                self.connection.close()
                crowd.wait(0.5)
            else:
                times = crowd.rating_seconds if JSON in headers.values() else crowd.page_seconds
                times.append(time.monotonic() - began)
                return reply
