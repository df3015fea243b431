"""The open link. Opening it stores nothing: a place is taken by consenting."""

import re

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evaluation.models import Study
from evaluation.models.studies import new_token
from evaluation.studies.access import BlockedError, Obstacle, require_open
from evaluation.studies.places import join_study, next_place
from evaluation.views.rating_pages import consent_page, rater_view

# Ours, Prolific's, Mechanical Turk's and CloudResearch Connect's, in lower case.
PARTICIPANT_PARAMETERS = ("participant", "prolific_pid", "workerid", "participantid")
LONGEST_ID = 200
# A placeholder that a platform or a script failed to fill in, or what people type for "I have
# none". Taken as an id, it would seat strangers in one place, each with the others' ratings.
NO_ID = re.compile(
    r".*[{}\[\]%].*|\W*(|0+|x+|n\W*a|no|no id|none|nope|nil|null|undefined|unknown)\W*",
    re.IGNORECASE,
)


@login_not_required
@rater_view
def join(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(join_token=token).first()
    if study is None:
        raise BlockedError(Obstacle.UNKNOWN)
    participant = _participant(request)
    if "consent" in request.POST:
        # Someone with no id goes by the one in their form, so a double click takes one place.
        visitor = _usable(request.POST.get("visitor", "")) or new_token()
        return redirect("rate", join_study(study, participant or visitor).token)
    if participant and (returning := study.raters.filter(participant=participant).first()):
        return redirect("rate", returning.token)
    require_open(study)
    if (place := next_place(study)) is None:
        raise BlockedError(Obstacle.FULL)
    visitor = f"visitor-{new_token()}"
    return consent_page(study, place.size, participant=participant, visitor=visitor)


def _participant(request: HttpRequest) -> str:
    given = {name.lower(): value for name, value in [*request.GET.items(), *request.POST.items()]}
    ids = (_usable(str(given.get(name, ""))) for name in PARTICIPANT_PARAMETERS)
    return next(filter(None, ids), "")


def _usable(participant: str) -> str:
    participant = participant.strip()
    fits = len(participant) <= LONGEST_ID and participant.isprintable()
    return participant if fits and not NO_ID.fullmatch(participant) else ""
