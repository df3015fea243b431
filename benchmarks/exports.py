"""The jokes of a `.jsonl` file from `humorlab export_corpus`."""

import json
import random
from pathlib import Path

from modeling.examples import Example, Triple


def read_export(path: Path, split: str | None = None) -> list[Example]:
    """Those of one split, or all, in a fixed random order."""
    with path.open(encoding="utf-8") as lines:
        jokes = [
            Example(row["setup"], row["punchline"], tuple(Triple(*t) for t in row["triples"]))
            for row in map(json.loads, lines)
            if split in (None, row["split"])
        ]
    return random.Random(0).sample(jokes, len(jokes))
