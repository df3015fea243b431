import pytest

from evaluation.protocol.drawing import DrawOptions, Role, draw
from evaluation.protocol.screening import Candidate, Cause
from modeling.errors import UserError

SYSTEMS = ["model", "human"]


def joke(key, model="A reply.", human="The punchline.", setup=None, linked=False):
    punchlines = {"human": human} | ({} if model is None else {"model": model})
    return Candidate(key, setup or f"Why {key}?", human, linked, punchlines)


def drawn(jokes, *, seed=0, systems=SYSTEMS, training=(), **options):
    return draw(
        jokes,
        systems,
        DrawOptions(**{"setups": 1} | options),
        seed=seed,
        training_punchlines=training,
        flag_offensive=lambda texts: ["rude" in text for text in texts],
    )


def keys(result):
    return {item.joke.key for item in result.items}


def removed(result):
    return {cause: count for cause, count in result.screening.removed.items() if count}


def test_the_seed_alone_decides_the_draw():
    jokes = [joke(str(number)) for number in range(30)]
    first = drawn(jokes, setups=10, checks=2, practice=2)
    again = drawn(jokes[::-1], systems=SYSTEMS[::-1], setups=10, checks=2, practice=2)
    assert (first.items, first.places) == (again.items, again.places)
    assert keys(first) != keys(drawn(jokes, setups=10, checks=2, practice=2, seed=1))


def test_a_lower_case_system_folds_everything_and_removes_nothing():
    jokes = [joke(key, model="a reply", human="Catch 22.") for key in "abc"]
    result = drawn(jokes, practice=1, checks=1)
    assert result.case_folded
    assert not removed(result)
    assert all((item.setup + item.punchline).islower() for item in result.items)


def test_case_is_kept_when_every_system_uses_both():
    assert drawn([joke("a")]).items[0].punchline == "The punchline."


def test_a_system_that_masks_digits_keeps_everyones_digits_out():
    jokes = [joke("a", model="in 0000"), joke("b", "no", "Route 66."), joke("c", "no", setup="1?")]
    result = drawn(jokes)
    assert keys(result) == {"c"}
    assert removed(result) == {Cause.DIGITS: 2}


def test_real_zeros_stay_but_a_masked_number_goes():
    jokes = [joke("a", model="It was 1,000 at 5:00, or 0."), joke("b", model="In 0000.")]
    assert keys(drawn(jokes)) == {"a"}


@pytest.mark.parametrize("mark", ["<unk>", "[UNK]", "⁇", "\ufffd"])
def test_an_unknown_piece_keeps_its_set_up_out(mark):
    result = drawn([joke("a", model=f"A {mark}."), joke("b")])
    assert keys(result) == {"b"}
    assert removed(result) == {Cause.UNKNOWN_PIECE: 1}


@pytest.mark.parametrize(
    "split",
    ["well - known", "o ' clock", "roamin '", "C #", "3 . 14", "the U . S", "gon na", "Got ta"],
)
def test_a_word_that_a_tokenizer_may_have_split_keeps_its_set_up_out(split):
    jokes = [joke("a", f"It is {split} ."), joke("b", "It isn ' t .", "No - it is, at 5. 6 too.")]
    result = drawn(jokes)
    assert keys(result) == {"b"}
    assert removed(result) == {Cause.SPLIT_WORD: 1}


def test_offensive_text_removes_the_set_up_for_all_and_is_counted_by_system():
    jokes = [joke("a", model="So ru@@ de."), joke("b", setup="A rude one?"), joke("c")]
    result = drawn(jokes)
    assert keys(result) == {"c"}
    assert result.screening.offensive_by_system == {"model": 1, "human": 0}
    assert result.screening.offensive_setups == 1
    assert keys(drawn(jokes, setups=3, allow_offensive=True)) == {"a", "b", "c"}


def test_an_empty_output_is_drawn_and_counted_but_a_missing_one_is_not_drawn():
    result = drawn([joke("a", model=""), joke("b", model=None)])
    assert {item.system: item.punchline for item in result.items}["model"] == ""
    assert [row.empty for row in result.audit.systems] == [1, 0]
    assert removed(result) == {Cause.INCOMPLETE: 1}


def test_jokes_with_one_set_up_are_drawn_once():
    result = drawn([joke("a", setup="Why ?"), joke("b", setup="why?")])
    assert removed(result) == {Cause.REPEATED: 1}


def test_only_linked_draws_set_ups_with_triples():
    result = drawn([joke("a"), joke("b", linked=True)], only_linked=True)
    assert keys(result) == {"b"}
    assert result.audit.linked == 1


def test_too_few_set_ups_are_refused_with_each_cause_and_what_would_help():
    jokes = [joke("a", model="A rude one."), joke("b", model=None), joke("c"), joke("d")]
    with pytest.raises(UserError) as error:
        drawn(jokes, setups=3, checks=1)
    message = str(error.value)
    assert "needs 4 set-ups" in message
    assert "2 of the 4" in message
    assert "1 removed: flagged offensive (--allow-offensive" in message
    assert "1 removed: a system has no output" in message
    assert "--setups to 1" in message


@pytest.mark.parametrize(
    "options", [{"raters": 10**9}, {"checks": -1}, {"raters": 10_000, "setups": 5_000}]
)
def test_a_study_past_the_limits_is_refused(options):
    with pytest.raises(UserError, match=r"must be from|the limit is"):
        drawn([joke("a")], **options)


def test_a_study_has_no_more_systems_than_analyze_reads():
    with pytest.raises(UserError, match="101 systems; the limit is 100"):
        drawn([joke("a")], systems=[f"model {number}" for number in range(101)])


def test_practice_and_checks_use_spare_set_ups():
    result = drawn([joke(str(number)) for number in range(9)], setups=4, practice=2, checks=3)
    by_role = [{item.joke.key for item in result.items if item.role is role} for role in Role]
    assert list(map(len, by_role)) == [4, 2, 3]
    assert len(keys(result)) == 9
    for place in result.places:
        order = place.practice + [index for batch in place.batches for index in batch]
        assert sorted(order) == list(range(len(result.items)))


def test_the_audit_measures_what_tells_a_system_apart():
    jokes = [joke(str(n), model="So so good", human=f"It is joke {n}.") for n in range(10)]
    audit = drawn(jokes, setups=10, training=["so, so good!"]).audit
    model, human = audit.systems
    assert (model.words, model.end_punctuation, model.repeats) == (3, 0, 1)
    assert (model.duplicate, model.copied) == (1, 1)
    assert (human.words, human.end_punctuation, human.repeats) == (4, 1, 0)
    assert (human.duplicate, human.copied) == (0, 0)
    assert audit.human_auc == 1


def test_the_audit_is_at_chance_when_the_systems_write_alike():
    jokes = [joke(str(n), "Ha " * n + "Hm.", "Ho " * n + "Hm.") for n in range(10)]
    assert drawn(jokes, setups=10).audit.human_auc == pytest.approx(0.5)
