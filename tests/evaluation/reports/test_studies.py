import io
import zipfile
from statistics import fmean

import pytest

from evaluation.models import Joke, Output, Rating, Study
from evaluation.protocol.designs import Design
from evaluation.reports.datasheet import datasheet
from evaluation.reports.document import report_document
from evaluation.reports.exporting import EXPORTS
from evaluation.reports.jokes import find_jokes, rated_jokes
from evaluation.reports.methods import methods_paragraph
from evaluation.reports.rater_tables import quality_table
from evaluation.reports.studies import study_record, study_report
from evaluation.studies.exclusions import exclude_rater, undo_exclusion
from tests.evaluation.studies.building import (
    counted_ratings,
    make_study,
    rate,
    ready,
    study_ratings,
)


def funniness(ratings):
    scores = [rating.scores["funniness"] for rating in ratings.filter(skipped=False)]
    return len(scores), pytest.approx(fmean(scores))


def test_each_view_has_the_means_of_its_own_ratings(study):
    report, counted = study_report(study), counted_ratings(study)
    views = [
        (report, counted),
        (report.variants["with_excluded"], study_ratings(study)),
        (report.variants["first_exposures"], counted.filter(batch=1)),
        (report.variants["unknown_jokes"], counted.filter(knew=False)),
    ]
    assert [view.ratings for view, _ in views] == [150, 200, 30, 140]
    for view, ratings in views:
        for system, row in view.criteria["funniness"].systems.items():
            assert (row.n, row.mean) == funniness(ratings.filter(item__system=system))


def test_the_main_comparison_leads_and_every_pair_is_there_once(study):
    result = study_report(study).criteria["grammar"]
    main = result.pairs[0]
    assert (main.a, main.b, main.main) == ("knowledge", "transformer", True)
    means = {name: row.mean for name, row in result.systems.items()}
    assert main.difference == pytest.approx(means["knowledge"] - means["transformer"])
    assert len({frozenset((p.a, p.b)) for p in result.pairs}) == len(result.pairs) == 10
    assert all(pair.these_raters_only for pair in result.pairs_these_raters)


def test_an_undone_exclusion_counts_again_and_stays_in_the_log(study):
    undo_exclusion(study.raters.get(number=1), by="bob")
    report = study_report(study)
    assert report.ratings == 200
    assert "with_excluded" not in report.variants
    assert len(report_document(report).tables["exclusions"].rows) == 1


def test_flags_skips_and_checks_are_counted(study):
    checks = Rating.objects.filter(rater__number=2, item__role="check").select_related("item")
    for rating, slip in zip(checks, (0, 1), strict=True):
        rating.scores = dict.fromkeys(rating.scores, rating.item.expected_score)
        rating.scores["grammar"] += slip
        rating.save()
    report = study_report(study)
    assert (report.flags["human"].knew, report.flags["gru"].skipped) == (10, 1)
    assert (report.study.raters[1].checks_passed, report.study.raters[1].checks_answered) == (1, 2)


def test_a_study_is_interim_until_it_is_finished_or_closed(db):
    study = make_study(setups=4, raters=1)
    empty = study_report(study)
    assert empty.marks == ("interim",)
    assert "nothing can be claimed" in empty.claims["funniness"]
    assert all("interim" in table.caption for table in report_document(empty).tables.values())
    rate(ready(study.raters.get()), range(1, 20))
    assert study_report(study).interim
    study.state = Study.State.CLOSED
    assert not study_report(study).interim
    study.state = Study.State.OPEN
    rate(study.raters.get(), [20])
    assert study_report(study).marks == ()


def test_a_studys_rouge_outlives_the_outputs_and_has_no_human_row(study):
    before = study_report(study).rouge
    Output.objects.all().delete()
    assert study_report(study).rouge == before
    assert {name: row.n for name, row in before.systems.items()} == dict.fromkeys(
        ["gru", "copynet", "transformer", "knowledge"], 10
    )


def test_the_methods_and_the_datasheet_say_what_happened(study):
    Rating.objects.filter(rater__number=4, position__gt=30).delete()
    study.raters.filter(number=4).update(status="released")
    report = study_report(study)
    methods = methods_paragraph(report)
    assert f"{counted_ratings(study).count()} ratings by 3 simulated raters so far" in methods
    assert "1 had not finished; their ratings count" in methods
    assert "We excluded 1 rater (R1 was too fast)" in methods
    assert "1 practice item and 2 attention checks" in methods
    answers = {row[0]: row[2] for table in datasheet(report).tables.values() for row in table.rows}
    assert len(answers) == 45
    assert (answers["3.1.1"], answers["4.3.7"]) == ("10", "Is the punchline funny?")
    assert answers["3.1.3"].startswith("With the 2 raters who finished")


@pytest.mark.django_db
def test_the_methods_name_only_the_test_that_was_run():
    study = make_study(setups=10, raters=2, design=Design.ONCE)
    said = [methods_paragraph(study_report(study))]
    for rater in study.raters.all():
        for position in range(1, 11):
            rate(ready(rater), [position], str(1 + position * rater.number % 5) * 3)
        said.append(methods_paragraph(study_report(study)))
    assert "with the systems spread evenly over them" in said[0]
    assert "No difference could be tested." in said[0]
    assert "t-test" not in said[0]
    assert "treats only set-ups as a random sample" in said[1]
    assert "treats both raters and set-ups as random samples" in said[2]


def test_the_quality_table_is_the_reports_table_of_raters(study):
    table, reported = quality_table(study_record(study)), report_document(study_report(study))
    assert table.cells == reported.tables["raters"].cells
    assert table.caption == reported.tables["raters"].caption


@pytest.mark.parametrize(("system", "lowest_first"), [("copynet", False), ("", True)])
def test_jokes_are_sorted_by_their_counted_scores(study, system, lowest_first):
    keys = find_jokes(study, criterion="funniness", system=system, lowest_first=lowest_first)
    means = []
    for joke in rated_jokes(study, keys):
        for shown in joke.punchlines:
            ratings = counted_ratings(study).filter(item__joke_key=joke.key)
            _, mean = funniness(ratings.filter(item__system=shown.system))
            assert (shown.ratings, shown.means[-1]) == (3, mean)
        own = [p.means[-1] for p in joke.punchlines if system in ("", p.system)]
        means.append(round(fmean(own), 9))
    assert len(means) == 10
    assert means == sorted(means, reverse=not lowest_first)


def test_triples_are_stored_once_for_a_setup_and_shown_searched_and_exported(study):
    Joke.objects.update(triples=[["Éclair", "is a", "cake"]])
    linked = make_study("linked", setups=3)
    assert linked.items.exclude(triples=[]).count() == linked.audit.linked == 3
    first, *_ = jokes = rated_jokes(linked, find_jokes(linked, criterion="grammar"))
    assert [joke.triples for joke in jokes] == [[("Éclair", "is a", "cake")]] * 3
    assert find_jokes(linked, search=f"éCLAIR {first.setup.upper()} {first.key}") == [first.key]
    assert find_jokes(linked, search="cake walrus") == []
    with zipfile.ZipFile(io.BytesIO(EXPORTS["study.zip"].write(linked))) as archive:
        rows = archive.read("triples.csv").decode().splitlines()[1:]
    assert rows == sorted(f"{joke.key},Éclair,is a,cake" for joke in jokes)


def test_each_participant_id_in_a_reason_becomes_its_own_raters_name(db):
    study = make_study(setups=1, raters=4)
    for number, participant in enumerate(["Ann", "ann", "ann-2", "R3"], start=1):
        study.raters.filter(number=number).update(participant=participant)
    reason = "ann copied Ann, ANN-2 and R3, as planned"
    exclude_rater(study.raters.get(number=2), reason=reason, by="alice")
    [exclusion] = study_record(study).study.raters[1].exclusions
    assert exclusion.reason == "R2 copied R1, R3 and R4, as planned"
