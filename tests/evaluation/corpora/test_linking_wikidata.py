"""Against a loopback server that pages, throttles and fails in the ways that Wikidata does."""

import time
from itertools import pairwise

import pytest
from django.core.management import call_command

from evaluation.corpora.lexicons import link_setup
from evaluation.corpora.linking import link_from_wikidata
from evaluation.models import Corpus, Joke
from modeling.errors import UserError
from modeling.knowledge import wikidata_api
from modeling.knowledge.wikidata import names_in
from tests.servers import serving

MAXLAG = 200, {"Retry-After": "5"}, {"error": {"code": "maxlag", "info": "Waiting for a replica"}}
THROTTLED = 429, {"Retry-After": "40"}, "<html>Too many requests</html>"
DOWN = 503, {}, "<html>Service unavailable</html>"


def item(label, *claims, language="en", description="", aliases=(), sitelinks=40):
    statements = {}
    for relation, value, *rank in claims:
        snak = {"datavalue": {"value": {"entity-type": "item", "id": value}}} if value else {}
        statement = {"mainsnak": snak, "rank": rank[0] if rank else "normal"}
        statements.setdefault(relation, []).append(statement)
    return {
        "labels": {language: {"value": label}},
        "descriptions": {"en": {"value": description}} if description else [],
        "aliases": {"en": [{"value": alias} for alias in aliases]},
        "claims": statements,
        "sitelinks": {f"wiki{n}": {} for n in range(sitelinks)},
    }


ITEMS = {
    "P31": item("instance of"),
    "P106": item("occupation"),
    "P1343": item("described by source"),
    "Q5": item("human"),
    "Q6": item("planet"),
    "Q7": item("mathematician"),
    "Q8": item("astrologer"),
    "Q10": item(
        "Ada Lovelace",
        ("P31", "Q5"),
        ("P106", "Q77"),  # a redirect
        ("P106", "Q404"),  # deleted
        ("P106", "Q99999"),  # never existed
        ("P106", "Q8", "deprecated"),
        ("P106", None),  # "unknown value"
        ("P1343", "Q6"),
        language="mul",
        aliases=["Lovelace"],
    ),
    **{f"Q1{n:02}": item("Saturn", description="Wikimedia disambiguation page") for n in range(25)},
    "Q11": item("Saturn", ("P31", "Q6"), description="sixth planet"),
    "Q12": item("Saturn V", ("P31", "Q6")),
    **{f"Q2{n:02}": item(f"Zorp{n}", ("P31", "Q6")) for n in range(60)},
}


class Wikidata:
    def __init__(self):
        self.requests, self.times, self.faults, self.now = [], [], {}, 0.0

    def sleep(self, seconds):
        self.now += seconds

    def __call__(self, request):
        self.requests.append(request)
        self.times.append(self.now)
        if len(self.requests) in self.faults:
            return self.faults[len(self.requests)]
        if "ada@example.org" not in request.headers["User-Agent"]:
            return 403, {}, "<html>Please set a user agent</html>"
        return 200, {}, getattr(self, request.query["action"])(request.query)

    def wbsearchentities(self, query):
        hits = [
            {"id": id, "match": {"text": term["value"]}}
            | (
                {"description": entity["descriptions"]["en"]["value"]}
                if entity["descriptions"]
                else {}
            )
            for id, entity in ITEMS.items()
            for term in [*entity["labels"].values(), *entity["aliases"]["en"]]
            if term["value"].lower().startswith(query["search"].lower())
        ]
        start = int(query["continue"])
        end = start + min(int(query["limit"]), 50)
        more = {"search-continue": end} if end < len(hits) and end <= 50 else {}
        return {"search": hits[start:end], **more}

    def wbgetentities(self, query):
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        if "Q99999" in ids:
            return {"error": {"code": "no-such-entity", "info": "Could not find such an entity"}}
        known = {
            id: {"id": id, **{p: ITEMS[id][p] for p in query["props"].split("|")}} for id in ITEMS
        }
        known["Q77"] = known["Q7"] | {"redirects": {"from": "Q77", "to": "Q7"}}
        return {"entities": {id: known.get(id, {"id": id, "missing": ""}) for id in ids}}


@pytest.fixture(autouse=True)
def wikidata(monkeypatch, settings, tmp_path):
    """The server, with a clock that only the client's sleeping moves."""
    fake = Wikidata()
    settings.HOME = tmp_path
    with serving(fake) as address:
        monkeypatch.setenv("HUMORLAB_WIKIDATA_URL", address)
        monkeypatch.setenv("HUMORLAB_CONTACT", "ada@example.org")
        monkeypatch.setattr(time, "sleep", fake.sleep)
        monkeypatch.setattr(wikidata_api.time, "monotonic", lambda: fake.now)
        yield fake


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(name="jokes")
    Joke.objects.create(corpus=corpus, key="1", setup="Why did Lovelace fly to Saturn?")
    return corpus


EXPECTED = [["Ada Lovelace", "occupation", "mathematician"], ["Saturn", "instance of", "planet"]]


def test_names_are_found_past_pages_redirects_bad_ids_and_mul_labels(corpus, wikidata):
    call_command("link_knowledge", "jokes", "--wikidata")
    assert corpus.jokes.get().triples == EXPECTED
    assert all(request.query["maxlag"] == "5" for request in wikidata.requests)
    corpus.refresh_from_db()
    assert link_setup(corpus, "Is Saturn far?").links[0].id == "Q11"


def test_entities_come_fifty_at_a_time_and_under_the_rate_limit(corpus, wikidata):
    for n in range(60):
        Joke.objects.create(corpus=corpus, key=f"z{n}", setup=f"I saw Zorp{n}.")
    assert link_from_wikidata(corpus).linked == 61
    whole = [r.query["ids"] for r in wikidata.requests if "claims" in r.query.get("props", "")]
    assert [ids.count("|") + 1 for ids in whole] == [50, 12]
    assert min(after - before for before, after in pairwise(wikidata.times)) > 60 / 200


def test_it_waits_as_long_as_it_is_told_and_outlasts_faults(corpus, wikidata):
    wikidata.faults = {1: THROTTLED, 3: MAXLAG, 4: DOWN, 5: None, 6: (200, {}, "<html>")}
    link_from_wikidata(corpus)
    assert corpus.jokes.get().triples == EXPECTED
    assert wikidata.times[1] - wikidata.times[0] >= 40
    assert wikidata.times[3] - wikidata.times[2] >= 5


def test_a_run_that_fails_stores_nothing_and_the_next_asks_only_for_the_rest(corpus, wikidata):
    wikidata.faults = dict.fromkeys(range(5, 5 + wikidata_api.ATTEMPTS), DOWN)
    with pytest.raises(UserError, match=r"HTTP 503.*run the command again"):
        link_from_wikidata(corpus)
    assert corpus.jokes.get().triples == []
    link_from_wikidata(corpus)
    assert corpus.jokes.get().triples == EXPECTED
    asked = len(wikidata.requests)
    answered = [
        str(r.query) for n, r in enumerate(wikidata.requests, 1) if n not in wikidata.faults
    ]
    assert len(answered) == len(set(answered))
    link_from_wikidata(corpus)
    assert len(wikidata.requests) == asked


def test_nothing_is_asked_without_the_operators_contact(corpus, wikidata, monkeypatch):
    monkeypatch.delenv("HUMORLAB_CONTACT")
    with pytest.raises(UserError, match="HUMORLAB_CONTACT"):
        link_from_wikidata(corpus)
    assert wikidata.requests == []


@pytest.mark.parametrize(
    ("setup", "names"),
    [
        ("Why did I cross the road?", set()),
        ("Yesterday President Obama spoke.", {"President Obama", "Obama"}),
        ("I rob the Bank of Japan.", {"Bank", "Japan", "Bank of Japan"}),
        ("Scientists love New York.", {"New York"}),
    ],
)
def test_only_what_looks_like_a_name_is_searched_for(setup, names):
    assert set(names_in(setup)) == names
