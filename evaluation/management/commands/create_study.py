import json
from argparse import ArgumentParser
from dataclasses import asdict, fields
from datetime import timedelta
from typing import Any

from evaluation.management import base
from evaluation.management.results import TABLE_FORMATS
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import DrawOptions
from evaluation.protocol.wording import Wording, parse_wording
from evaluation.studies.creation import (
    MINUTES_IN_A_YEAR,
    Crowd,
    StudyRequest,
    draft_study,
    store_study,
)
from evaluation.studies.links import links_text, named_links
from modeling.tables.sources import load
from modeling.tables.text import decode
from modeling.tables.writing import csv_text
lazy from evaluation.reports.rendering import WRITERS
lazy from evaluation.studies.summary import forecasts, summarise


class Command(base.Command):
    help = "Draw a blind study from a corpus's test set-ups, and print the raters' links."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("study", help="a name for the new study")
        add("--corpus", required=True)
        add("--raters", type=base.positive, default=DrawOptions.raters, help="default: %(default)s")
        add("--setups", type=base.positive, default=DrawOptions.setups, help="default: %(default)s")
        add(
            "--design",
            choices=[design.value for design in Design],
            default=DrawOptions.design,
            help="paper (default): a rater does every batch; once: a rater does one",
        )
        add("--seed", type=base.seed, help="random by default")
        add(
            "--system",
            action="append",
            default=[],
            help="repeat for each, human too; default: all but ablations and trivial rows",
        )
        add("--compare", nargs=2, metavar=("A", "B"), help="the main comparison")
        add("--only-linked", action="store_true", help="draw only set-ups that have triples")
        add("--allow-offensive", action="store_true", help="keep set-ups flagged offensive")
        add("--practice", type=int, default=0, metavar="N", help="practice items for each rater")
        add("--checks", type=int, default=0, metavar="N", help="attention checks for each rater")
        add("--wording", metavar="FILE", help="TOML with criteria, instructions or consent")
        add("--dry-run", action="store_true", help="print the plan and audit, and store nothing")
        add("--format", choices=TABLE_FORMATS, default="text")
        add = parser.add_argument_group("crowd platforms").add_argument
        add("--open-link", action="store_true", help="one link that gives out the places")
        add("--completion-code", default="", metavar="CODE", help="shown to those who finish")
        add("--completion-url", default="", metavar="URL", help="where those who finish are sent")
        add(
            "--release-after",
            type=base.positive,
            metavar="MINUTES",
            help="how long a place may stay idle before a newcomer can have it",
        )

    def handle(self, **options: Any) -> None:
        draft = draft_study(_request(options))
        links = {} if options["dry_run"] else named_links(store_study(draft))
        if options["format"] == "json":
            result = {
                "links": list(links.values()),
                "seed": draft.seed,
                "systems": [system.name for system in draft.systems],
                "comparison": draft.comparison,
                "case_folded": draft.draw.case_folded,
                "forecasts": [asdict(forecast) for forecast in forecasts(draft)],
                "screening": asdict(draft.draw.screening),
                "audit": asdict(draft.draw.audit),
            }
            self.stdout.write(json.dumps(result, indent=2))
            return
        if options["format"] == "csv":
            self.stdout.write(csv_text(["rater", "link"], links.items()))
            return
        self.stdout.write(WRITERS[options["format"]](summarise(draft)))
        if options["format"] == "text" and links:
            self.stdout.write("\nLinks, which work while `humorlab serve` runs. Keep them private.")
            self.stdout.write(links_text(links))
        elif links:
            # A summary for a paper must not carry the links.
            self.tell(links_text(links))


def _request(options: dict[str, Any]) -> StudyRequest:
    options["design"] = Design(options["design"])
    wording, minutes = options["wording"], options["release_after"]
    return StudyRequest(
        name=options["study"],
        corpus=options["corpus"],
        systems=options["system"],
        compare=options["compare"] and tuple(options["compare"]),
        seed=options["seed"],
        options=DrawOptions(**{field.name: options[field.name] for field in fields(DrawOptions)}),
        wording=parse_wording(decode(load(wording)).open().read()) if wording else Wording(),
        crowd=Crowd(
            open_link=options["open_link"],
            completion_code=options["completion_code"],
            completion_url=options["completion_url"],
            release_after=minutes and timedelta(minutes=min(minutes, MINUTES_IN_A_YEAR)),
        ),
    )
