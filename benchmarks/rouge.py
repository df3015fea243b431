"""`humorlab rouge` on 4 systems × 10,000 outputs, beside a bare rouge-score loop.

Both are whole processes. The loop is handed its texts, and gives no intervals, tests or copies.
"""

import json
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing

from benchmarks.comparing import Comparison, interleave
from benchmarks.options import Options
from benchmarks.scale.homes import MANAGE, Home, new_home
from benchmarks.scale.sizes import NAME, Size

SIZE = Size(train=78_000, test=10_000, systems=5)
MOST_ROUNDS = 3  # A round takes ten seconds.
PEER = "a rouge-score loop"
BARE_LOOP = """
import json, sys
from rouge_score.rouge_scorer import RougeScorer
scorer = RougeScorer(["rouge1", "rouge2", "rougeL"])
scores = [scorer.score(*pair) for pair in json.load(open(sys.argv[1]))]
"""
PAIRS = """
SELECT joke.punchline, output.punchline
FROM evaluation_output output JOIN evaluation_joke joke ON joke.id = output.joke_id
"""


def compare(options: Options) -> Iterator[Comparison]:
    with new_home() as home:
        home.call("filling", "fill_corpus", SIZE, str(options.jokes))
        pairs = home.folder / "pairs.json"
        with closing(sqlite3.connect(home.folder / "humorlab.sqlite3")) as database:
            pairs.write_text(json.dumps(database.execute(PAIRS).fetchall()))

        def first_run() -> float:
            shutil.rmtree(home.folder / "scores", ignore_errors=True)
            return _seconds(home, MANAGE, "rouge", NAME)

        contenders = {
            "loop": lambda: _seconds(home, "-c", BARE_LOOP, pairs),
            "first": first_run,
            "later": lambda: _seconds(home, MANAGE, "rouge", NAME),
        }
        seconds = interleave(contenders, min(options.rounds, MOST_ROUNDS))
    yield Comparison("rouge, the first time", PEER, "s", seconds["first"], seconds["loop"], 1)
    yield Comparison("rouge, after that", PEER, "s", seconds["later"], seconds["loop"], 5)


def _seconds(home: Home, *arguments: object) -> float:
    began = time.perf_counter()
    home.python(*arguments)
    return time.perf_counter() - began
