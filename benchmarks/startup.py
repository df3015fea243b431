"""`humorlab --help` beside `import torch`, each in a new process."""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.comparing import Comparison, interleave
from benchmarks.options import Options

HELP = [str(Path(sysconfig.get_path("scripts"), "humorlab")), "--help"]
IMPORT = [sys.executable, "-c", "import torch"]


def compare(options: Options) -> Iterator[Comparison]:
    contenders = {"ours": partial(_milliseconds, HELP), "theirs": partial(_milliseconds, IMPORT)}
    interleave(contenders, 1)  # fills the disk's cache, and compiles what is not compiled
    times = interleave(contenders, options.rounds)
    yield Comparison("humorlab --help", "import torch", "ms", times["ours"], times["theirs"], 2)


def _milliseconds(command: list[str]) -> float:
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    began = time.perf_counter()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - began) * 1000
