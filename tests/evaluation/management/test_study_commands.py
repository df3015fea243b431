import json
from io import StringIO

import pytest
from django.core.management import call_command

from evaluation.models import Exclusion, Study
from modeling.errors import UserError
from tests.evaluation.studies.building import MODELS, make_study
from tests.factories import make_corpus, make_system

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


@pytest.fixture
def create():
    corpus = make_corpus()
    for name in MODELS:
        make_system(corpus, name)
    return lambda *options: run("create_study", "pilot", "--corpus", "jokes", *options)


def test_creating_a_study_states_its_cost_power_draw_and_audit(create):
    printed = " ".join(create().split())
    assert "collect 1,000 ratings, and take each rater about 50 minutes" in printed
    assert "this one paper 5 1,000 50 1.4" in printed
    assert "once 25 1,000 10 0.5" in printed
    assert "flagged offensive 0" in printed
    assert "0 have triples" in printed
    assert "AUC" in printed
    assert printed.count("/r/") == 5


def test_the_links_can_be_printed_again(create):
    links = json.loads(create("--format", "json", "--design", "once", "--raters", 7))["links"]
    assert len(set(links)) == 7
    assert json.loads(run("manage_study", "pilot", "links", "--format", "json"))["links"] == links


def test_csv_is_the_links_for_a_mail_merge(create):
    header, first, *others = create("--format", "csv").splitlines()
    assert (header, first[:7], len(others)) == ("rater,link", "R1,http", 4)


def test_a_summary_for_a_paper_carries_no_link(create):
    printed = create("--format", "latex")
    assert "\\toprule" in printed
    assert "/r/" not in printed


def test_a_dry_run_stores_nothing(create):
    assert "Audit" in create("--dry-run")
    assert not Study.objects.exists()


def test_a_crowd_study_has_one_link_and_its_own_wording(create, tmp_path):
    wording = tmp_path / "wording.toml"
    wording.write_text('consent = "Café rules."\r\n', encoding="utf-8-sig")
    printed = create("--open-link", "--release-after", 30, "--wording", wording, "--format", "json")
    study = Study.objects.get()
    (link,) = json.loads(printed)["links"]
    assert link.endswith(f"/join/{study.join_token}/")
    assert (study.consent, study.release_after.total_seconds()) == ("Café rules.", 1800)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--release-after", 5], "needs --open-link"),
        (["--completion-url", "javascript:alert(1)"], "whole web address"),
        (["--setups", 51], "--setups to 50"),
    ],
)
def test_a_mistake_is_explained(create, options, cause):
    with pytest.raises(UserError, match=cause):
        create(*options)


def test_staff_actions_are_reachable_from_the_command_line():
    study = make_study(setups=1)

    def manage(*arguments):
        return run("manage_study", "pilot", *arguments).strip()

    before = manage("links")
    assert manage("replace-link", "r1") not in before
    assert manage("release", "R2").endswith(f"/r/{study.raters.get(number=6).token}/")
    manage("exclude", "R2", "--reason", "[red]Left")
    manage("pause")
    assert "pilot is paused: 0 of 25" in manage("progress")
    assert "[red]Left" in manage("progress")
    manage("include", "R2")
    assert Exclusion.objects.get().undone_at
    assert "/join/" in manage("replace-open-link")
    manage("release", "R3")
    assert json.loads(manage("progress", "--format", "json"))["free_places"] == 1
    assert "/r/" in manage("invite")
    with pytest.raises(UserError, match="no rater 'R99'"):
        manage("release", "R99")


def test_a_participant_id_that_looks_like_a_name_does_not_stand_in_for_that_rater():
    study = make_study(setups=1)
    study.raters.filter(number=1).update(participant="R3")
    study.raters.filter(number=2).update(participant="5f3a9c")
    for rater in ("R3", "5f3a9c"):
        run("manage_study", "pilot", "exclude", rater, "--reason", "Too fast")
    assert [entry.rater.name for entry in Exclusion.objects.all()] == ["R3", "R2"]
