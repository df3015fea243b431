"""A rater's private link. Every form posts to the link, and the link shows whatever is next."""

import time
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse

from evaluation.models import Rater
from evaluation.protocol.answers import MissingScoresError, number_within
from evaluation.studies.access import BlockedError, Obstacle, find_rater, require_able_to_rate
from evaluation.studies.decks import AHEAD_WHEN_ASKED, deal, first_unrated
from evaluation.studies.participation import give_consent, go_on, withdraw
from evaluation.studies.saving import save_rating
from evaluation.views.rating_pages import Notice, Pages, page, rater_view, refusal, wants_json
from modeling.errors import UserError

PAUSED = "The study is paused, so this is not saved yet. Please try again later."
OUTDATED = "You have changed this answer since. Choose Next to replace it with this one."


@login_not_required
@rater_view
def resume(request: HttpRequest, token: str) -> HttpResponse:
    if request.method == "POST":
        return _receive(request, token)
    if wants_json(request):
        return JsonResponse({"deck": _deck(find_rater(token))})
    return _show(request, token, asked=None)


@login_not_required
@rater_view
def item(request: HttpRequest, token: str, position: int) -> HttpResponse:
    if request.method == "POST":
        return _receive(request, token)
    return _show(request, token, asked=position)


@login_not_required
@rater_view
def instructions(request: HttpRequest, token: str) -> HttpResponse:
    rater = find_rater(token)
    if rater.consented_at is None or rater.status != Rater.Status.CURRENT:
        return redirect("rate", token)
    return _pages(rater).instructions(first_unrated(rater))


@login_not_required
@rater_view
def withdrawal(request: HttpRequest, token: str) -> HttpResponse:
    if request.method != "POST":
        return page("withdraw", link=_pages(find_rater(token)).link)
    if "withdraw" in request.POST:
        withdraw(token)
    return redirect("rate", token)


def _pages(rater: Rater) -> Pages:
    return Pages(rater, reverse("rate", args=[rater.token]))


def _show(request: HttpRequest, token: str, asked: int | None) -> HttpResponse:
    rater = find_rater(token)
    pages, itinerary, unrated = _pages(rater), rater.place.itinerary, first_unrated(rater)
    if asked is not None and not 1 <= asked <= unrated:
        return redirect(pages.link)
    position = asked or unrated
    if position > len(itinerary):
        return pages.finished(leaving=asked is not None)
    try:
        require_able_to_rate(rater)
    except BlockedError as error:
        if error.obstacle is Obstacle.NO_CONSENT:
            return pages.consent()
        return refusal(request, error.obstacle, **pages.frame)
    if asked is None and position in itinerary.starts and rater.ready_for < position:
        return pages.instructions(position) if position == 1 else pages.pause(position)
    return pages.item(position, unrated)


def _deck(rater: Rater) -> dict[str, Any]:
    require_able_to_rate(rater)
    unrated = first_unrated(rater)
    return deal(rater, unrated=unrated, around=unrated, ahead=AHEAD_WHEN_ASKED).to_record()


def _receive(request: HttpRequest, token: str) -> HttpResponse:
    fields = request.POST.dict()
    if wants_json(request):
        return _receive_from_script(token, fields)
    if "item" in fields:
        return _receive_from_form(token, fields)
    rater = find_rater(token)
    if "consent" in fields:
        give_consent(rater)
    elif position := number_within(fields.get("position", ""), 1, rater.place.size):
        go_on(rater, int(position))
    return redirect("rate", token)


def _receive_from_script(token: str, fields: dict[str, str]) -> HttpResponse:
    try:
        receipt = save_rating(token, fields)
    except UserError as error:
        return JsonResponse({"problem": str(error)}, status=400)
    # More cards ride on the acknowledgement, so that a rating stays one request.
    wanted = "deck" in fields or receipt.outdated
    return JsonResponse(vars(receipt) | {"deck": _deck(find_rater(token)) if wanted else None})


def _receive_from_form(token: str, fields: dict[str, str]) -> HttpResponse:
    now = time.time()
    if shown := number_within(fields.get("shown", ""), 0, now):
        fields["seconds"] = f"{now - shown:.1f}"
    try:
        receipt = save_rating(token, fields, wins_ties=True)
    except MissingScoresError as error:
        return _ask_again(token, fields, str(error), error.names)
    except UserError as error:
        response = page("notice", notice=Notice(400, "That was not saved", str(error)), retry=True)
        response.status_code = 400
        return response
    except BlockedError as error:
        if error.obstacle is not Obstacle.PAUSED:
            raise
        return _ask_again(token, fields, PAUSED, [])
    if receipt.outdated:
        return _ask_again(token, fields, OUTDATED, [])
    if receipt.position == receipt.total:
        return redirect("rate-item", token, receipt.total + 1)
    return redirect("rate", token)


def _ask_again(
    token: str, fields: dict[str, str], problem: str, missing: list[str]
) -> HttpResponse:
    rater = find_rater(token)
    if rater.consented_at is None or fields["item"] not in rater.place.itinerary.items:
        return redirect("rate", token)
    position = rater.place.itinerary.position_of(fields["item"])
    return _pages(rater).item(
        position, first_unrated(rater), unsaved=fields, problem=problem, missing=missing
    )
