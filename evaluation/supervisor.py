"""Processes that a command starts for itself, restarts when they die and stops when it ends."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

SECONDS_TO_STOP = 10

logger = logging.getLogger(__name__)


@contextmanager
def supervised(commands: Sequence[Sequence[str]], pass_fds: Sequence[int] = ()) -> Iterator[None]:
    """Each is a `humorlab` command that calls `stop_with_supervisor`."""
    stopped = threading.Event()
    threads = [
        threading.Thread(target=_supervise, args=(command, pass_fds, stopped))
        for command in commands
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopped.set()
        for thread in threads:
            thread.join()


def stop_with_supervisor() -> None:
    """It holds the other end of our input, which closes however it dies."""

    def wait() -> None:
        while os.read(0, 1024):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()


def _supervise(command: Sequence[str], pass_fds: Sequence[int], stopped: threading.Event) -> None:
    # The child imports what we import, whether or not the package is installed.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    while not stopped.is_set():
        # A session of its own keeps Ctrl-C from it, so that we stop it in good order.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "humorlab", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=environment,
            pass_fds=pass_fds,
            start_new_session=True,
        ) as process:
            while process.poll() is None and not stopped.wait(0.2):
                pass
            process.terminate()
            try:
                process.wait(SECONDS_TO_STOP)
            except subprocess.TimeoutExpired:
                process.kill()
        if not stopped.wait(1):
            logger.warning("Process %d (%s) ended, and is restarted", process.pid, command[0])
