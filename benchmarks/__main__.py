"""Run each comparison side by side, and print medians and ratios."""

import argparse
import importlib
from pathlib import Path
from statistics import median

from benchmarks.comparing import Comparison
from benchmarks.options import Options

BENCHMARKS = ("rating", "decoding", "training", "generation", "rouge", "startup")
HEADING = """\
| what | beside | unit | HumorLab | the other | ratio | target |
| --- | --- | --- | ---: | ---: | ---: | ---: |"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("jokes", type=Path, help="a .jsonl file from `humorlab export_corpus`")
    parser.add_argument("--only", action="append", choices=BENCHMARKS)
    parser.add_argument("--tokenizer", type=Path, help="BPEmb's; default: learn one of that size")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    options = Options(given.jokes.resolve(), given.tokenizer, given.rounds)
    print(HEADING)
    for name in given.only or BENCHMARKS:
        for comparison in importlib.import_module(f"benchmarks.{name}").compare(options):
            print(_row(comparison), flush=True)


def _row(comparison: Comparison) -> str:
    figures = (f"{median(side):,.4g}" for side in (comparison.ours, comparison.theirs))
    missed = ", **missed**" if comparison.ratio < comparison.target else ""
    names = comparison.what, comparison.peer, comparison.unit
    verdict = f"{comparison.ratio:.2f}", f"{comparison.target:g}{missed}"
    return f"| {' | '.join([*names, *figures, *verdict])} |"


if __name__ == "__main__":
    main()
