"""What a rater's browser sends, from the open link to the last rating."""

import json
import re
import secrets
from typing import Any

from benchmarks.client import JSON, Client

CRITERIA = ("grammar", "coherency", "funniness")
FILES = ("/static/humorlab.css", "/static/outbox.js", "/static/rater.js")
FEWEST_AHEAD = 13  # cards in hand, below which the page's script asks for more


class Tab:
    """Opening one takes a place, and goes on to the first joke."""

    def __init__(self, client: Client, open_link: str) -> None:
        self.client = client
        client.get(open_link)
        consent = {"participant": secrets.token_hex(8), "consent": "on"}
        self.link = client.post(open_link, consent).location
        for path in (self.link, *FILES):
            client.get(path)
        client.post(self.link, {"position": 1})
        [deck] = map(json.loads, re.findall(r'id="deck".*?>(.*?)<', client.get(self.link).text))
        self.total, self.rated = sum(deck["sizes"]), 0
        self.items: dict[int, str] = {}
        self._learn(deck)

    def rate(self, scores: dict[str, int]) -> str:
        """The item, once its rating is acknowledged."""
        position = self.rated + 1
        fields = {**scores, "item": self.items[position], "revision": 1, "seconds": 5}
        if min(position + FEWEST_AHEAD, self.total) not in self.items:
            fields["deck"] = "on"
        if deck := self.client.post(self.link, fields, accept=JSON).json()["deck"]:
            self._learn(deck)
        self.rated = position
        return self.items[position]

    def _learn(self, deck: dict[str, Any]) -> None:
        self.items |= {card["position"]: card["id"] for card in deck["cards"]}
