"""Each step runs in a fork of a process that has loaded the site, so its peak memory is its own."""

import json
import multiprocessing
import re
import resource
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import psutil
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from benchmarks.scale.sizes import NAME, Cost, Size
from benchmarks.scale.step import Step
from benchmarks.scale.steps import steps

# A quick page is asked for again, so that compiling its templates does not count.
REPEATED_UNDER_SECONDS = 0.5


def measure(size: Size, only: str) -> None:
    """Prints a line of JSON for each step whose name matches."""
    client = Client(HTTP_HOST="localhost")
    staff, _ = User.objects.get_or_create(username=NAME, is_superuser=True, is_staff=True)
    client.force_login(staff)
    client.get("/dashboard/")
    chosen = [step for step in steps(size, client) if re.search(only, step.name)]
    for step in chosen:
        client.force_login(staff)  # A restored backup has no sessions.
        connection.close()
        process = multiprocessing.get_context("fork").Process(target=_print_cost, args=[step])
        process.start()
        process.join()
        if process.exitcode:
            raise RuntimeError(f"The step {step.name!r} failed.")


def _print_cost(step: Step) -> None:
    step.prepare()
    cost = _cost(step)
    if step.repeatable and cost.seconds < REPEATED_UNDER_SECONDS:
        cost = _cost(step)
    print(json.dumps(asdict(cost)), flush=True)


def _cost(step: Step) -> Cost:
    queries = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    server = _server_seconds()
    with connection.execute_wrapper(count):
        began = time.process_time() + server()
        step.run()
        seconds = time.process_time() + server() - began
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Cost(step.name, seconds, queries, kilobytes / 1024)


def _server_seconds() -> Callable[[], float]:
    """A clock of the CPU time that PostgreSQL has spent on this connection."""
    if connection.vendor != "postgresql":
        return lambda: 0.0
    with connection.cursor() as cursor:
        cursor.execute("SET max_parallel_workers_per_gather = 0")  # They would escape the clock.
    backend = psutil.Process(connection.connection.info.backend_pid)
    return lambda: sum(backend.cpu_times()[:2])
