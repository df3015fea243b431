"""Running HumorLab as a user does, in processes of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

MANAGE = Path(__file__).parent.parent / "manage.py"


class Installation:
    """A home, with the embedded database and broker unless `environment` names others."""

    def __init__(self, home, **environment):
        self.home = home
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")
        }
        self.environment = inherited | {"HUMORLAB_HOME": str(home)} | environment

    def __call__(self, *arguments, fails=False):
        with self.running(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            stdout, stderr = process.communicate(timeout=600)
        assert bool(process.returncode) == fails, stderr
        assert "Traceback" not in stderr, stderr
        assert "leaked" not in stderr, stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    @contextmanager
    def running(self, *arguments, **options):
        command = [sys.executable, MANAGE, *map(str, arguments)]
        with subprocess.Popen(command, env=self.environment, text=True, **options) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def serving(self, port, command=("serve",), **options):
        with self.running(*command, "--port", port, **options) as process:
            wait_until(lambda: process.poll() is not None or answers(port))
            assert process.poll() is None, "the server stopped"
            yield process


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health/", trust_env=False).is_success
    except httpx.TransportError:
        return False


def wait_until(condition, seconds=120, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return value
