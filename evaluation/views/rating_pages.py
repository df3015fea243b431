"""The pages that a rater sees, whether they came by a link or are staff on a preview.

Templates get plain values and never a model, so that no template can reach a system's name.
"""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from evaluation.models import Rater, Study
from evaluation.protocol.answers import FLAGS
from evaluation.protocol.timing import minutes_for
from evaluation.studies.access import BlockedError, Obstacle
from evaluation.studies.decks import deal

View = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Notice:
    status: int
    title: str
    text: str


NOTICES = {
    Obstacle.UNKNOWN: Notice(
        404,
        "This link does not work",
        "It may have been cut short or replaced. Please ask whoever invited you for a new one.",
    ),
    Obstacle.WITHDRAWN: Notice(410, "You have withdrawn", "All your ratings have been deleted."),
    Obstacle.RELEASED: Notice(
        410,
        "Your place has been passed on",
        "There is nothing more for you to rate. The ratings that reached us before then are kept.",
    ),
    Obstacle.PAUSED: Notice(
        423, "The study is paused", "Your place is kept. Please come back to this link later."
    ),
    Obstacle.CLOSED: Notice(423, "The study has closed", "It is taking no more ratings."),
    Obstacle.FULL: Notice(
        200,
        "This study is full",
        "Thank you for coming. Every place is taken, and nothing about you has been stored. "
        "If you came from a platform, please return the task there.",
    ),
    Obstacle.NO_CONSENT: Notice(403, "Consent comes first", "Please open your link again."),
}


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def rater_view(view: View) -> View:
    """No CSRF token is needed where no cookie authorises: a forger would need the link itself."""

    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def explaining_obstacles(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except BlockedError as error:
            response = refusal(request, error.obstacle)
        response["Cache-Control"] = "no-store"
        return response

    return explaining_obstacles


def refusal(request: HttpRequest, obstacle: Obstacle, **context: Any) -> HttpResponse:
    notice = NOTICES[obstacle]
    if wants_json(request):
        return JsonResponse({"problem": f"{notice.title}. {notice.text}"}, status=notice.status)
    context |= {"retry": obstacle is Obstacle.PAUSED, "retry_with": list(request.GET.items())}
    response = page("notice", notice=notice, **context)
    # Reading that a study has closed is no failure; sending something to it is.
    if request.method == "POST" or obstacle is Obstacle.UNKNOWN:
        response.status_code = notice.status
    return response


def page(name: str, **context: Any) -> HttpResponse:
    # Rendered without the request, so that nothing reads a session or sets a cookie.
    return HttpResponse(render_to_string(f"rating/{name}.html", context))


def consent_page(study: Study, items: int, **context: Any) -> HttpResponse:
    minutes = ceil(minutes_for(items, len(study.criteria)))
    context |= {"consent": study.consent, "version": study.consent_version}
    return page("consent", items=items, minutes=minutes, simulated=study.simulated, **context)


@dataclass(frozen=True)
class Pages:
    rater: Rater
    link: str

    @property
    def frame(self) -> dict[str, Any]:
        return {
            "link": self.link,
            "key": self.rater.key,
            "preview": self.rater.pk is None,
            "withdrawn": self.rater.status == Rater.Status.WITHDRAWN,
            "simulated": self.rater.study.simulated,
        }

    def consent(self) -> HttpResponse:
        preview = self.rater.pk is None
        return consent_page(self.rater.study, self.rater.place.size, preview=preview)

    def instructions(self, position: int) -> HttpResponse:
        study, (practice, *batches) = self.rater.study, self.rater.place.itinerary.sizes
        context: dict[str, Any] = {"instructions": study.instructions, "criteria": study.criteria}
        context |= {"practice": practice, "batches": len(batches), "position": position}
        return page("instructions", **self.frame, **context)

    def pause(self, position: int) -> HttpResponse:
        return page("pause", **self.frame, **self._progress(position))

    def item(
        self,
        position: int,
        unrated: int,
        *,
        unsaved: Mapping[str, str] | None = None,
        problem: str = "",
        missing: Collection[str] = (),
    ) -> HttpResponse:
        """With `unsaved`, the form comes back as the rater filled it in."""
        deck = deal(self.rater, unrated=unrated, around=position)
        card = next(card for card in deck.cards if card.position == position)
        if unsaved is not None:
            card = replace(card, fields=dict(unsaved))
        scales = [
            {"criterion": c, "chosen": card.fields.get(c.name), "missing": c.name in missing}
            for c in self.rater.study.criteria
        ]
        context = {
            "card": card,
            "scales": scales,
            "flags": [(name, label, name in card.fields) for name, label in FLAGS.items()],
            "problem": problem,
            "shown": card.fields.get("shown") or f"{time.time():.1f}",
            "deck": deck.to_record() | {"sizes": self.rater.place.itinerary.sizes, "at": position},
        }
        return page("item", **self.frame, **self._progress(position), **context)

    def finished(self, *, leaving: bool) -> HttpResponse:
        study = self.rater.study
        context: dict[str, Any] = {"total": self.rater.place.size}
        # Where there is an open link, a rater with a private one is not the platform's to pay.
        if self.rater.participant or not study.join_token or self.rater.pk is None:
            context |= {"code": study.completion_code, "url": study.completion_url}
        return page("finished", **self.frame, **context, leaving=leaving)

    def _progress(self, position: int) -> dict[str, int]:
        itinerary = self.rater.place.itinerary
        batch = itinerary.batch_at(position)
        return {
            "position": position,
            "total": len(itinerary),
            "batch": batch,
            "batches": len(itinerary.sizes) - 1,
            "within": position - itinerary.starts[batch] + 1,
            "batch_size": itinerary.sizes[batch],
            "percent": 100 * (position - 1) // len(itinerary),
        }
