"""Time `import_jokes` on a file, or on a larger corpus made from it, beside another writer.

python -m benchmarks.importing JOKES [--copies N]
"""

import json
import random
import re
import resource
import sqlite3
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.scale.homes import MANAGE, Home, new_home
from modeling.corpus.reading import Gathered, read_jokes

WORD = re.compile(r"[a-z]+")
COMMON_WORDS = 50  # these stay, and with them frames such as "What do you call"
NEIGHBOURS = 50


def enlarge(source: Path, copies: int, path: Path) -> None:
    """Each copy swaps words for others of like frequency, so it has retellings of its own only."""
    gathered = Gathered()
    gathered.add(read_jokes(source))
    jokes = gathered.jokes.values()
    counts = Counter(word for joke in jokes for word in WORD.findall(" ".join(joke).lower()))
    words = [word for word, _ in counts.most_common()][COMMON_WORDS:]
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            draw, swaps = random.Random(copy), {}
            for start in range(0, len(words), NEIGHBOURS):
                block = words[start : start + NEIGHBOURS]
                swaps.update(zip(block, draw.sample(block, len(block)), strict=True))
            for joke in jokes:
                record = {part: swap(text, swaps) for part, text in joke._asdict().items()}
                print(json.dumps(record), file=file)


def swap(text: str, swaps: dict[str, str]) -> str:
    return WORD.sub(lambda word: swaps.get(word[0], word[0]), text.lower())


def measure(source: Path, home: Home) -> None:
    home.python(MANAGE, "migrate", "-v0")
    database = sqlite3.connect(home.folder / "humorlab.sqlite3", timeout=60, isolation_level=None)
    before, waits = resource.getrusage(resource.RUSAGE_CHILDREN), []
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(home.python, MANAGE, "import_jokes", "timed", source)
        while not importing.done():
            asked = time.monotonic()
            database.execute("BEGIN IMMEDIATE")
            waits.append(time.monotonic() - asked)
            database.execute("COMMIT")
            time.sleep(0.05)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{importing.result()}{cpu:.0f} CPU s, {after.ru_maxrss / 1024:.0f} MB at the peak; "
        f"another writer waited at most {max(waits) * 1000:.0f} ms in {len(waits)} tries"
    )


def main() -> None:
    parser = ArgumentParser(description="Time `import_jokes` on SQLite, beside another writer.")
    parser.add_argument("jokes", type=Path)
    parser.add_argument("--copies", type=int, help="import so many varied copies of the jokes")
    options = parser.parse_args()
    with new_home() as home:
        source = home.folder / "enlarged.jsonl" if options.copies else options.jokes
        if options.copies:
            enlarge(options.jokes, options.copies, source)
        measure(source, home)


if __name__ == "__main__":
    main()
