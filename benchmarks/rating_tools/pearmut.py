"""Pearmut, with a slider for each criterion. It writes a rating, but does not sync it."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.client import Client
from benchmarks.deployment.tab import CRITERIA
from benchmarks.rating_tools.tool import RATERS, SCORE, Item, RatingPage, running
from tests.processes import free_port

CAMPAIGN = "jokes"
USERS = [f"rater{number}" for number in range(RATERS)]


class Pearmut:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.client, users = folder, Client(port), iter(USERS)
        self.rater = {"campaign_id": CAMPAIGN, "user_id": next(users)}
        self.shown = self.client.post_json("/get-next-item", self.rater).json()
        link = f"http://127.0.0.1:{port}/annotate?campaign_id={CAMPAIGN}&user_id="
        self.page = RatingPage(lambda: link + next(users), ".output_src", _score)

    def rate(self) -> None:
        """What its page sends."""
        [system] = self.shown["payload"][0]["tgt"]
        scores = {"score": None, "sliders": dict.fromkeys(CRITERIA, SCORE), "error_spans": []}
        payload = {
            "annotation": [{system: scores}],
            "actions": [{"time": time.time(), "action": a} for a in ("load", *CRITERIA, "submit")],
            "item": self.shown["payload"],
        }
        response = {**self.rater, "item_i": self.shown["info"]["item_i"], "payload": payload}
        self.client.post_json("/log-response", response)
        self.shown = self.client.post_json("/get-next-item", self.rater).json()

    def stored(self) -> int:
        return (self.folder / f"data/annotations/{CAMPAIGN}.jsonl").read_bytes().count(b"\n")


@contextmanager
def serving(programs: Path, items: Sequence[Item]) -> Iterator[Pearmut]:
    sliders = [{"name": name, "min": 1, "max": 5, "step": 1} for name in CRITERIA]
    info = {"assignment": "task-based", "protocol": "DA", "sliders": sliders, "users": USERS}
    task = [[{"item_id": i.id, "src": i.setup, "tgt": {i.system: i.punchline}}] for i in items]
    campaign = {"campaign_id": CAMPAIGN, "info": info, "data": [task] * RATERS}
    with TemporaryDirectory(prefix="humorlab-pearmut-") as name:
        folder, port = Path(name), free_port()
        (folder / "campaign.json").write_text(json.dumps(campaign))
        add = [programs / "pearmut", "add", folder / "campaign.json"]
        subprocess.run(add, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        # `pearmut run` would listen on every interface.
        options = ["--host=127.0.0.1", f"--port={port}", "--no-access-log"]
        options.append("--timeout-keep-alive=600")  # our client does not reconnect
        with running([programs / "uvicorn", "pearmut.app:app", *options], folder, port):
            yield Pearmut(folder, port)


def _score(page: Page) -> None:
    for slider in page.locator("input[data-slider]").all():
        slider.fill(str(SCORE))
    page.focus("#button_next")
