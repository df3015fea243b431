"""Running a study: its links and state, and what staff can do about each rater."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evaluation.models import Exclusion, Rater, Study
from evaluation.studies import exclusions, links, places, states
from evaluation.studies.progress import rater_progress
from evaluation.views.dashboard.study_pages import render_study
from modeling.errors import UserError

RATERS_PER_PAGE = 50


def raters(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    everyone = study.raters.values_list("number", "participant")
    page = Paginator(everyone, RATERS_PER_PAGE).get_page(request.GET.get("page"))
    participants = dict(page)
    shown = rater_progress(study.raters.filter(number__in=participants))
    named = links.named_links(study)
    context = {
        "page": page,
        "rows": [(rater, participants[rater.number]) for rater in shown],
        "open_link": named.pop("open", None),
        "links": [(rater.name, named[rater.name]) for rater in shown if rater.name in named],
        "all_links": "\n".join(named.values()),
    }
    return render_study(request, "raters", study, context)


def rater(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    rater = _rater(pk, number)
    context = {
        "rater": rater,
        "own": rater_progress(Rater.objects.filter(pk=rater.pk))[0],
        "link": links.rater_link(rater),
        "log": Exclusion.objects.filter(rater=rater).select_related("rater"),
    }
    return render_study(request, "rater", rater.study, context)


def _rater(pk: int, number: int) -> Rater:
    return get_object_or_404(Rater.objects.select_related("study"), study=pk, number=number)


def action(act: Callable[..., str]) -> Callable[..., HttpResponse]:
    """A button for a study or one of its raters. `act` returns what to tell the user."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, pk: int, number: int | None = None) -> HttpResponse:
        subject = get_object_or_404(Study, pk=pk) if number is None else _rater(pk, number)
        try:
            messages.success(request, act(request, subject))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("raters", pk) if number is None else redirect("rater", pk, number)

    return view


@action
def set_state(request: HttpRequest, study: Study) -> str:
    if (state := request.POST.get("state")) not in Study.State.values:
        raise UserError("A study is open, paused or closed.")
    states.set_state(study, Study.State(state))
    return f"The study is {state}."


@action
def replace_open_link(request: HttpRequest, study: Study) -> str:
    links.replace_open_link(study)
    return "The study has a new open link. Those who have joined keep their places."


@action
def invite(request: HttpRequest, study: Study) -> str:
    return f"{places.invite_rater(study)} has the place. Send them their link."


@action
def replace_link(request: HttpRequest, rater: Rater) -> str:
    links.replace_link(rater)
    return f"The old link no longer works. Send {rater} the new one."


@action
def release(request: HttpRequest, rater: Rater) -> str:
    heir = places.release_place(rater)
    goes_to = f"{heir}, whose link is under Raters" if heir else "the open link's next newcomer"
    return f"The place goes to {goes_to}. The ratings of {rater} count unless you exclude them."


@action
def exclude(request: HttpRequest, rater: Rater) -> str:
    reason = request.POST.get("reason", "")
    if "\0" in reason:
        raise UserError("The reason has a character that is not text.")
    exclusions.exclude_rater(rater, reason=reason, by=request.user.get_username())
    return f"{rater} is excluded. The results are given with and without them."


@action
def undo_exclusion(request: HttpRequest, rater: Rater) -> str:
    exclusions.undo_exclusion(rater, by=request.user.get_username())
    return f"The ratings of {rater} count again."
