from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from evaluation.models import Rater, Rating, Study
from evaluation.studies.access import BlockedError, Obstacle
from evaluation.studies.creation import Crowd
from evaluation.studies.participation import withdraw
from evaluation.studies.places import invite_rater, join_study, next_place, release_place
from evaluation.studies.saving import save_rating
from evaluation.studies.states import set_state
from modeling.errors import UserError
from tests.evaluation.studies.building import answer, make_study, rate, ready

HOUR = timedelta(hours=1)
OPEN = Crowd(open_link=True, release_after=HOUR)


def at_once(actions):
    """Each action's result or obstacle, from threads with connections of their own."""
    start = Barrier(len(actions))

    def run(action):
        try:
            start.wait()
            return action()
        except BlockedError as error:
            return error.obstacle
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def let_time_pass():
    Study.objects.update(state_since=timezone.now() - 2 * HOUR)
    Rater.objects.exclude(consented_at=None).update(consented_at=timezone.now() - 2 * HOUR)
    Rating.objects.update(updated_at=timezone.now() - 2 * HOUR)


def test_fifty_people_at_once_get_different_places_or_hear_that_it_is_full(transactional_db):
    study = make_study(setups=2, raters=40, crowd=OPEN)
    results = at_once([lambda n=n: join_study(study, f"p{n}") for n in range(50)])
    assert results.count(Obstacle.FULL) == 10
    assert len({result.place_id for result in results if isinstance(result, Rater)}) == 40


def test_one_person_in_several_tabs_takes_one_place(transactional_db):
    study = make_study(setups=2, crowd=OPEN)
    assert len(set(at_once([lambda: join_study(study, "p1")] * 6))) == 1


def test_ratings_racing_a_withdrawal_leave_none_behind(transactional_db):
    for rater in map(ready, make_study(setups=2).raters.all()):
        fields = [answer(rater, position) for position in (1, 1, 2, 3, 4, 5)]
        saves = [lambda f=f, token=rater.token: save_rating(token, f) for f in fields]
        at_once([*saves[:3], lambda token=rater.token: withdraw(token), *saves[3:]])
    assert not Rating.objects.exists()


def test_a_newcomer_gets_an_idle_place_but_never_a_finished_active_or_invited_one(db):
    study = make_study(setups=1, raters=4, crowd=OPEN)
    finished, idle, active = (join_study(study, name) for name in "abc")
    ready(invite_rater(study))
    rate(finished, range(1, 6))
    rate(idle, [1])
    assert not next_place(study)
    let_time_pass()
    rate(active, [1])

    newcomer = join_study(study, "d")
    idle.refresh_from_db()
    assert (newcomer.place, idle.status) == (idle.place, Rater.Status.RELEASED)
    assert (newcomer.ratings.count(), idle.ratings.count()) == (0, 1)
    assert newcomer.token != idle.token
    study.refresh_from_db()
    assert not next_place(study)


def test_time_during_a_pause_is_not_idleness(db):
    study = make_study(setups=1, raters=1, crowd=OPEN)
    join_study(study, "patient")
    let_time_pass()
    study.refresh_from_db()
    assert next_place(study)
    set_state(study, Study.State.OPEN)
    assert not next_place(study)


def test_nobody_loses_a_place_while_another_is_free(db):
    study = make_study(setups=1, raters=2, crowd=OPEN)
    slow = join_study(study, "slow")
    let_time_pass()
    assert join_study(study, "new").place != slow.place


def test_a_released_place_goes_to_the_open_link_and_not_back_to_the_same_person(db):
    study = make_study(setups=1, raters=1, crowd=OPEN)
    first = join_study(study, "first")
    assert release_place(first) is None
    assert join_study(study, "first").status == Rater.Status.RELEASED
    assert join_study(study, "second").place == first.place
    with pytest.raises(UserError, match="no longer holds"):
        release_place(first)


def test_a_place_left_by_withdrawing_can_be_given_to_someone_invited(db):
    study = make_study(setups=1)
    with pytest.raises(UserError, match="Every place"):
        invite_rater(study)
    leaver = study.raters.last()
    withdraw(leaver.token)
    assert invite_rater(study).place == leaver.place
