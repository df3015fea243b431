"""Break a throwaway site on purpose, and count what is lost. The servers' logs go to stderr.

python -m benchmarks.deployment.faults sqlite|postgresql [--rounds 20]
"""

import argparse
import errno
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.deployment.crowd import Crowd
from benchmarks.deployment.sites import DATABASES, Site, made_up_jokes, new_site, write_lines
from modeling.corpus.splitting import Pair
from tests.processes import answers, wait_until
from tests.services import Service

OUTPUTS = """
    SELECT joke.key, output.punchline FROM evaluation_output output
    JOIN evaluation_joke joke ON joke.id = output.joke_id WHERE output.checkpoint_id IS NOT NULL
"""
WAITING, RUNNING, DONE = (
    f"SELECT claim FROM evaluation_chunk WHERE state = '{state}'"
    for state in ("waiting", "running", "done")
)
DROPPED_TWICE = "SELECT 1 FROM evaluation_chunk WHERE attempts > 1 AND state <> 'done'"
ACTIVE = "SELECT 1 FROM evaluation_job WHERE state = 'active'"
Findings = dict[str, int]
chance = random.Random(0)


class Run:
    def __init__(self, site: Site) -> None:
        self.site, self.failed = site, False
        self.open_link = site.open_study(made_up_jokes(60), places=200)
        jokes = write_lines(site.folder / "jokes.jsonl", map(Pair._asdict, made_up_jokes(3500)))
        site.humorlab("import_jokes", "jokes", jokes, "--test", 3000)
        site.humorlab("train", "jokes", "--model", "gru", "--preset", "demo")
        self.worker = site.start("worker")
        site.humorlab("generate", "jokes")
        self.unbroken = sorted(site.query(OUTPUTS))

    def report(self, fault: str, **findings: int) -> None:
        self.failed |= any(findings.get(bad) for bad in ("lost", "doubled", "changed_outputs"))
        self.failed |= findings.get("seconds_to_finish", 0) > 60
        print(f"{fault}: {findings}", flush=True)

    @contextmanager
    def amid_rating(self, fault: str) -> Iterator[tuple[Crowd, Findings]]:
        """Once the block ends, ratings must flow again. It may add findings of its own."""
        crowd = Crowd(self.site, self.open_link, pace=0.1)
        findings: Findings = {}
        with crowd.rating(raters=10):
            await_ratings(crowd)
            yield crowd, findings
            await_ratings(crowd)
        self.report(fault, **crowd.audit(), retried=len(crowd.failures), **findings)

    def begin_generating(self) -> None:
        self.site.query("DELETE FROM evaluation_output WHERE checkpoint_id IS NOT NULL")
        generate = self.site.start("generate", "jokes")
        wait_until(lambda: generate.poll() is not None or self.site.query(RUNNING))
        generate.terminate()  # it only watches, and the job goes on

    def changed_outputs(self) -> int:
        """Once the job has ended: how many are missing, doubled or unlike an unbroken run's."""
        wait_until(lambda: not self.site.query(ACTIVE), pause=0.5)
        outputs = self.site.query(OUTPUTS)
        return len(set(self.unbroken) ^ set(outputs)) + len(outputs) - len(set(outputs))

    def kill_workers(self, rounds: int) -> None:
        """Several in each job, so that their half minutes of silence overlap."""
        dropped: set[object] = set()  # claims; a kill between two chunks is not a round
        waits, changed = [], 0
        while len(dropped) < rounds:
            self.begin_generating()
            while len(dropped) < rounds and self.can_bear_a_kill():
                self.kill_worker()
                killed = time.monotonic()
                dropped.update(self.site.query(RUNNING))
                self.worker = self.site.start("worker")
            changed += self.changed_outputs()
            waits.append(time.monotonic() - killed)
        fault = f"kill -9 on the worker, {len(dropped)} times with a chunk in hand"
        self.report(fault, changed_outputs=changed, seconds_to_finish=round(max(waits)))

    def can_bear_a_kill(self) -> bool:
        """A job stops, as it should, if one chunk's worker dies three times."""
        return len(self.site.query(WAITING)) > 1 and not self.site.query(DROPPED_TWICE)

    def kill_worker(self) -> None:
        """Once it has stored a chunk, so that it dies amid generation and not amid starting."""
        done = len(self.site.query(DONE))
        wait_until(lambda: len(self.site.query(DONE)) > done)
        time.sleep(chance.uniform(0, 0.3))
        self.worker.kill()
        self.worker.wait()

    def kill_servers(self, rounds: int) -> None:
        server = self.site.serve()
        with self.amid_rating(f"kill -9 on the server, {rounds} times") as (crowd, _):
            for _ in range(rounds):
                time.sleep(chance.uniform(0, 0.5))
                server.kill()
                server.wait()
                server = self.site.serve()
                await_ratings(crowd)

    def restart(self, name: str, service: Service) -> None:
        with self.amid_rating(f"a crash and restart of {name}") as (_, findings):
            self.begin_generating()
            service.crash()
            time.sleep(10)
            service.start()
            self.resume(findings)

    def fill_disk(self, disk: Path) -> None:
        self.site.serve()
        with self.amid_rating("a full disk") as (crowd, findings):
            self.begin_generating()
            with full(disk):
                wait_until(lambda: len(crowd.failures) > 100, seconds=300)
                findings["health_said_so"] = not answers(self.site.port)
            if self.site.database and self.site.database.process.poll() is not None:
                findings["postgresql_needed_starting"] = True
                self.site.database.start()
            self.resume(findings)

    def resume(self, findings: Findings) -> None:
        mended = time.monotonic()
        wait_until(lambda: answers(self.site.port))
        if self.site.query("SELECT 1 FROM evaluation_job WHERE state = 'failed'"):
            findings["generate_needed_running_again"] = True
            self.site.humorlab("generate", "jokes")
        findings["changed_outputs"] = self.changed_outputs()
        findings["seconds_to_finish"] = round(time.monotonic() - mended)


def await_ratings(crowd: Crowd) -> None:
    enough = len(crowd.acknowledged) + 100
    wait_until(lambda: len(crowd.acknowledged) >= enough)


@contextmanager
def small_disk() -> Iterator[Path]:
    with TemporaryDirectory(prefix="humorlab-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(disk: Path) -> Iterator[None]:
    with (disk / "ballast").open("wb", buffering=0) as ballast:
        try:
            while ballast.write(bytes(4096)):
                pass
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
    yield
    (disk / "ballast").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=DATABASES)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    if os.geteuid():
        sys.exit("Run this as root, which it takes to mount a small disk.")

    with small_disk() as disk, new_site(options.database, within=disk) as site:
        cramped = Run(site)
        cramped.fill_disk(disk)
    with new_site(options.database) as site:
        run = Run(site)
        run.kill_workers(options.rounds)
        run.kill_servers(options.rounds)
        if site.database and site.broker:
            run.restart("PostgreSQL", site.database)
            run.restart("Redis", site.broker)
    sys.exit(run.failed or cramped.failed)


if __name__ == "__main__":
    main()
