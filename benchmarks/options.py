"""What every benchmark is given."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """`jokes` is a `.jsonl` file from `humorlab export_corpus`, with splits and triples."""

    jokes: Path
    tokenizer: Path | None
    rounds: int
