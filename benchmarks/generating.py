"""Generation as a contender, in an empty home. The argument is the file of jokes.

The model is the `laptop` Transformer, trained just long enough to end its punchlines.
"""

# ruff: noqa: E402, for Django must be set up before its tables are imported

import subprocess
import sys
import time
from dataclasses import replace

import django

django.setup()

from benchmarks.contenders import answer_with
from benchmarks.scale.filling import fill_corpus
from benchmarks.scale.sizes import NAME, Size
from evaluation.jobs.supervisor import supervised_workers
from evaluation.models import Split, Worker
from evaluation.systems.decoding import one_thread, writer_for
from evaluation.systems.generation import SETUPS_PER_CHUNK
from evaluation.systems.training import Training, train
from humorlab.home import prepare_home
from modeling.presets import LAPTOP, PRESETS

SIZE = Size(train=6400, test=5000, systems=1)
STEP = replace(LAPTOP.first_step, updates=100, warm_up=20)
BRIEF = replace(LAPTOP, name="brief", first_step=STEP, second_step=replace(STEP, updates=1))


def setups_a_second(workers: int) -> float:
    return SIZE.test / (through_workers(workers) if workers else bare_search())


def bare_search() -> float:
    jokes = [joke.example() for joke in corpus.jokes.filter(split=Split.TEST)]
    writer, started = writer_for(system), time.perf_counter()
    with one_thread():
        writer.punchlines(jokes)
    return time.perf_counter() - started


def through_workers(count: int) -> float:
    """The whole command's seconds, once the workers have loaded the model."""
    with supervised_workers(count):
        while Worker.objects.alive().count() < count:
            time.sleep(0.1)
        generate(f"--limit={count * SETUPS_PER_CHUNK}")
        return generate()


def generate(*options: str) -> float:
    system.outputs.all().delete()
    command = [sys.executable, "-m", "humorlab", "generate", NAME, *options]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    prepare_home()
    corpus = fill_corpus(SIZE, sys.argv[1])
    PRESETS[BRIEF.name] = BRIEF
    plan = Training("transformer", "transformer", BRIEF.name, seed=1)
    system = train(corpus, plan, on_progress=lambda _: None)
    answer_with(setups_a_second)
