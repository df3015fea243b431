"""The first place's pages for staff. Nothing is stored, so the address holds the position."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from evaluation.models import Place, Rater
from evaluation.protocol.answers import number_within
from evaluation.studies.decks import deal
from evaluation.views.rating_pages import Pages, rater_view, wants_json


@rater_view
def start(request: HttpRequest, pk: int) -> HttpResponse:
    pages = _pages(pk)
    items = pages.rater.place.itinerary.items
    if (rated := request.POST.get("item")) in items:
        position = items.index(str(rated)) + 2
    elif "consent" in request.POST:
        return redirect("preview-instructions", pk)
    else:
        position = int(number_within(request.POST.get("position", ""), 1, len(items)) or 0)
    if wants_json(request):
        deck = deal(pages.rater, unrated=position, around=position)
        return JsonResponse({"revision": 1, "deck": deck.to_record()})
    return redirect("preview-item", pk, position) if position else pages.consent()


@rater_view
def instructions(request: HttpRequest, pk: int) -> HttpResponse:
    return _pages(pk).instructions(1)


@rater_view
def item(request: HttpRequest, pk: int, position: int) -> HttpResponse:
    pages = _pages(pk)
    if position < 1:
        raise Http404
    if position > pages.rater.place.size:
        return pages.finished(leaving=False)
    return pages.item(position, position)


def _pages(pk: int) -> Pages:
    place = get_object_or_404(Place.objects.select_related("study"), study=pk, number=1)
    return Pages(Rater(study=place.study, place=place), reverse("preview", args=[pk]))
