import getpass
import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from evaluation.management import base
from evaluation.models import Study
from evaluation.reports.formats.text import table_text
from evaluation.reports.table import Column, Table
from evaluation.studies import links, places
from evaluation.studies.access import rater_named
from evaluation.studies.exclusions import exclude_rater, undo_exclusion
from evaluation.studies.progress import rater_progress, study_progress
from evaluation.studies.states import set_state

STATES = {"pause": Study.State.PAUSED, "close": Study.State.CLOSED, "reopen": Study.State.OPEN}
ON_STUDY = {
    "links": "print the links again",
    "progress": "print how far each rater has got",
    "pause": "take no ratings for now",
    "close": "take no more ratings",
    "reopen": "take ratings again",
    "invite": "print a private link to the next free place",
    "replace-open-link": "print a new open link; the old one stops working",
}
ON_RATER = {
    "replace-link": "print a new link for a rater; the old one stops working",
    "release": "give a rater's place to a newcomer; their ratings stay",
    "exclude": "leave a rater's ratings out of the results",
    "include": "undo a rater's exclusion",
}


class Command(base.Command):
    help = "Look after a running study: its links, its raters, and whether it takes ratings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
        for name, summary in (ON_STUDY | ON_RATER).items():
            action = actions.add_parser(name, help=summary, description=summary)
            if name in ON_RATER:
                action.add_argument("rater", help="such as R3, or a participant id")
            if name in ("links", "progress"):
                action.add_argument("--format", choices=["text", "json"], default="text")
            if name == "exclude":
                action.add_argument("--reason", required=True)

    def handle(self, **options: Any) -> None:
        study = Study.named(options["study"])
        if options["action"] in ON_RATER:
            self.act_on_rater(study, options)
            return
        match options["action"], options.get("format"):
            case "links", "json":
                addresses = list(links.named_links(study).values())
                self.stdout.write(json.dumps({"links": addresses}, indent=2))
            case "links", _:
                self.stdout.write(links.links_text(links.named_links(study)))
            case "progress", "json":
                raters = list(map(asdict, rater_progress(study.raters.all())))
                progress = {"raters": raters, **asdict(study_progress(study))}
                self.stdout.write(json.dumps(progress, indent=2, default=str))
            case "progress", _:
                self.show_progress(study)
            case "invite", _:
                self.stdout.write(links.rater_link(places.invite_rater(study)))
            case "replace-open-link", _:
                self.stdout.write(links.replace_open_link(study))
            case action, _:
                set_state(study, STATES[action])
                self.tell(f"{study} is {study.state}.")

    def act_on_rater(self, study: Study, options: dict[str, Any]) -> None:
        rater = rater_named(study, options["rater"])
        match options["action"]:
            case "replace-link":
                self.stdout.write(links.replace_link(rater))
            case "release":
                newcomer = places.release_place(rater)
                self.tell(f"{rater}'s place goes to {newcomer or 'the next to use the open link'}.")
                if newcomer:
                    self.stdout.write(links.rater_link(newcomer))
            case "exclude":
                exclude_rater(rater, reason=options["reason"], by=getpass.getuser())
                self.tell(f"{rater} is excluded.")
            case "include":
                undo_exclusion(rater, by=getpass.getuser())
                self.tell(f"{rater} counts again.")

    def show_progress(self, study: Study) -> None:
        progress = study_progress(study)
        self.stdout.write(
            f"{study} is {study.state}{' and simulated' if study.simulated else ''}: "
            f"{progress.done:,} of {progress.total:,} items rated. "
            f"Free places: {progress.free_places}.\n\n"
        )
        titles = ["Rater", "Place", "Status", "Rated", "Last active (UTC)", "Excluded because"]
        rows = [
            [
                rater.name,
                str(rater.place),
                rater.status,
                f"{rater.done} of {rater.total}",
                f"{rater.last_active:%Y-%m-%d %H:%M}" if rater.last_active else "",
                rater.exclusion,
            ]
            for rater in rater_progress(study.raters.all())
        ]
        columns = [Column(title, title) for title in titles]
        self.stdout.write(table_text(Table("progress", "Progress by rater", columns, rows)))
