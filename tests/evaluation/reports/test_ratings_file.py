import csv

import pytest

from evaluation.analysis.scores import Scale
from evaluation.reports.analyzing import analyze
from evaluation.reports.rendering import render_report
from modeling.errors import UserError

LONG = """\
item,system,rater,criterion,score
1,gru,ann,funny,1
1,gru,ann,fluent,4
1,human,ann,funny,5
1,human,ann,fluent,
2,gru,bob,funny,2
2,gru,bob,fluent,3
2,human,bob,funny,4
2,human,bob,fluent,5
"""


@pytest.fixture
def analyzed(tmp_path):
    def analyzed(text, **options):
        (path := tmp_path / "ratings.csv").write_text(text)
        return analyze(str(path), **options)

    return analyzed


def test_a_blank_score_is_missing_and_never_zero(analyzed):
    human = analyzed(LONG).criteria["fluent"].systems["human"]
    assert (human.n, human.mean) == (1, 5)
    rows = csv.DictReader(render_report(analyzed(LONG), "csv").splitlines())
    assert [(row["funny_n"], row["fluent_n"]) for row in rows] == [("2", "2"), ("2", "1")]


@pytest.mark.parametrize("name", ["system", "funny_low", "funny_n"])
def test_a_criterion_named_as_another_column_keeps_its_own(analyzed, name):
    report = analyzed(LONG.replace("fluent", name))
    gru, _ = csv.DictReader(render_report(report, "csv").splitlines())
    assert (gru["system"], gru["funny_n"], gru[f"{name}_"]) == ("gru", "2", "3.5")


@pytest.mark.parametrize(
    "text",
    [
        "Item;Model;Annotator;funny;Comment;fluent\n"
        "1;gru;ann;1,0;dull;4.0\n1;human;ann;5;;NA\n2;gru;bob;2;;3\n2;human;bob;4;ha;5\n",
        LONG.replace("2,human,bob,funny", "2,Human ,Bob,Funny.", 1) + "2,gru,bob,funny,2.0\n",
        LONG + "1,human,ann,funny,\n",
    ],
    ids=["a column for each criterion", "other spellings and a repeat", "a blank repeat"],
)
def test_a_file_as_people_save_it_gives_the_same_results(analyzed, text):
    assert analyzed(text).criteria == analyzed(LONG).criteria


def test_a_criterion_that_is_blank_for_many_rows_is_still_found(analyzed):
    rows = "".join(f"{item},a,x,3,,1\n" for item in range(2000))
    report = analyzed(f"item,system,rater,funny,fluent,batch\n{rows}0,a,y,,4,2\n")
    assert report.criteria["fluent"].systems["a"].mean == 4
    assert not report.variants


def test_any_scale_can_be_given(analyzed):
    text = "item,system,rater,score\n1,a,x,-50\n2,a,x,12.5\n1,a,y,50\n2,a,y,0\n"
    row = analyzed(text, scale=Scale(-50, 50)).criteria["score"].systems["a"]
    assert (row.n, row.mean) == (4, 3.125)
    assert -50 < row.low < row.high < 50


def test_criteria_and_a_main_comparison_can_be_named(analyzed):
    text = "item,system,rater,age,funny\n1,gru,ann,34,1\n1,Human,ann,34,4\n"
    report = analyzed(text, criteria=["Funny"], comparison=("human", "gru"))
    (pair,) = report.criteria["funny"].pairs
    assert (list(report.criteria), pair.a, pair.difference, pair.main) == (
        ["funny"],
        "Human",
        3,
        True,
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LONG + "3,gru,ann,funny,0\n", {}, r"row 10: the score '0' .* off the scale of 1 to 5"),
        (LONG + "3,gru,ann,funny,good\n", {}, "row 10: the score 'good' .* is not a number"),
        (LONG + "3,gru,ann,funny,inf\n", {}, "is not a number"),
        (LONG + "1,GRU,ann,funny,2\n", {}, "row 10: 'ann' has already scored .* 1 and not 2"),
        (LONG + "3,,ann,funny,2\n", {}, "row 10: the system is blank"),
        (LONG + '3,gru,ann,funny,"1,000"\n', {"scale": Scale(0, 1000)}, "thousands separator"),
        (LONG.replace("rater", "who"), {}, "no column 'rater'"),
        (LONG.replace("score", "points"), {}, "no column 'score'"),
        (LONG, {"criteria": ["wit"]}, "no criterion 'wit'"),
        (LONG, {"comparison": ("gru", "gru")}, "two of the systems: gru, human"),
        ("item,system,rater,criterion,score\n", {}, "no ratings"),
        ("item,system,rater,age,funny\n1,a,x,34,2\n", {}, "for 'age' .* --criterion"),
        ("item,system,rater,funny\n1,a,x,2\n2,a,x,3\n3,a,x,?\n", {}, "row 4: .* not a number"),
        (LONG + "".join(f"1,s{n},ann,funny,2\n" for n in range(99)), {}, "101 systems"),
    ],
)
def test_what_is_wrong_is_refused_with_its_cause(analyzed, text, options, message):
    with pytest.raises(UserError, match=message):
        analyzed(text, **options)
