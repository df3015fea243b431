"""A study's report, from the database in a fixed number of queries."""

import json
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import PurePath
from typing import Any

from django.db import connection
from django.db.models import Count, TextField
from django.db.models.functions import Cast

from evaluation import models
from evaluation.analysis.ratings import Rating
from evaluation.analysis.scores import Scale
from evaluation.models.ratings import rater_name
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import Role
from evaluation.protocol.wording import SCALE, Wording
from evaluation.reports.record import (
    ExclusionFacts,
    Punchline,
    RaterFacts,
    Record,
    StudyFacts,
    SystemFacts,
)
from evaluation.reports.report import Report, build_report
from evaluation.reports.stored import stored_scores
from evaluation.studies.progress import StudyProgress, study_progress


def study_report(study: models.Study, progress: StudyProgress | None = None) -> Report:
    return build_report(study_record(study, progress), stored_scores)


def study_record(study: models.Study, progress: StudyProgress | None = None) -> Record:
    # Progress comes first, so that a report is never called final while it lacks a rating.
    progress = progress or study_progress(study)
    items = study.items.filter(role=Role.STUDY).order_by("joke_key", "system")
    punchlines = {
        item: Punchline(*fields)
        for item, *fields in items.values_list(
            "pk", "joke_key", "system", "raw_punchline", "reference"
        )
    }
    criteria = [criterion.name for criterion in study.criteria]
    return Record(
        name=study.name,
        scale=Scale(float(SCALE[0]), float(SCALE[-1])),
        criteria=criteria,
        ratings=_ratings(study, punchlines, criteria),
        comparison=study.comparison,
        simulated=study.simulated,
        interim=progress.interim,
        study=_facts(study),
        punchlines=list(punchlines.values()),
    )


def _ratings(study: models.Study, items: dict[str, Punchline], criteria: list[str]) -> list[Rating]:
    # There are few different sets of scores, so each is decoded once rather than for every row.
    scores_in = cache(lambda text: tuple(map(json.loads(text).get, criteria)))
    name_of = cache(rater_name)
    rows = models.Rating.objects.filter(rater__study=study).values_list(
        "item", "rater__number", Cast("scores", TextField()), *Rating._fields[4:]
    )
    # Straight from the cursor: the ORM's conversion of each row takes as long as the query.
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        return [
            Rating._make((item.setup, item.system, name_of(row[1]), scores_in(row[2]), *row[3:]))
            for row in cursor
            if (item := items.get(row[0]))  # and so not a practice item or a check
        ]


def _facts(study: models.Study) -> StudyFacts:
    extras = Counter(study.items.exclude(role=Role.STUDY).values_list("role", flat=True))
    return StudyFacts(
        created_on=study.created_at.date(),
        corpus=study.corpus_name,
        design=Design(study.design),
        setups=study.setups,
        places=study.places.count(),
        practice=extras[Role.PRACTICE],
        checks=extras[Role.CHECK],
        seed=study.seed,
        only_linked=study.only_linked,
        case_folded=study.case_folded,
        open_link=study.join_token is not None,
        wording=Wording(study.criteria, study.instructions, study.consent),
        screening=study.screening,
        audit=study.audit,
        systems=[
            SystemFacts(s.name, s.kind, _anonymous(s.provenance)) for s in study.systems.all()
        ],
        raters=_raters(study),
    )


def _anonymous(provenance: dict[str, Any]) -> dict[str, Any]:
    """Without an endpoint's address or a model's folder, which would give an author away."""
    kept = {
        key: _anonymous(value) if isinstance(value, dict) else value
        for key, value in provenance.items()
        if key != "endpoint"
    }
    if isinstance(model := kept.get("model"), str) and PurePath(model).is_absolute():
        kept["model"] = PurePath(model).name
    return kept


def _raters(study: models.Study) -> list[RaterFacts]:
    checks = defaultdict(list)
    answers = models.Rating.objects.filter(item__in=study.items.filter(role=Role.CHECK))
    for number, scores, expected in answers.values_list(
        "rater__number", "scores", "item__expected_score"
    ):
        checks[number].append(set(scores.values()) == {expected})
    exclusions = _exclusions(study)
    raters = study.raters.order_by("number").values_list("number", "status", "place__size")
    return [
        RaterFacts(
            name=rater_name(number),
            status=status,
            done=done,
            total=total,
            checks_passed=sum(checks[number]),
            checks_answered=len(checks[number]),
            exclusions=exclusions[number],
        )
        for number, status, total, done in raters.annotate(Count("ratings"))
    ]


def _exclusions(study: models.Study) -> dict[int, list[ExclusionFacts]]:
    """Without staff names, and without the participant ids that a reason may quote."""
    ids = study.raters.exclude(participant="").values_list("participant", "number")
    names = {participant: rater_name(number) for participant, number in ids}
    exclusions = defaultdict(list)
    for entry in models.Exclusion.objects.filter(rater__study=study).select_related("rater"):
        undone_on = entry.undone_at.date() if entry.undone_at else None
        facts = ExclusionFacts(_renamed(entry.reason, names), entry.excluded_at.date(), undone_on)
        exclusions[entry.rater.number].append(facts)
    return exclusions


def _renamed(reason: str, names: dict[str, str]) -> str:
    """Each participant id, in any case, as its rater's name. In one pass, as an id can be "R3"."""
    lowered = reason.lower()
    # The longest first, so that "ann-2" does not lose its "ann" to another rater.
    quoted = sorted((given for given in names if given.lower() in lowered), key=len, reverse=True)
    if not quoted:
        return reason

    def name(found: re.Match[str]) -> str:
        return names.get(found[0]) or names[quoted[found.groups().index(found[0])]]

    choices = "|".join(f"({re.escape(given)})" for given in quoted)
    return re.sub(rf"(?i)(?<!\w)(?:{choices})(?!\w)", name, reason)
