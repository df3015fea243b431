"""Time every staff page and command at each size, and print a table for each database.

python -m benchmarks.scale JOKES.jsonl [--size NAME]... [--database NAME]... [--only PATTERN]
"""

import json
import sys
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path

from benchmarks.scale.homes import new_home
from benchmarks.scale.sizes import SIZES, Cost
from tests.services import postgresql

DATABASES = ["sqlite", "postgresql"]


def main() -> None:
    parser = ArgumentParser(description="Time every staff page and command at each size.")
    parser.add_argument("jokes", type=Path, help="a .jsonl file from `humorlab export_corpus`")
    parser.add_argument("--size", action="append", choices=SIZES, help="default: all")
    parser.add_argument("--database", action="append", choices=DATABASES, help="default: both")
    parser.add_argument("--only", default="", metavar="PATTERN", help="steps whose names match")
    options = parser.parse_args()
    for database in options.database or DATABASES:
        sizes = options.size or SIZES
        columns = [_costs(database, size, options.jokes, options.only) for size in sizes]
        print(f"\n| {database}: CPU s, queries, peak MB | {' | '.join(sizes)} |")
        print(f"|{' --- |' * (1 + len(sizes))}")
        for costs in zip(*columns, strict=True):
            print(f"| {costs[0].step} | {' | '.join(map(str, costs))} |", flush=True)


def _costs(database: str, size: str, jokes: Path, only: str) -> list[Cost]:
    print(f"Measuring {size} on {database}.", file=sys.stderr)
    with ExitStack() as stack:
        url = stack.enter_context(postgresql(fsync=False)).url if database == "postgresql" else ""
        home = stack.enter_context(new_home(url))
        home.call("filling", "fill", SIZES[size], str(jokes))
        lines = home.call("measuring", "measure", SIZES[size], only).splitlines()
    return [Cost(**json.loads(line)) for line in lines]


if __name__ == "__main__":
    main()
