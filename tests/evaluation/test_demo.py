"""The whole job, as a newcomer runs it: real models, workers, server and HTTP."""

import csv
import io
import json
import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import krippendorff
import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

from evaluation.demo.corpus import demo_corpus
from evaluation.demo.studies import create_demo_studies
from evaluation.models import Corpus, Rating, Study
from modeling.errors import UserError
from modeling.presets import MODELS
from tests.factories import make_corpus, make_system
from tests.processes import free_port

CRITERIA = ("grammar", "coherency", "funniness")


def submit(client, response, form, **fields):
    hidden = {field["name"]: field.get("value", "") for field in form.select("[type=hidden]")}
    return client.post(response.url.join(form.get("action", "")), data=hidden | fields)


def rate_everything(link):
    """Follow the `next` forms to the end, and return the scores given to each item."""
    random, given = Random(link), {}
    with httpx.Client(follow_redirects=True, timeout=60) as client:
        response = client.get(link)
        while form := BeautifulSoup(response.raise_for_status().text, "html.parser").find(
            id="next"
        ):
            scores = {}
            if form.select("[name=funniness]"):
                scores = {criterion: random.randint(1, 5) for criterion in CRITERIA}
                given[form.select_one("[name=item]")["value"]] = scores
            response = submit(client, response, form, **scores)
        assert not client.cookies
    return given


def crossed_p(differences):
    """The test of docs/statistics.md for a complete design, from the two-way ANOVA table."""
    raters, setups = differences.shape
    by_rater = setups * differences.mean(1).var(ddof=1)
    by_setup = raters * differences.mean(0).var(ddof=1)
    total = differences.var() * differences.size
    error = (
        (total - by_rater * (raters - 1) - by_setup * (setups - 1)) / (raters - 1) / (setups - 1)
    )
    square = max(by_rater + by_setup - error, by_rater, by_setup)
    df = square**2 / (by_rater**2 / (raters - 1) + (square - by_rater) ** 2 / (setups - 1))
    t = differences.mean() / (square / differences.size) ** 0.5
    return 2 * stats.t.sf(abs(t), min(df, (raters - 1) ** 2))


def test_five_raters_finish_the_demo_and_the_report_equals_a_separate_calculation(humorlab):
    printed = humorlab("demo", "--no-serve")
    assert "only a demonstration" in printed.stderr
    rouge = json.loads(humorlab("rouge", "demo", "--format", "json").stdout)["systems"]
    assert {name: row["n"] for name, row in rouge.items()} == dict.fromkeys(MODELS, 50)
    simulated = json.loads(humorlab("report", "demo-simulated", "--format", "json").stdout)
    pairs = [pair for result in simulated["criteria"].values() for pair in result["pairs"]]
    assert min(pair["p"] for pair in pairs) > 0.05

    port = free_port()
    site = f"http://127.0.0.1:{port}"
    with humorlab.serving(port, ["demo"], stdout=subprocess.PIPE) as server:
        expected = printed.stdout.replace("http://127.0.0.1:8000", site)
        assert server.stdout.read(len(expected)) == expected
        links = re.findall(r"http\S+/r/\S+", expected)
        with ThreadPoolExecutor() as pool:
            given = list(pool.map(rate_everything, links))
        with httpx.Client(base_url=site, follow_redirects=True, timeout=60) as client:
            login = client.get("/dashboard/")
            password = re.search(r"Password: +(\S+)", expected)[1]
            form = BeautifulSoup(login.text, "html.parser").form
            assert (
                "demo-simulated"
                in submit(client, login, form, username="demo", password=password).text
            )
    assert [len(ratings) for ratings in given] == [200] * 5

    query = (
        "Item.objects.filter(study__name='demo').order_by('joke_key').values_list('system', 'pk')"
    )
    items = defaultdict(list)
    code = f"import csv, sys; csv.writer(sys.stdout).writerows({query})"
    for system, item in csv.reader(io.StringIO(humorlab("shell", "-v0", "-c", code).stdout)):
        items[system].append(item)
    report = json.loads(humorlab("report", "demo", "--format", "json").stdout)["criteria"]
    for criterion in CRITERIA:
        scores = {
            system: np.array([[ratings[item][criterion] for item in own] for ratings in given])
            for system, own in items.items()
        }
        result = report[criterion]
        assert result["systems"].keys() == {*MODELS, "human"}
        for system, row in result["systems"].items():
            assert (row["n"], row["mean"]) == (200, pytest.approx(scores[system].mean()))
        assert len(result["pairs"]) == 10
        for pair in result["pairs"]:
            differences = scores[pair["a"]] - scores[pair["b"]]
            assert pair["difference"] == pytest.approx(differences.mean())
            assert pair["p"] == pytest.approx(crossed_p(differences))
        table = np.hstack(list(scores.values()))
        alpha = krippendorff.alpha(table, level_of_measurement="ordinal")
        assert result["alpha"] == pytest.approx(alpha)


@pytest.fixture
def own_jokes(tmp_path):
    random = Random(0)

    def words():
        return " ".join("".join(random.choices("bcdlmnprae", k=6)) for _ in range(5))

    path = tmp_path / "jokes.txt"
    path.write_text("".join(f"Why {words()}? Because {words()}.\n" for _ in range(120)))
    return str(path)


@pytest.mark.django_db
def test_other_files_put_the_old_demo_aside_with_its_ratings(own_jokes, tmp_path):
    sample, _ = demo_corpus(None, None)
    make_system(sample, "mine")
    study = create_demo_studies()
    ratings = Rating.objects.count()
    assert ratings > 0

    with pytest.raises(UserError, match="Cannot read"):
        demo_corpus(str(tmp_path / "absent.csv"), None)
    assert Corpus.named("demo") == sample

    corpus, put_aside = demo_corpus(own_jokes, None)
    assert corpus == Corpus.named("demo") != sample
    assert corpus.jokes.count() == 120
    assert {study.name for study in Study.objects.all()} == {put_aside, f"{put_aside}-simulated"}

    assert demo_corpus(None, None)[0] == sample
    assert (Study.objects.get(name="demo"), Rating.objects.count()) == (study, ratings)


@pytest.mark.django_db
def test_the_demos_study_shrinks_to_the_setups_that_are_left():
    make_system(make_corpus("demo", test=7), "mine")
    assert create_demo_studies().setups == 7


@pytest.mark.django_db
def test_a_users_own_corpus_named_demo_is_left_alone():
    make_corpus("demo")
    with pytest.raises(UserError, match="of your own"):
        demo_corpus(None, None)
