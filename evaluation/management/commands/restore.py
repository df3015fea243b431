import argparse
from pathlib import Path
from typing import Any

from evaluation.management import base
lazy from evaluation.backups.restoring import restore_backup


class Command(base.Command):
    help = "Fill an empty home or database, SQLite or PostgreSQL, from a backup of either."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip from `humorlab backup`")

    def handle(self, *, file: Path, **options: Any) -> None:
        self.stdout.write(f"Restored {file} ({restore_backup(file)}).")
