"""The links that raters are given. Each is a secret."""

from django.urls import reverse

from evaluation.address import absolute_url
from evaluation.models import Rater, Study
from evaluation.models.studies import new_token


def rater_link(rater: Rater) -> str:
    return absolute_url(reverse("rate", args=[rater.token]))


def open_link(study: Study) -> str | None:
    return absolute_url(reverse("join", args=[study.join_token])) if study.join_token else None


def named_links(study: Study) -> dict[str, str]:
    """The open link, if there is one, and the link of each invited rater who holds a place."""
    invited = study.raters.filter(status=Rater.Status.CURRENT, participant="")
    links = {rater.name: rater_link(rater) for rater in invited}
    return {"open": link} | links if (link := open_link(study)) else links


def links_text(links: dict[str, str]) -> str:
    return "\n".join(f"{name:<5} {link}" for name, link in links.items())


def replace_link(rater: Rater) -> str:
    """The old link stops working; the rater keeps their place and their ratings."""
    rater.token = new_token()
    rater.save(update_fields=["token"])
    return rater_link(rater)


def replace_open_link(study: Study) -> str:
    """Give the study a new open link, or its first. Those who have joined keep their places."""
    study.join_token = new_token()
    study.save(update_fields=["join_token"])
    return str(open_link(study))
