from datetime import timedelta

import pytest

from evaluation.models import Study
from evaluation.protocol.wording import CONSENT, INSTRUCTIONS, PAPER_CRITERIA
from tests.evaluation.studies.building import MODELS
from tests.evaluation.views.dashboard.pages import fields_of, send, text, visit
from tests.factories import make_corpus, make_system


@pytest.fixture
def corpus(db):
    corpus = make_corpus()
    for name in MODELS:
        make_system(corpus, name)
    return corpus


def preview(client, corpus, **changes):
    form = visit(client, "new-study", corpus.pk).select_one("form.fields")
    return send(client, "new-study", corpus.pk, **fields_of(form) | {"name": "first"} | changes)


def create(client, corpus, previewed):
    return send(client, "new-study", corpus.pk, **fields_of(previewed.main.form), create="")


def test_the_form_as_it_stands_gives_the_papers_study(admin_client, corpus):
    page = create(admin_client, corpus, preview(admin_client, corpus))
    study = Study.objects.get()
    assert len(page.select("input.link")) == 5
    assert (study.items.count(), study.comparison) == (200, ("knowledge", "transformer"))
    assert (study.criteria, study.instructions, study.consent) == (
        PAPER_CRITERIA,
        INSTRUCTIONS,
        CONSENT,
    )


def test_a_preview_stores_nothing_and_shows_the_very_items_that_are_created(admin_client, corpus):
    page = preview(admin_client, corpus, setups=8)
    assert not Study.objects.exists()
    assert "It will collect 200 ratings" in text(page)
    create(admin_client, corpus, page)
    assert set(Study.objects.get().items.values_list("setup", "system", "punchline")) == {
        (text(setup.h3), text(name), text(name.find_next("dd")))
        for setup in page.select(".setup")
        for name in setup.select("dt")
    }


def test_every_option_reaches_the_study(admin_client, corpus):
    options = {
        "systems": ["gru", "human"],
        "design": "once",
        "raters": 4,
        "setups": 6,
        "compare_a": "human",
        "compare_b": "gru",
        "seed": 0,
        "practice": 1,
        "checks": 2,
        "open_link": "on",
        "completion_code": "C0DE",
        "release_after": 30,
        "consent": "Two\r\nlines",
        "criterion-0-name": "",
        "criterion-3-name": "wit",
        "criterion-3-question": "Is it witty?",
        "criterion-3-anchors": "a\r\nb\r\nc\r\nd\r\ne\r\n",
    }
    create(admin_client, corpus, preview(admin_client, corpus, **options))
    study = Study.objects.get()
    assert (study.design, study.seed, study.comparison) == ("once", 0, ("human", "gru"))
    assert [place.size for place in study.places.all()] == [9] * 4
    assert [criterion.name for criterion in study.criteria] == ["coherency", "funniness", "wit"]
    assert (study.completion_code, study.release_after) == ("C0DE", timedelta(minutes=30))
    assert (study.consent, bool(study.join_token)) == ("Two\nlines", True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"setups": 51}, "needs 51 set-ups"),
        ({"setups": 52}, "Lower “Set-ups” to 50"),
        ({"only_linked": "on"}, "do without “Draw only set-ups that have triples”"),
        ({"release_after": 5}, "“Release idle places after” needs “One open link"),
        ({"raters": 0}, "greater than or equal to 1"),
        ({"compare_a": "gru"}, "two different systems"),
        ({"criterion-1-anchors": "low\nhigh"}, "needs 5 anchors"),
        ({"criterion-1-question": "\0"}, "Null characters"),
        ({"completion_url": "nowhere"}, "whole web address"),
    ],
)
def test_a_mistake_is_named_and_what_was_typed_is_kept(admin_client, corpus, changes, cause):
    page = preview(admin_client, corpus, instructions="Mine.", create="", **changes)
    assert cause in text(page.select_one(".error, .errorlist"))
    assert fields_of(page.select_one("form.fields"))["instructions"] == ["Mine."]
    assert not Study.objects.exists()
