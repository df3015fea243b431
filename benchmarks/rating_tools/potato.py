"""Potato, with a Likert scale for each criterion."""

import json
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.client import Client
from benchmarks.deployment.sites import write_lines
from benchmarks.deployment.tab import CRITERIA
from benchmarks.rating_tools.tool import SCORE, Item, running
from tests.processes import free_port

SCALE = {"annotation_type": "likert", "size": 5, "min_label": "Not at all", "max_label": "Very"}
CONFIGURATION = {
    "annotation_task_name": "Jokes",
    "task_dir": ".",
    "output_annotation_dir": "ratings",
    "data_files": ["items.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "annotation_schemes": [SCALE | {"name": name, "description": name} for name in CRITERIA],
}


class Potato:
    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.client = folder, Client(port)
        self.client.post("/register", {"email": "rater", "pass": secrets.token_hex(16)})
        self._load()

    def rate(self) -> None:
        """What its page sends, with one save for all three scales."""
        scores = {f"{name}:{SCORE}": str(SCORE) for name in CRITERIA}
        self.client.post_json("/updateinstance", self.shown | {"annotations": scores})
        self.client.post_json("/annotate", self.shown | {"action": "next_instance"})
        self._load()

    def stored(self) -> int:
        state = json.loads((self.folder / "ratings/rater/user_state.json").read_text())
        return len(state["instance_id_to_label_to_value"])

    def _load(self) -> None:
        [shown] = re.findall(r'name="instance_id".*? value="(.+?)"', self.client.get("/").text)
        self.shown = {"instance_id": shown}


@contextmanager
def serving(programs: Path, items: Sequence[Item]) -> Iterator[Potato]:
    with TemporaryDirectory(prefix="humorlab-potato-") as name:
        folder, port = Path(name), free_port()
        rows = ({"id": item.id, "text": f"{item.setup} {item.punchline}"} for item in items)
        write_lines(folder / "items.jsonl", rows)
        (folder / "task.yaml").write_text(json.dumps(CONFIGURATION))
        options = ["--host=127.0.0.1", f"--port={port}"]
        with running([programs / "potato", "start", "task.yaml", *options], folder, port):
            yield Potato(folder, port)
