import argparse
import socket
from typing import Any

from evaluation.address import DEFAULT_HOST, DEFAULT_PORT, absolute_url
from evaluation.management import base
from evaluation.server import Listener, answer_requests, listening, serve
from evaluation.supervisor import stop_with_supervisor


class Command(base.Command):
    help = "Run the site and, on the embedded broker, its workers."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="default: %(default)s")
        parser.add_argument("--port", default=DEFAULT_PORT, type=int, help="default: %(default)s")
        parser.add_argument("--listener", type=int, help=argparse.SUPPRESS)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if options["listener"]:
            stop_with_supervisor()
            answer_requests(Listener(host, socket.socket(fileno=options["listener"])))
            return
        with listening(host, port) as listener:
            self.stdout.write(f"Dashboard: {absolute_url('/dashboard/')}")
            self.stdout.flush()
            self.tell(
                "Create a login with `humorlab createsuperuser`, or reset one with "
                "`humorlab changepassword NAME`.\nPress Ctrl-C to stop."
            )
            serve(listener)
