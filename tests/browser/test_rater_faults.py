"""Nothing is lost or doubled, whatever happens between the key press and the commit."""

from contextlib import contextmanager
from datetime import datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from evaluation.models import Rating, Study
from evaluation.studies.links import replace_link
from evaluation.studies.participation import withdraw
from evaluation.studies.states import set_state
from tests.browser.rater_tab import expect_joke, expect_saved, open_link, rate, varied
from tests.evaluation.studies.building import make_study, ready, stored_scores
from tests.processes import free_port


@pytest.fixture
def rater(transactional_db):
    return ready(make_study().raters.first())


@pytest.fixture
def other_device(browser, live_server):
    with browser.new_context(base_url=live_server.url) as context:
        yield context.new_page()


def expect_unsent(page, count):
    expect(page.locator("#sync")).to_have_text(f"{count} unsent, retrying")


def lose_ratings(page):
    page.route("**/r/**", lambda r: r.abort() if r.request.method == "POST" else r.continue_())


@contextmanager
def killed_afterwards(site, port):
    with site.serving(port) as server:
        yield
        server.kill()


def test_ten_jokes_offline_even_when_the_deck_is_at_its_thinnest(page, rater):
    open_link(page, rater)
    rate(page, *varied(7))
    expect_saved(page)
    page.context.set_offline(True)
    rate(page, *varied(17)[7:])
    expect_joke(page, rater, 18)
    expect_unsent(page, 10)
    page.context.set_offline(False)
    expect_saved(page)
    assert stored_scores(rater) == varied(17)


def test_running_out_of_jokes_offline_waits_and_then_goes_on(page, rater):
    open_link(page, rater).context.set_offline(True)
    rate(page, *varied(21))
    expect(page.locator("main")).to_contain_text("kept on this device")
    page.context.set_offline(False)
    expect_joke(page, rater, 22)
    expect_saved(page)
    assert stored_scores(rater) == varied(21)


def test_a_light_cold_page_and_then_a_killed_server(page, rater, site):
    port, requests = free_port(), []
    page.on("requestfinished", lambda request: requests.append(request))
    with killed_afterwards(site, port):
        open_link(page, rater, f"http://127.0.0.1:{port}")
        assert len(requests) == 4
        assert sum(len(request.response().body()) for request in requests) < 30_000
        rate(page, "111", "222")
    rate(page, "333", "444")
    expect(page.locator("#sync")).to_contain_text("unsent")
    with killed_afterwards(site, port):
        expect_saved(page)
    assert stored_scores(rater) == ["111", "222", "333", "444"]


def test_a_reload_carries_on_after_the_unsent_ratings(page, rater):
    lose_ratings(open_link(page, rater))
    rate(page, "111", "222")
    page.reload()
    expect_joke(page, rater, 3)
    expect_unsent(page, 2)
    page.unroute_all()
    expect_saved(page)
    assert stored_scores(rater) == ["111", "222"]


def test_a_closed_tabs_ratings_are_sent_next_time_even_by_a_replaced_link(page, rater):
    lose_ratings(open_link(page, rater))
    rate(page, "111", "222")
    expect_unsent(page, 2)
    page.close()
    replace_link(rater)
    reopened = open_link(page.context.new_page(), rater)
    expect_saved(reopened)
    expect_joke(reopened, rater, 3)
    assert stored_scores(rater) == ["111", "222"]


def test_a_lost_acknowledgement_or_a_login_portal_costs_nothing(page, rater):
    open_link(page, rater)
    page.route("**/r/**", lambda route: (route.fetch(), route.abort()), times=1)
    page.route("**/r/**", lambda route: route.fulfill(body="Please sign in"), times=1)
    rate(page, "123")
    expect_saved(page)
    assert stored_scores(rater) == ["123"]
    assert Rating.objects.get().revision == 1


def test_a_double_click_rates_one_joke(page, rater):
    open_link(page, rater).keyboard.type("123")
    page.get_by_role("button", name="Next").dblclick()
    expect_saved(page)
    expect_joke(page, rater, 2)
    expect(page.locator("#problem")).to_be_empty()
    assert stored_scores(rater) == ["123"]


def test_two_tabs_share_their_answers_and_the_later_one_counts(page, rater):
    second = open_link(page.context.new_page(), rater)
    open_link(page, rater).context.set_offline(True)
    rate(page, "111", "222")
    rate(second, "555")
    expect_joke(second, rater, 3)
    rate(second, "333")
    page.context.set_offline(False)
    expect_saved(second)
    assert stored_scores(rater) == ["555", "222", "333"]


def test_a_new_device_carries_on_and_the_old_ones_backlog_does_not_undo_it(
    page, other_device, rater
):
    rate(open_link(page, rater), "111")
    expect_saved(page)
    page.context.set_offline(True)
    rate(page, "222", "222", "222")
    expect_unsent(page, 3)
    expect_joke(open_link(other_device, rater), rater, 2)
    rate(other_device, "555")
    expect_saved(other_device)
    page.context.set_offline(False)
    expect_saved(page)
    assert stored_scores(rater) == ["111", "555", "222", "222"]


def test_an_answer_on_a_stale_device_counts_and_then_it_catches_up(page, other_device, rater):
    open_link(page, rater)
    rate(open_link(other_device, rater), "111", "222", "333")
    expect_saved(other_device)
    rate(page, "555")
    expect_joke(page, rater, 4)
    expect_saved(page)
    assert stored_scores(rater) == ["555", "222", "333"]


def test_a_tab_left_overnight_still_saves_even_with_its_clock_set_back(page, rater):
    page.clock.install()
    open_link(page, rater).keyboard.type("12")
    page.clock.fast_forward("14:00:00")
    rate(page, "3")
    expect_saved(page)
    page.clock.set_system_time(datetime.now() - timedelta(days=400))
    rate(page, "b555")
    expect_saved(page)
    assert stored_scores(rater) == ["555"]


def test_an_old_retry_does_not_undo_a_correction(page, rater):
    with open_link(page, rater).expect_request("**/r/**") as first:
        rate(page, "111")
    rate(page, "b555")
    expect_saved(page)
    old = first.value
    reply = httpx.post(old.url, content=old.post_data, headers=old.headers, trust_env=False)
    assert reply.json()["outdated"]
    assert stored_scores(rater) == ["555"]


def test_nobody_hears_that_they_have_finished_while_anything_is_unsent(page, transactional_db):
    rater = ready(make_study(setups=2, systems=["gru"]).raters.first())
    thanks = page.get_by_role("heading", name="Thank you")
    lose_ratings(open_link(page, rater))
    rate(page, "111", "222", "", "333", "444")
    expect_unsent(page, 4)
    expect(thanks).to_have_count(0)
    page.unroute_all()
    page.get_by_role("link", name="Back to the last joke").click()
    expect_joke(page, rater, 4)

    lose_ratings(page)
    rate(page, "555")
    expect_unsent(open_link(page, rater), 1)
    expect(thanks).to_have_count(0)
    page.unroute_all()
    expect(thanks).to_be_visible(timeout=30_000)
    assert stored_scores(rater) == ["111", "222", "333", "555"]


def test_a_rating_given_as_the_study_pauses_is_stored_when_it_reopens(page, rater):
    open_link(page, rater)
    set_state(rater.study, Study.State.PAUSED)
    rate(page, "123")
    expect(page.locator("main")).to_contain_text("The study is paused")
    set_state(rater.study, Study.State.OPEN)
    expect_joke(page, rater, 2)
    assert stored_scores(rater) == ["123"]


def test_withdrawing_also_empties_the_browsers_backlog(page, rater):
    open_link(page, rater).context.set_offline(True)
    rate(page, "111", "222", "333")
    withdraw(rater.token)
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="You have withdrawn")).to_be_visible()
    assert page.evaluate("outbox.all()") == []
    assert not Rating.objects.exists()
