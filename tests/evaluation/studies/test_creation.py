from collections import Counter

import pytest
from django.db import IntegrityError, transaction
from django.db.models import ProtectedError

from evaluation.models import Checkpoint, Corpus, Item, Output, Rater, Rating, Study, System
from evaluation.protocol.designs import Design
from evaluation.protocol.drawing import DrawOptions
from evaluation.studies.creation import StudyRequest, create_study, draft_study, store_study
from evaluation.studies.simulation import simulate_ratings
from modeling.errors import UserError
from tests.evaluation.studies.building import (
    MODELS,
    counted_ratings,
    make_study,
    rate,
    ready,
)
from tests.factories import make_corpus, make_system

pytestmark = pytest.mark.django_db


def orders(study):
    items = study.items.in_bulk()
    return [
        [[(items[id_].joke_key, items[id_].system) for id_ in batch] for batch in place.batches]
        for place in study.places.all()
    ]


def request(**more):
    return StudyRequest(**{"name": "pilot", "corpus": "jokes"} | more)


def test_the_default_is_the_papers_study():
    study = make_study()
    places = orders(study)
    assert study.items.count() == 200
    assert study.raters.count() == 5
    assert study.comparison == ("knowledge", "transformer")
    assert [len(place) for place in places] == [5] * 5
    for batch in (batch for place in places for batch in place):
        assert Counter(system for _, system in batch) == dict.fromkeys([*MODELS, "human"], 8)
    assert len({item for place in places for item in place[0]}) == 200


def test_twenty_five_raters_once_give_every_item_five_ratings():
    places = orders(make_study(design=Design.ONCE, raters=25))
    assert set(Counter(item for (batch,) in places for item in batch).values()) == {5}


def test_one_seed_gives_the_same_study_with_other_links_and_ids():
    first, second = make_study("first", seed=7), make_study("second", seed=7)
    assert orders(first) == orders(second)
    assert len(set(Rater.objects.values_list("token"))) == 10
    assert all(len(bytes.fromhex(rater.token)) * 8 == 128 for rater in Rater.objects.all())
    assert Item.objects.count() == 400


def test_a_draft_stores_nothing_and_its_seed_gives_the_same_draw():
    make_system(make_corpus(), "gru")
    draft = draft_study(request())
    assert not Study.objects.exists()
    assert draft_study(request()).seed != draft.seed
    study = create_study(request(seed=draft.seed))
    study.refresh_from_db()
    assert (study.screening, study.audit) == (draft.draw.screening, draft.draw.audit)
    assert {item.joke_key for item in study.items.all()} == {i.joke.key for i in draft.draw.items}


@pytest.mark.parametrize(("setups", "raters"), [(1, 1), (50, 200)])
def test_a_study_of_any_size_is_stored_in_the_same_few_statements(
    setups, raters, django_assert_num_queries
):
    make_system(make_corpus(), "gru")
    draft = draft_study(request(options=DrawOptions(setups=setups, raters=raters)))
    with django_assert_num_queries(9):
        study = store_study(draft)
    assert study.items.count() == 2 * setups
    held = study.raters.filter(place__study=study).values_list("number", "place__number")
    assert list(held) == [(number, number) for number in range(1, raters + 1)]


def test_items_keep_the_raw_text_and_the_study_how_it_was_made():
    corpus = make_corpus()
    system = make_system(corpus, "gru", lambda joke: "it 's fine .")
    system.checkpoint = Checkpoint.objects.create(
        corpus=corpus, model="gru", preset="demo", seed=3, digest="abc"
    )
    system.save()
    Output.objects.update(settings={"beam": 5})
    study = create_study(request())
    item = study.items.filter(system="gru").first()
    assert (item.raw_punchline, item.punchline) == ("it 's fine .", "it's fine.")
    assert (item.raw_setup[:3], item.setup[:3]) == ("Why", "why")
    provenance = study.systems.get(name="gru").provenance
    assert provenance["checkpoint"]["digest"] == "abc"
    assert provenance["decoding"] == {"beam": 5}


def test_deleting_the_corpus_changes_nothing_in_a_study():
    study = make_study(setups=4)
    rate(ready(study.raters.first()), [1, 2])
    before = list(study.items.order_by("pk").values())
    Corpus.objects.all().delete()
    assert list(study.items.order_by("pk").values()) == before
    assert Rating.objects.count() == 2


def test_a_study_with_ratings_cannot_be_deleted():
    study = make_study(setups=4)
    rate(ready(study.raters.first()), [1])
    with pytest.raises(ProtectedError):
        study.delete()


def test_the_database_allows_one_rating_an_item_and_one_rater_a_place():
    rater = ready(make_study(setups=4).raters.first())
    rate(rater, [1])
    rating = Rating.objects.get()
    rating.pk = None
    with pytest.raises(IntegrityError), transaction.atomic():
        rating.save()
    with pytest.raises(IntegrityError), transaction.atomic():
        Rater.objects.create(study=rater.study, place=rater.place, number=99)


def test_ablations_and_trivial_rows_enter_only_when_named():
    corpus = make_corpus()
    for name in ("imported", "ablation", "trivial"):
        System.objects.filter(pk=make_system(corpus, name).pk).update(kind=name)
    assert [s.name for s in draft_study(request()).systems] == ["imported", "human"]
    named = draft_study(request(systems=["trivial", "ablation"]))
    assert [s.name for s in named.systems] == ["trivial", "ablation"]


def test_a_corpus_without_references_has_no_human_system():
    corpus = make_corpus()
    make_system(corpus, "gru")
    corpus.jokes.update(punchline="")
    assert [system.name for system in draft_study(request()).systems] == ["gru"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"name": "pilot"}, "already a study"),
        ({"name": " "}, "study's name"),
        ({"name": "x", "systems": ["gpt"]}, "no system named 'gpt'"),
        ({"name": "x", "compare": ("gru", "gru")}, "two different systems"),
        ({"name": "x", "compare": ("gru", "gpt")}, "two different systems"),
    ],
)
def test_a_mistaken_request_is_refused(more, cause):
    make_study(setups=4)
    with pytest.raises(UserError, match=cause):
        create_study(request(**more))
    assert Study.objects.count() == 1


def test_missing_systems_or_outputs_are_refused_with_the_command_to_run():
    corpus = make_corpus()
    with pytest.raises(UserError, match="humorlab train"):
        create_study(request())
    System.objects.create(corpus=corpus, name="gru", kind=System.Kind.TRAINED)
    with pytest.raises(UserError, match="humorlab generate jokes --model gru"):
        create_study(request())


def test_simulated_ratings_fill_the_study_are_seeded_and_ignore_the_items():
    def scores(study):
        simulate_ratings(study)
        ratings = counted_ratings(study).order_by("rater__number", "position")
        return list(ratings.values_list("scores", flat=True))

    first = make_study("first", simulated=True, setups=8)
    Output.objects.update(punchline="Something else.")
    assert len(scores(first)) == 200
    assert scores(first) == scores(make_study("second", simulated=True, setups=8))


def test_a_real_study_takes_no_simulated_ratings():
    with pytest.raises(UserError, match="real study"):
        simulate_ratings(make_study(setups=4))
