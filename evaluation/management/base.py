"""What all commands share. Results go to standard output, and progress to standard error."""

import argparse
import sys

from django.core.management.base import BaseCommand
lazy from rich import progress
lazy from rich.console import Console


class Command(BaseCommand):
    """Raise `UserError` for a user's mistake: the entry point shows it without a traceback."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def tell(self, message: str) -> None:
        """Say something that is not the result."""
        self.stderr.write(message, style_func=str)


def progress_bars() -> progress.Progress:
    """Bars with a `detail` field. Names come from users, so none is read as markup."""
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(bar_width=20),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        progress.TextColumn("{task.fields[detail]}", markup=False),
        console=Console(file=sys.stderr),
        refresh_per_second=4,
        redirect_stdout=False,
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, not {text!r}")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**63:
        raise argparse.ArgumentTypeError(f"expected a whole number below 2^63, not {text!r}")
    return int(text)
