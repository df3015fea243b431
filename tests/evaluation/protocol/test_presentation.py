import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.protocol.presentation import PLAIN, _tidied, has_one_case, present

SHOWN = "He said, \"I don't know (yet).\" It's $5!"


@pytest.mark.parametrize(
    "raw",
    [
        SHOWN,
        "He said, “I don’t know (yet).”\u00a0It’s $5!",
        "  He  said,\n\"I don't\tknow (yet).\" It's $5!\r\n",
        "He said , `` I do n't know -LRB- yet -RRB- . '' It 's $ 5 !",
        "He said , &quot; I don &apos;t know ( yet ) . &quot; It &apos;s $ 5 !",
        "He sa@@ id , \" I don ' t know ( yet ) . \" It ' s $ 5 !",
        "[CLS] He sa ##id , \" I don ' t know ( yet ) . \" It ' s $ 5 ! [SEP]",
        "<s> ▁He ▁sa id , ▁\" I ▁don ' t ▁know ▁( yet ) .\" ▁It ' s ▁$ 5 ! </s> <pad>",
        "He Ġsaid , Ġ\" I Ġdon 't Ġknow Ġ( yet ).\" ĠIt 's Ġ$ 5 !<|endoftext|>",
    ],
)
def test_one_sentence_looks_the_same_from_every_tokenizer(raw):
    assert present(raw) == SHOWN


@pytest.mark.parametrize(
    ("raw", "shown"),
    [
        ("Wait . . . what ?", "Wait... what?"),
        ("Wait… what?", "Wait... what?"),
        ("yes—no", "yes - no"),
        ("yes -- no", "yes - no"),
        ("a well @-@ known ' fact '", "a well-known 'fact'"),
        ("I ca n't , and wo n't", "I can't, and won't"),
        ("cafe\u0301\u200b", "café"),
        ("50 %", "50%"),
        ("I WO N'T", "I WON'T"),
        ("Well...no,never", "Well... no, never"),
        ('* sighs * Enough "', '*sighs* Enough"'),
        ("", ""),
        (" </s> ", ""),
    ],
)
def test_spacing_and_punctuation_take_one_form(raw, shown):
    assert present(raw) == shown


@pytest.mark.parametrize(
    "text",
    [
        "teh the the chiken dont crossed",
        "I wrote it in .NET :) and C# 7",
        "The dogs' bowls, and rock 'n' roll",
        "R&D <b>bold</b> AT&T, 1,000 at 5:00 or .5",
        "Use i-- or --help",
        "The letter 's' and the 'm' key",
        'She is 5" tall',
        '", he replies "if only',
        "👩‍🚀 Привет, 世界",
    ],
)
def test_words_and_deliberate_punctuation_stay_as_written(text):
    assert present(text) == text


pieces = st.sampled_from([*"ab sntNTS1.,!?'\"()-$%’“”…—", "n't", " N'T", " ", "  "])
texts = st.lists(pieces, max_size=25).map("".join)


@given(texts)
def test_no_letter_or_digit_is_added_lost_or_moved(text):
    assert re.findall(r"\w", present(text)) == re.findall(r"\w", text)


plain_pieces = st.sampled_from(["do", "n", "N", "t", "s", "ll", "1", "'", " ", ", ", ". ", "? "])


@given(st.lists(st.lists(plain_pieces, max_size=7).map("".join), min_size=50, max_size=50))
def test_the_short_cut_for_plain_sentences_skips_no_rule(samples):
    for text in filter(PLAIN.fullmatch, ["Do n't.", *samples]):
        assert _tidied(text) == text


@given(st.text())
def test_any_text_comes_out_on_one_line_with_single_spaces(text):
    shown = present(text)
    assert shown == " ".join(shown.split())
    assert "\0" not in shown


def test_one_capital_or_no_letters_is_not_one_case():
    assert has_one_case(["a cat", "42", ""])
    assert has_one_case(["A CAT"])
    assert not has_one_case(["a cat", "I do"])
    assert not has_one_case(["", "42", "世界"])
