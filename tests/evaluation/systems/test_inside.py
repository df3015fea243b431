from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from evaluation.jobs.running import run_chunk
from evaluation.models import Chunk, Job
from evaluation.systems.inside import Insight, insight_as_json
from evaluation.systems.training import plan_training, train
from evaluation.systems.trying import try_setup
from evaluation.views.dashboard.graph_drawing import BOX_HEIGHT, draw_graph
from modeling.examples import Triple
from modeling.explanation import Explanation
from modeling.knowledge.graph import build_graph
from tests.factories import make_corpus

SETUP = "Why do <b>goats</b> fear the owl?"


def test_a_worker_explains_each_word_and_text_stays_text(
    transactional_db,
    linked_corpus,
    admin_client,
):
    for plan in plan_training(linked_corpus, models=["gru", "knowledge"], preset="demo"):
        train(linked_corpus, plan, on_progress=lambda progress: None)
    url = admin_client.post(reverse("inside", args=[linked_corpus.pk]), {"setup": SETUP}).url

    def look(query=""):
        return BeautifulSoup(admin_client.get(url + query).text, "html.parser")

    assert look().select("#insight[data-live]")
    run_chunk(Chunk.objects.get().pk)
    page = look()
    assert not page.select("#insight[data-live], main b, [style], style")
    punchlines = try_setup(linked_corpus, SETUP)
    assert [cell.text.strip() for cell in page.select(".punchline")] == [
        punchline or "(no punchline)" for punchline in punchlines.values()
    ]
    assert [term.text for term in page.select("#insight dt")] == ["“goats”", "“owl”"]
    nodes = {title.text for title in page.select("svg .entity title")}
    assert nodes == {"goat", "kind of goat", "owl", "kind of owl"}

    [words] = [
        e["words"] for e in Chunk.objects.get().result["explanations"] if e["graph"]["nodes"]
    ]
    assert words
    gates = [float(cell.text) for cell in page.select("td.number")]
    assert gates == pytest.approx([word["gate"] for word in words], abs=0.001)
    shares = [int(share.text[:-1]) / 100 for share in look("&word=1").select("svg .share")]
    assert shares == pytest.approx(words[0]["attention"], abs=0.006)


def test_a_system_may_be_named_as_a_method_of_a_dict_is(admin_client):
    corpus = make_corpus(test=1)
    job = Job.objects.create(kind="inside", corpus=corpus, state=Job.State.DONE)
    insight = Insight([], {"items": Explanation("Ha.", (), build_graph([]))})
    job.chunks.create(arguments={"setup": SETUP}, result=insight_as_json(insight))
    assert "Ha." in admin_client.get(reverse("inside", args=[corpus.pk]), {"job": job.pk}).text


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (" ", "is empty"),
        ("a" * 2001, "over the limit"),
        ("a\0", "not text"),
        ("Why?", "no trained"),
    ],
)
def test_what_no_worker_could_do_is_refused_at_once(admin_client, setup, message):
    page = admin_client.post(reverse("inside", args=[make_corpus(test=1).pk]), {"setup": setup})
    assert message in page.text
    assert not Job.objects.exists()


NAMES = st.sampled_from("abcde")


@given(st.lists(st.builds(Triple, NAMES, NAMES, NAMES), min_size=1, max_size=12))
def test_no_two_nodes_of_a_drawing_overlap(triples):
    graph = build_graph(triples)
    drawing = draw_graph(graph, [0.1] * len(graph.nodes))
    assert all(0 <= box.y <= drawing.height - BOX_HEIGHT for box in drawing.boxes)
    for a, b in combinations(drawing.boxes, 2):
        assert a.x != b.x or abs(a.y - b.y) >= BOX_HEIGHT
