import pytest
from django.test import Client

from evaluation.models import Item, Rating, Study
from evaluation.protocol.wording import Criterion, Wording
from evaluation.studies.links import rater_link
from evaluation.studies.states import set_state
from tests.evaluation.studies.building import answer, make_study, rate, ready, stored_scores
from tests.evaluation.views.scripted import ScriptedRater

pytestmark = pytest.mark.django_db
JSON = {"Accept": "application/json"}


def path(rater):
    return f"/r/{rater.token}/"


@pytest.fixture
def rater():
    return make_study(setups=2).raters.first()


@pytest.fixture
def visit(rater):
    return ScriptedRater(path(rater)).to_item()


def test_a_rater_goes_from_consent_to_thanks_with_no_cookie_and_no_script():
    rater = make_study(setups=2, systems=["gru"], practice=1).raters.first()
    visit, headings = ScriptedRater(path(rater)), []
    while visit.form:
        headings.append(visit.page.h1.text)
        visit.go_on("123")
    item, pause = "Rate this joke", "Time for a breather"
    assert headings == ["Before you start", "How it works", item] + [pause, item, item] * 2
    assert "You have finished" in visit.text
    assert stored_scores(rater) == ["123"] * 5
    assert not visit.client.cookies
    assert rater_link(rater).endswith(path(rater))


def test_opening_a_link_stores_nothing_and_consent_is_recorded_with_its_version(rater):
    visit = ScriptedRater(path(rater) + "1/")
    rater.refresh_from_db()
    assert "Content warning" in visit.text
    assert "Why did" not in visit.response.text
    assert rater.consented_at is None
    visit.go_on()
    rater.refresh_from_db()
    assert rater.consented_at
    assert rater.consent_version == rater.study.consent_version


def test_no_page_or_refusal_may_be_cached(rater, visit):
    deck, unknown = Client().get(path(rater), headers=JSON), Client().get("/r/unknown/")
    for response in visit.response, deck, unknown:
        assert response["Cache-Control"] == "no-store"


def test_an_item_has_an_anchor_for_every_point_and_nothing_chosen(visit):
    radios = visit.form.select("input[type=radio]")
    assert [(radio["name"], radio["value"]) for radio in radios] == [
        (name, score) for name in ("grammar", "coherency", "funniness") for score in "12345"
    ]
    assert all(len(radio.parent.text.split()) > 1 for radio in radios)
    assert not visit.form.select("[checked], #back")


def test_a_missing_score_is_pointed_out_and_the_others_are_kept(visit):
    item = visit.fields["item"]
    visit.go_on("42", knew="on")
    assert "for funniness" in visit.page.find(id="problem").text
    assert visit.fields.items() >= {"item": item, "grammar": "4", "knew": "on"}.items()
    assert not Rating.objects.exists()


def test_a_skip_counts_as_done_and_the_time_is_recorded(rater, visit):
    visit.go_on(skipped="on", shown=float(visit.fields["shown"]) - 30)
    assert ScriptedRater(path(rater)).fields["item"] == answer(rater, 2)["item"]
    assert 29 < Rating.objects.get(skipped=True).seconds < 90


def test_a_correction_counts_and_an_old_form_sent_again_does_not_undo_it(rater, visit):
    old = visit.fields | answer(rater, 1, "111")
    visit.post(old).back()
    assert visit.fields["grammar"] == "1"
    visit.go_on("555").post(old)
    assert stored_scores(rater) == ["555"]
    assert "You have changed this answer since" in visit.text
    visit.go_on()
    assert stored_scores(rater) == ["111"]


def test_of_two_tabs_on_one_joke_the_later_answer_counts(rater, visit):
    other = ScriptedRater(path(rater))
    visit.go_on("111")
    other.go_on("222")
    assert stored_scores(rater) == ["222"]
    assert other.fields["item"] == answer(rater, 2)["item"]


@pytest.mark.parametrize("position", [0, 3, 11, 10**30])
def test_a_rater_cannot_skip_ahead(rater, visit, position):
    assert visit.open(f"{path(rater)}{position}/").fields["item"] == answer(rater, 1)["item"]


def test_an_answer_given_during_a_pause_stays_in_the_form(rater, visit):
    set_state(rater.study, Study.State.PAUSED)
    assert "not saved yet" in visit.go_on("245").text
    assert "The study is paused" in ScriptedRater(path(rater)).text
    set_state(rater.study, Study.State.OPEN)
    visit.go_on()
    assert stored_scores(rater) == ["245"]


def test_a_closed_study_has_no_way_forward_but_still_lets_a_rater_withdraw(rater, visit):
    visit.go_on("333")
    set_state(rater.study, Study.State.CLOSED)
    assert visit.go_on("333").form is None
    assert "has closed" in visit.text
    assert "You have withdrawn" in visit.post({"withdraw": "yes"}, path(rater) + "withdraw/").text
    assert not Rating.objects.exists()


def test_the_way_forward_from_the_withdrawal_page_keeps_the_ratings(rater, visit):
    visit.go_on("333").open(path(rater) + "withdraw/").go_on()
    assert "item" in visit.fields
    assert Rating.objects.count() == 1


@pytest.mark.parametrize("page", ["", "1/", "instructions/", "withdraw/"])
def test_an_unknown_link_is_explained(page):
    visit = ScriptedRater(f"/r/{'0' * 32}/{page}")
    assert visit.response.status_code == 404
    assert "This link does not work" in visit.text


def test_a_study_can_have_its_own_words():
    wit = Criterion("wit", "Is it <i>witty</i>?", ("Dull", "Flat", "Fair", "Sharp", "Dazzling"))
    study = make_study(setups=1, wording=Wording((wit,), "Read slowly.", "Agree <b>first</b>."))
    visit = ScriptedRater(path(study.raters.first()))
    assert "Agree <b>first</b>." in visit.text
    assert "Read slowly." in visit.go_on().text
    assert "Is it <i>witty</i>? 1 Dull" in visit.go_on().text
    visit.go_on(wit="4")
    assert Rating.objects.get().scores == {"wit": 4}


def test_markup_in_a_joke_stays_text(rater):
    markup = "</script><img src=x>"
    Item.objects.update(setup=markup, punchline=markup)
    visit = ScriptedRater(path(rater)).to_item()
    assert visit.form.find(class_="punchline").text == markup
    assert markup not in visit.response.text


@pytest.mark.parametrize("setups", [2, 40])
def test_an_item_page_takes_four_queries_at_any_size(setups, django_assert_num_queries):
    rater = ready(make_study(setups=setups).raters.first())
    rate(rater, range(1, setups))
    with django_assert_num_queries(4):
        assert "Rate this joke" in Client().get(path(rater)).text


def test_more_cards_ride_on_an_acknowledgement_when_asked_for():
    rater = ready(make_study().raters.first())
    assert Client().post(path(rater), answer(rater, 1), headers=JSON).json()["deck"] is None
    reply = Client().post(path(rater), answer(rater, 2, deck="on"), headers=JSON).json()
    assert reply["deck"]["first_unrated"] == 3
    assert [card["id"] for card in reply["deck"]["cards"]] == rater.place.itinerary.items[:43]


def test_staff_preview_every_page_and_store_nothing(admin_client):
    study = make_study(setups=2, practice=1)
    before = list(study.raters.values())
    visit = ScriptedRater(f"/preview/{study.pk}/", admin_client).finish()
    assert "Preview: nothing is stored" in visit.text
    assert len(visit.received) == 2 + 11 + 1
    assert not Rating.objects.exists()
    assert list(study.raters.values()) == before
    assert Client().get(f"/preview/{study.pk}/1/").status_code == 302
