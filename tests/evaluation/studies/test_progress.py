import pytest

from evaluation.models import Exclusion
from evaluation.studies.exclusions import exclude_rater, undo_exclusion
from evaluation.studies.places import release_place
from evaluation.studies.progress import rater_progress, study_progress
from modeling.errors import UserError
from tests.evaluation.studies.building import (
    counted_ratings,
    make_study,
    rate,
    ready,
    study_ratings,
)

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("raters", [2, 30])
def test_progress_takes_two_queries_for_any_number_of_raters(raters, django_assert_num_queries):
    study = make_study(setups=2, raters=raters)
    with django_assert_num_queries(2):
        assert study_progress(study).total == raters * 10


def test_a_released_raters_work_is_listed_but_does_not_fill_the_place():
    study = make_study(setups=1, raters=2)
    first, second = map(ready, study.raters.all())
    rate(first, range(1, 6))
    rate(second, [1, 2])
    newcomer = release_place(second)
    progress = study_progress(study)
    assert [(r.name, r.place, r.done) for r in rater_progress(study.raters.all())] == [
        ("R1", 1, 5),
        ("R2", 2, 2),
        ("R3", 2, 0),
    ]
    assert (progress.done, progress.total, progress.finished) == (5, 10, False)
    rate(ready(newcomer), range(1, 6))
    assert study_progress(study).finished


def test_practice_and_checks_are_progress_but_never_results():
    study = make_study(setups=2, raters=1, practice=2, checks=3)
    rate(ready(study.raters.get()), range(1, 16))
    assert study_progress(study).finished
    assert study_ratings(study).count() == 10
    assert counted_ratings(study).filter(batch=1).count() == 2


def test_an_exclusion_needs_a_reason_is_logged_and_can_be_undone():
    study = make_study(setups=1)
    rater = ready(study.raters.first())
    rate(rater, [1, 2])
    with pytest.raises(UserError, match="reason"):
        exclude_rater(rater, reason=" ", by="ada")
    exclude_rater(rater, reason="Too fast", by="ada")
    with pytest.raises(UserError, match="already"):
        exclude_rater(rater, reason="Again", by="ada")
    assert not counted_ratings(study).exists()
    assert rater_progress(study.raters.all())[0].exclusion == "Too fast"

    undo_exclusion(rater, by="bob")
    assert counted_ratings(study).count() == 2
    assert Exclusion.objects.values_list("excluded_by", "undone_by").get() == ("ada", "bob")
    with pytest.raises(UserError, match="not excluded"):
        undo_exclusion(rater, by="bob")
