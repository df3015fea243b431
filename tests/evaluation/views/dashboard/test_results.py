import csv
import io
import zipfile
from statistics import fmean

import pytest
from django.urls import reverse

from evaluation.models import Corpus, Rating
from evaluation.protocol.wording import Criterion, Wording
from evaluation.reports.exporting import EXPORTS
from evaluation.studies.simulation import simulate_ratings
from tests.evaluation.studies.building import make_study, rate, ready
from tests.evaluation.views.dashboard.pages import read, rows, send, text, visit
from tests.factories import make_corpus, make_system

STUDY_PAGES = ["study", "study-jokes", "raters", "quality", "design", "downloads"]


@pytest.fixture
def simulated(db):
    study = make_study("made-up", simulated=True, setups=10)
    simulate_ratings(study)
    return study


def scores(study, criterion, **filters):
    ratings = Rating.objects.filter(rater__study=study, **filters)
    return [rating.scores[criterion] for rating in ratings]


def test_the_front_page_leads_to_results_in_one_click(admin_client, simulated):
    make_study("unrated")
    [link] = visit(admin_client, "home").select("a.primary")
    page = read(admin_client.get(link["href"]))
    assert text(page.h1) == "made-up"
    for table in ("means", "rouge", "main", "pairs", "these_raters", "agreement", "raters"):
        assert rows(page.find(id=f"table-{table}"))
    assert [text(claim).split(",")[0] for claim in page.select(".finding")] == [
        f"[simulated] On {criterion}" for criterion in ("grammar", "coherency", "funniness")
    ]


def test_the_table_and_both_charts_show_the_stored_scores(admin_client, simulated):
    page = visit(admin_client, "study", simulated.pk)
    means, shares = (figure.select(".panel")[2] for figure in page.select("figure"))
    for number, (system, count, *cells) in enumerate(rows(page.find(id="table-means"))):
        given = scores(simulated, "funniness", item__system=system)
        assert (int(count), cells[2].split()[0]) == (50, f"{fmean(given):.2f}")
        assert text(means.select("span")[number]) == system
        assert means.select("circle")[number]["cx"] == f"{(fmean(given) - 1) * 25:.2f}%"
        widths = [bar["width"] for bar in shares.select("svg")[number].select("rect")]
        assert widths == [f"{given.count(score) * 2:.2f}%" for score in range(1, 6)]


def test_every_page_of_a_simulated_study_says_so_and_no_other_does(admin_client, simulated):
    real = make_study("real", setups=10)
    for view, more in [*((view, ()) for view in STUDY_PAGES), ("rater", (1,))]:
        assert "Simulated." in text(visit(admin_client, view, simulated.pk, *more).main)
        assert "imulated" not in text(visit(admin_client, view, real.pk, *more))


def test_results_are_interim_until_the_study_is_closed(admin_client):
    study = make_study(setups=10)
    assert "No ratings yet" in text(visit(admin_client, "study", study.pk))
    rate(ready(study.raters.first()), [1])
    page = visit(admin_client, "study", study.pk)
    assert all("interim" in text(caption) for caption in page.select("caption, figcaption"))
    assert all("interim" in text(visit(admin_client, view, study.pk)) for view in STUDY_PAGES)
    send(admin_client, "study-state", study.pk, state="closed")
    assert "interim" not in text(visit(admin_client, "study", study.pk))


def test_jokes_can_be_searched_and_sorted(admin_client, simulated):
    page = visit(admin_client, "study-jokes", simulated.pk, criterion="funniness", system="gru")
    shown = [float(rows(table)[0][4]) for table in page.select(".setup table")]
    setups = [text(setup) for setup in page.select(".setup h3")]
    assert shown == sorted(shown, reverse=True)
    assert shown == [
        round(fmean(scores(simulated, "funniness", item__system="gru", item__setup=setup)), 1)
        for setup in setups
    ]
    found = visit(admin_client, "study-jokes", simulated.pk, search=setups[3].upper())
    assert setups[3] in [text(setup) for setup in found.select(".setup h3")]
    assert len(found.select(".setup")) < len(setups) == 10
    assert "Try fewer" in text(visit(admin_client, "study-jokes", simulated.pk, search="zebra"))


def test_a_criterion_may_be_named_as_a_method_of_a_dict_is(admin_client):
    names = ("keys", "values", "items")
    wording = Wording(tuple(Criterion(name, "Well?", tuple("abcde")) for name in names))
    study = make_study(simulated=True, setups=2, raters=1, wording=wording)
    simulate_ratings(study)
    pages = {view: visit(admin_client, view, study.pk) for view in STUDY_PAGES}
    joke = pages["study-jokes"].select_one(".setup")
    assert [text(cell).lower() for cell in joke.select("thead th")[2:5]] == list(names)
    gru = {"item__system": "gru", "item__setup": text(joke.h3)}
    assert rows(joke.table)[0][2:5] == [f"{scores(study, name, **gru)[0]}.0" for name in names]


def test_a_mistyped_address_still_shows_the_jokes(admin_client, simulated):
    page = visit(admin_client, "study-jokes", simulated.pk, criterion="wit", search="\0", page="x")
    assert len(page.select(".setup")) == 10


def test_the_downloads_are_the_files_that_the_command_writes(admin_client, simulated):
    links = {
        text(a): a["href"] for a in visit(admin_client, "downloads", simulated.pk).select("dd a")
    }
    assert list(links) == list(EXPORTS)
    for name in ("ratings.csv", "report.tex", "means.svg"):
        response = admin_client.get(links[name])
        assert response["Content-Disposition"] == f'attachment; filename="made-up-{name}"'
        assert response.getvalue() == EXPORTS[name].write(simulated)
    archive = zipfile.ZipFile(io.BytesIO(admin_client.get(links["study.zip"]).getvalue()))
    assert "study.json" in archive.namelist()


def test_one_table_downloads_in_a_form_that_excel_opens(admin_client, simulated):
    link = visit(admin_client, "study", simulated.pk).find("a", string="CSV")
    content = admin_client.get(link["href"]).getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    first = next(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    expected = fmean(scores(simulated, "grammar", item__system=first["system"]))
    assert (float(first["grammar"]), first["simulated"]) == (pytest.approx(expected), "true")


def test_an_unknown_download_is_not_found(admin_client, simulated):
    table = reverse("study-table", args=[simulated.pk])
    for url in (
        reverse("study-file", args=[simulated.pk, "report.doc"]),
        f"{table}?table=means&format=doc",
        f"{table}?table=nothing&format=csv",
    ):
        assert admin_client.get(url).status_code == 404


def test_results_outlive_their_corpus(admin_client, simulated):
    before = rows(visit(admin_client, "study", simulated.pk).find(id="table-rouge"))
    Corpus.objects.get().delete()
    assert rows(visit(admin_client, "study", simulated.pk).find(id="table-rouge")) == before


@pytest.mark.parametrize(
    ("allowed", "flagged"), [(False, "offensive"), (True, "offensive but kept")]
)
def test_the_design_page_keeps_each_systems_count_of_offensive_text(admin_client, allowed, flagged):
    corpus = make_corpus()
    rude = {joke.pk for joke in corpus.jokes.all()[:3]}
    make_system(corpus, "gru", lambda joke: "Fuck you." if joke.pk in rude else "Hello.")
    study = make_study(setups=4, allow_offensive=allowed)
    draw = visit(admin_client, "design", study.pk).find(id="draw")
    assert f"Flagged {flagged}: set-ups (0), gru (3), human (0)." in text(draw)
    assert ["flagged offensive", "0" if allowed else "3"] in rows(draw.table)
