"""Throwaway homes, and running this package's functions inside one."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

MANAGE = Path(__file__).parents[2] / "manage.py"


@dataclass(frozen=True)
class Home:
    folder: Path
    database_url: str

    def python(self, *arguments: object) -> str:
        """What the process printed. It may keep compiled modules, as an installation does."""
        ours = {"HUMORLAB_HOME": str(self.folder), "DATABASE_URL": self.database_url}
        unset = dict.fromkeys(["HUMORLAB_URL", "CELERY_BROKER_URL", "PYTHONDONTWRITEBYTECODE"], "")
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, env=os.environ | ours | unset, text=True)

    def call(self, module: str, function: str, *arguments: object) -> str:
        """Django is set up for one home, so each call is a process of its own."""
        code = (
            "from benchmarks.scale.sizes import Size\n"
            f"from benchmarks.scale.{module} import {function}\n"
            f"{function}(*{arguments!r})"
        )
        return self.python(MANAGE, "shell", "--no-imports", "--command", code)


@contextmanager
def new_home(database_url: str = "") -> Iterator[Home]:
    with TemporaryDirectory(prefix="humorlab-benchmark-") as folder:
        yield Home(Path(folder), database_url)
