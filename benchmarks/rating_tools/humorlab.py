"""HumorLab as it comes: `serve` on SQLite, which syncs every rating to the disk."""

import json
from collections.abc import Sequence

from playwright.sync_api import Page

from benchmarks.client import Client
from benchmarks.deployment.sites import Site
from benchmarks.deployment.tab import CRITERIA, Tab
from benchmarks.rating_tools.tool import RATERS, SCORE, Item, RatingPage
from modeling.corpus.splitting import Pair


class HumorLab:
    def __init__(self, site: Site, jokes: Sequence[Pair]) -> None:
        self.site, self.open_link = site, site.open_study(jokes, places=RATERS)
        site.serve()
        self.tab = Tab(Client(site.port), self.open_link)
        self.page = RatingPage(self._new_link, ".joke", _score)

    def items(self) -> list[Item]:
        """In the first rater's order."""
        rows = self.site.query("SELECT id, system, setup, punchline FROM evaluation_item")
        items = {row[0]: Item(*row) for row in rows}
        [(batches,)] = self.site.query("SELECT batches FROM evaluation_place WHERE number = 1")
        return [items[id_] for batch in json.loads(batches) for id_ in batch]

    def rate(self) -> None:
        self.tab.rate(dict.fromkeys(CRITERIA, SCORE))

    def stored(self) -> int:
        return len(self.site.query("SELECT id FROM evaluation_rating"))

    def _new_link(self) -> str:
        tab = Tab(Client(self.site.port), self.open_link)
        return f"http://127.0.0.1:{self.site.port}{tab.link}"


def _score(page: Page) -> None:
    page.keyboard.type(str(SCORE) * len(CRITERIA))
