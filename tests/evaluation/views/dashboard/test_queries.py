import io

import pytest
from django.contrib import admin
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evaluation.jobs.control import start_job
from evaluation.models import Corpus, Study
from evaluation.studies.simulation import simulate_ratings
from tests.evaluation.studies.building import make_study

# A page's figure includes two queries for the login.
PAGES = {"home": 12, "jobs": 7, "admin:index": 3}
CORPUS_PAGES = {"corpus": 12, "rouge": 12, "new-study": 6}
STUDY_PAGES = {"study": 15, "study-jokes": 9, "raters": 9, "quality": 16, "design": 6}
COMMANDS = {"report pilot": 12, "manage_study pilot progress": 4, "manage_study pilot links": 2}
MOST_FOR_AN_ADMIN_LIST = 6


@pytest.fixture(params=[(2, 5), (9, 25)], ids=["small", "large"])
def study(db, request):
    raters, setups = request.param
    study = make_study(simulated=True, raters=raters, setups=setups, checks=1)
    simulate_ratings(study)
    for rater in study.raters.all()[1:]:
        rater.exclusions.create(reason="too quick", excluded_by="admin")
        start_job("train", title="Train", corpus=Corpus.objects.get(), chunks=[{}])
    return study


def queries(act, *arguments, **options):
    with CaptureQueriesContext(connection) as captured:
        act(*arguments, **options)
    return len(captured)


def test_pages_and_commands_take_the_same_few_queries_at_any_size(admin_client, study):
    def on_page(view, *arguments):
        return queries(admin_client.get, reverse(view, args=arguments))

    def of_command(line):
        return queries(call_command, *line.split(), stdout=io.StringIO())

    of_command("rouge jokes")
    corpus = Corpus.objects.get()
    assert {view: on_page(view) for view in PAGES} == PAGES
    assert {view: on_page(view, corpus.pk) for view in CORPUS_PAGES} == CORPUS_PAGES
    assert {view: on_page(view, study.pk) for view in STUDY_PAGES} == STUDY_PAGES
    assert {line: of_command(line) for line in COMMANDS} == COMMANDS
    for model in filter(admin.site.is_registered, Study._meta.app_config.get_models()):
        listing = f"admin:evaluation_{model._meta.model_name}_changelist"
        assert on_page(listing) <= MOST_FOR_AN_ADMIN_LIST
