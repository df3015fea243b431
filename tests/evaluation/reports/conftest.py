import pytest

from evaluation.studies.exclusions import exclude_rater
from evaluation.studies.simulation import simulate_ratings
from tests.evaluation.studies.building import make_study, study_ratings


@pytest.fixture
def study(db):
    """A finished, simulated study with practice, checks, flags, a skip and an excluded rater."""
    study = make_study(simulated=True, setups=10, raters=4, practice=1, checks=2)
    simulate_ratings(study)
    ratings = study_ratings(study)
    ratings.filter(item__system="human", rater__number=2).update(knew=True)
    skipped = ratings.filter(item__system="gru", rater__number=3).earliest("position")
    ratings.filter(pk=skipped.pk).update(skipped=True, scores={})
    study.raters.filter(number=1).update(participant="5f3a9c")
    exclude_rater(study.raters.get(number=1), reason="5F3A9C was too fast", by="alice")
    return study
