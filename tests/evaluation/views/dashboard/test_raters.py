import pytest
from django.test import Client
from django.urls import reverse

from evaluation.models import Rating
from evaluation.studies.creation import Crowd
from evaluation.studies.links import named_links, rater_link
from evaluation.studies.places import join_study
from tests.evaluation.studies.building import (
    counted_ratings,
    make_study,
    rate,
    ready,
)
from tests.evaluation.views.dashboard.pages import rows, send, text, visit


@pytest.fixture
def study(db):
    return make_study(raters=2, setups=4)


def links_on(page):
    return [field["value"] for field in page.select("input.link")]


def test_the_page_gives_the_links_and_follows_each_rater(admin_client, study):
    rate(ready(study.raters.first()), [1, 2, 3])
    page = visit(admin_client, "raters", study.pk)
    assert (
        links_on(page) == page.find(id="all-links").text.split() == [*named_links(study).values()]
    )
    assert [(row[0], row[1], row[3]) for row in rows(page.table)] == [
        ("R1", "rating", "3 of 20"),
        ("R2", "not started", "0 of 20"),
    ]
    assert page.find(id="progress").has_attr("data-live")


def test_a_study_can_be_paused_closed_and_reopened(admin_client, study):
    for state in ("paused", "closed", "open"):
        assert f"The study is {state}." in text(
            send(admin_client, "study-state", study.pk, state=state)
        )
        study.refresh_from_db()
        assert study.state == state
    assert send(admin_client, "study-state", study.pk, state="gone").select(".error")


def test_a_replaced_link_stops_working_and_the_ratings_stay(admin_client, study):
    rater = ready(study.raters.first())
    rate(rater, [1])
    [new] = links_on(send(admin_client, "rater-link", study.pk, 1))
    assert Client().get(rater_link(rater), follow=True).status_code == 404
    assert Client().get(new, follow=True).status_code == 200
    assert rater.ratings.count() == 1


def test_a_released_place_goes_to_a_new_rater_once(admin_client, study):
    rate(ready(study.raters.first()), [1])
    assert "The place goes to R3" in text(send(admin_client, "rater-release", study.pk, 1))
    assert "no longer holds" in text(send(admin_client, "rater-release", study.pk, 1))
    page = visit(admin_client, "raters", study.pk)
    assert [row[1] for row in rows(page.table)] == ["released", "not started", "not started"]
    assert (len(links_on(page)), Rating.objects.count()) == (2, 1)


def test_a_crowd_study_shows_its_open_link_and_who_has_joined(admin_client):
    study = make_study(raters=2, setups=4, crowd=Crowd(open_link=True))
    page = visit(admin_client, "raters", study.pk)
    assert "Nobody has joined yet" in text(page)
    assert "No ratings yet" in text(visit(admin_client, "study", study.pk))
    assert "Nobody has joined yet" in text(visit(admin_client, "quality", study.pk))
    join_study(study, "p-17")
    replaced = send(admin_client, "study-open-link", study.pk)
    assert links_on(replaced) != links_on(page)
    assert "p-17" in rows(replaced.table)[0]
    assert len(links_on(send(admin_client, "study-invite", study.pk))) == 2
    assert "Every place" in text(send(admin_client, "study-invite", study.pk))


def test_a_rater_who_never_varies_is_pointed_out_and_not_excluded(admin_client, study):
    rate(ready(study.raters.first()), range(1, 21), "333")
    page = visit(admin_client, "quality", study.pk)
    assert "the same score throughout" in rows(page.table)[0][-1]
    assert page.tbody.a["href"] == reverse("rater", args=[study.pk, 1])
    assert counted_ratings(study).count() == 20


@pytest.mark.parametrize("reason", ["", "  ", "a\0b"])
def test_an_exclusion_needs_a_reason(admin_client, study, reason):
    page = send(admin_client, "rater-exclude", study.pk, 1, reason=reason)
    assert "reason" in text(page.select_one(".error"))
    assert not study.raters.first().exclusions.exists()


def test_an_exclusion_is_logged_shown_both_ways_and_undone(admin_client, study):
    for rater, scores in zip(study.raters.all(), ["111", "555"], strict=True):
        rate(ready(rater), range(1, 21), scores)

    def first_mean(table):
        found = visit(admin_client, "study", study.pk).find(id=table)
        return found and rows(found)[0][2].split()[0]

    send(admin_client, "rater-exclude", study.pk, 1, reason="all ones")
    assert (first_mean("table-means"), first_mean("table-with_excluded.means")) == ("5.00", "3.00")
    send(admin_client, "rater-include", study.pk, 1)
    assert (first_mean("table-means"), first_mean("table-with_excluded.means")) == ("3.00", None)
    [[rater, reason, *signed]] = rows(visit(admin_client, "quality", study.pk).select("table")[1])
    assert (rater, reason) == ("R1", "all ones")
    assert [entry.endswith("by admin") for entry in signed] == [True, True]
