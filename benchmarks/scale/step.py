"""One timed thing: a command, a page, or the jobs that a page started."""

import io
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.core.management import call_command
from django.utils.module_loading import import_string

from evaluation.jobs.claims import claim
from evaluation.jobs.control import waiting_chunks
from evaluation.jobs.kinds import KINDS


@dataclass(frozen=True)
class Step:
    name: str
    run: Callable[[], object]
    repeatable: bool = False
    prepare: Callable[[], object] = lambda: None


def command(name: str, line: str) -> Step:
    output = {"stdout": io.StringIO(), "stderr": io.StringIO()}
    return Step(name, lambda: call_command(*shlex.split(line), **output))


def page(name: str, send: Callable[..., Any], address: str, /, **fields: object) -> Step:
    def run() -> None:
        response = send(address, fields, follow=True)
        if response.status_code != 200 or b"notice error" in response.getvalue():
            raise RuntimeError(f"{address} failed, with status {response.status_code}.")

    return Step(f"page {name}", run, repeatable=True)


def run_jobs() -> None:
    """In this process, where their time is counted, and where a failure is raised."""
    chunks = list(waiting_chunks().values_list("pk", flat=True))
    if not chunks:
        raise RuntimeError("No job was started.")
    for work in filter(None, map(claim, chunks)):
        work.finish(import_string(KINDS[work.chunk.job.kind].handler)(work))
