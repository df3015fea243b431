import io
import json

import pytest
from django.core.management import call_command

from evaluation.corpora.fingerprints import record_split
from evaluation.models import Output, System
from evaluation.reports import stored
from evaluation.reports.rouge import rouge_table
from evaluation.reports.trivial import add_trivial_systems
from modeling.errors import UserError
from tests.evaluation.studies.building import make_study
from tests.factories import make_corpus, make_system


@pytest.fixture
def corpus(db):
    corpus = make_corpus(train=100, test=10)
    make_system(corpus, "parrot", lambda joke: joke.punchline)
    make_system(corpus, "mute", lambda joke: "")
    return corpus


def rouge(*arguments):
    out = io.StringIO()
    call_command("rouge", "jokes", *arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def test_the_reference_scores_100_and_an_empty_output_0(corpus):
    systems = json.loads(rouge("--format", "json"))["systems"]
    scores = {
        name: [row[key] for key in ("n", "rouge1", "rouge2", "rougeL", "empty", "copied")]
        for name, row in systems.items()
    }
    assert scores == {"parrot": [10, 100, 100, 100, 0, 1], "mute": [10, 0, 0, 0, 10, 0]}


def test_json_has_every_table_so_choosing_one_is_refused(corpus):
    with pytest.raises(UserError, match="leave out --table"):
        rouge("--format", "json", "--table", "rouge")


def test_setups_that_a_system_lacks_are_left_out_for_all_and_counted(corpus):
    Output.objects.filter(system__name="mute").first().delete()
    System.objects.create(corpus=corpus, name="idle", kind="imported")
    table = rouge_table(corpus)
    assert [row.n for row in table.systems.values()] == [9, 9]
    text = rouge("--stem")
    assert "Left out: 1 set-up" in text
    assert "no test outputs: idle" in text
    assert "rouge-score 0.1.2 | F1 | stemming: Porter" in text
    assert rouge_table(corpus, names=["parrot"]).systems["parrot"].n == 10


def test_the_table_can_be_limited_to_linked_or_named_entities(corpus):
    entities = [["cat"], ["cat", "Paris"], ["iPhone"]]
    for joke, labels in zip(corpus.jokes.filter(split="test"), entities, strict=False):
        joke.entities = labels
        joke.save()
    assert "3 test set-ups of jokes with a linked entity" in rouge("--only-linked")
    assert rouge_table(corpus, only="named").systems["mute"].n == 2


def test_scores_are_computed_once_and_again_when_an_output_changes(corpus, monkeypatch):
    first = rouge_table(corpus)
    with monkeypatch.context() as patch:
        patch.delattr(stored, "score_outputs")
        assert rouge_table(corpus) == first
    Output.objects.filter(system__name="parrot").update(punchline="Walrus.")
    assert rouge_table(corpus).systems["parrot"].rouge1 == 0


def test_trivial_rows_are_stored_once_and_listed_only_when_asked_for(corpus):
    systems = json.loads(rouge("--trivial", "--format", "json"))["systems"]
    assert systems["fixed-string"]["commonest"] == systems["nearest-joke"]["copied"] == 1
    assert systems["repeat-setup"]["words"] == 8
    outputs = set(Output.objects.values_list("pk", flat=True))
    assert [system.kind for system in add_trivial_systems(corpus)] == ["trivial"] * 3
    assert set(Output.objects.values_list("pk", flat=True)) == outputs
    assert list(rouge_table(corpus).systems) == ["mute", "parrot"]


def test_rows_that_are_out_of_date_are_refused_until_made_again(corpus):
    add_trivial_systems(corpus)
    corpus.jokes.filter(split="train").delete()
    corpus.jokes.create(key="j1", setup="Who?", punchline="A walrus.", split="train")
    record_split(corpus)
    with pytest.raises(UserError, match=r"have changed .* `humorlab rouge jokes --trivial`"):
        rouge_table(corpus, trivial=True)
    assert list(rouge_table(corpus).systems) == ["mute", "parrot"]
    *_, nearest = add_trivial_systems(corpus)
    assert set(nearest.outputs.values_list("punchline", flat=True)) == {"A walrus."}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "dev"}, "no human punchlines"),
        ({"split": "train"}, "humorlab generate"),
        ({"only": "linked"}, "humorlab link_knowledge"),
        ({"names": ["human"]}, "references"),
        ({"names": ["nobody"]}, "no system named 'nobody'"),
    ],
)
def test_with_nothing_to_score_it_says_why(corpus, options, message):
    with pytest.raises(UserError, match=message):
        rouge_table(corpus, **options)


def test_the_audit_and_the_table_count_the_same_words_and_copies(corpus):
    corpus.jokes.create(key="j1", setup="Who?", punchline="I don't know.", split="train")
    record_split(corpus)
    make_system(corpus, "pieces", lambda joke: "i do n't kn@@ ow" if joke.pk % 2 else "No_idea")
    row = rouge_table(corpus).systems["pieces"]
    audit = {row.system: row for row in make_study(setups=10).audit.systems}["pieces"]
    assert (audit.words, audit.copied) == (row.words, row.copied) == (3, 0.5)


def test_a_stored_table_is_not_used_for_other_settings_or_training_jokes(corpus):
    make_system(corpus, "plural", lambda joke: joke.punchline.replace("likes", "liking"))
    assert rouge_table(corpus).systems["plural"].rouge1 < 100
    assert rouge_table(corpus, stem=True).systems["plural"].rouge1 == 100
    corpus.jokes.filter(split="train").delete()
    assert rouge_table(corpus).systems["parrot"].copied is None
