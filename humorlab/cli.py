"""The `humorlab` entry point."""

import atexit
import gc
import os
import sys
lazy from importlib.metadata import version

lazy import django
lazy from django.core.management import execute_from_command_line, get_commands
lazy from django.db import OperationalError

from modeling.errors import UserError
lazy from humorlab.home import prepare_home

# Spelled out here, so that help appears without loading Django.
HELP = """\
usage: humorlab COMMAND [options]

Find out which system writes the funniest punchlines.

  demo             run every step below on a small sample, then serve the site

  import_jokes     read jokes, and split them into train, dev and test
  link_knowledge   give each set-up its knowledge triples
  export_corpus    write a corpus to a file
  train            train the paper's models
  generate         write punchlines, through the workers
  import_outputs   bring in punchlines made elsewhere
  rouge            print the ROUGE table

  create_study     draw a blind study, and print the raters' links
  manage_study     print a study's links or progress; pause, close, release, exclude
  report           print a study's results
  export_study     write a study's ratings or archive to a file
  analyze          print the results of any ratings file

  serve            run the site
  worker           run a Celery worker
  backup           write the database and its files to one zip, even while the site runs
  restore          fill an empty home or database from a backup
  createsuperuser  create a login for the dashboard
  changepassword   reset a login's password

`humorlab COMMAND --help` gives a command's options.
"""
NEED_NO_HOME = {"analyze", "check", "makemigrations"}


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        print(HELP, end="")
    elif arguments == ["--version"]:
        print(version("humorlab"))
    else:
        # Libraries and tables make many objects that live to the end, so collect seldom.
        gc.set_threshold(50_000)
        atexit.register(skip_last_collection)
        try:
            run_command(arguments)
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants; Python must not flush to it again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except (UserError, OSError) as error:
            sys.exit(f"Error: {error}")


def skip_last_collection() -> None:
    """Unless training has loaded Triton, which would report its uncollected objects as leaks."""
    if "triton" in sys.modules:
        gc.unfreeze()
    else:
        gc.freeze()


def run_command(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "humorlab.settings"
    django.setup()
    wants_help = "-h" in arguments or "--help" in arguments
    try:
        if arguments[0] in get_commands().keys() - NEED_NO_HOME and not wants_help:
            prepare_home()
        execute_from_command_line(["humorlab", *arguments])
    except OperationalError as error:
        raise UserError(f"The database failed: {error}") from error
