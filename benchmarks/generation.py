"""`humorlab generate` on 5,000 set-ups, beside the bare search that its workers run."""

import sys
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.comparing import Comparison, interleave
from benchmarks.contenders import contender
from benchmarks.options import Options

UNIT = "set-ups/s"


def compare(options: Options) -> Iterator[Comparison]:
    with (
        TemporaryDirectory(prefix="humorlab-benchmark-") as home,
        contender(
            sys.executable,
            "benchmarks.generating",
            options.jokes,
            HUMORLAB_HOME=home,
            DATABASE_URL="",
            CELERY_BROKER_URL="",
            DJANGO_SETTINGS_MODULE="humorlab.settings",
        ) as generate,
    ):
        contenders = {str(count): partial(generate, workers=count) for count in range(3)}
        bare, one, two = interleave(contenders, options.rounds).values()
    yield Comparison("generate, one worker", "the bare search", UNIT, one, bare, 0.9)
    yield Comparison("generate, two workers", "one worker", UNIT, two, one, 1.7)
