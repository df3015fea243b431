"""A contender in a process of its own, which loads once and then answers requests.

Peers' scripts import this file too, so it needs only the standard library.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]


@contextmanager
def contender(
    python: Path | str, module: str, *arguments: object, **settings: str
) -> Iterator[Callable[..., Any]]:
    """A function that passes its keywords to the one that `module` gave to `answer_with`."""
    command = [python, "-m", module, *map(str, arguments)]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, **pipes) as process:
        assert process.stdin
        assert process.stdout
        requests, answers = process.stdin, process.stdout

        def ask(**request: object) -> Any:
            print(json.dumps(request), file=requests, flush=True)
            return json.loads(answers.readline())

        # Its loading must be over before anything is timed.
        if not answers.readline():
            sys.exit(f"{module} did not start.")
        yield ask


def answer_with(function: Callable[..., object]) -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        print(json.dumps(function(**json.loads(line))), flush=True)
