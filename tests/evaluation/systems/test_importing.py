import json

import openpyxl
import pytest

from evaluation.corpora.exporting import export_corpus
from evaluation.models import Corpus, Joke, Output, System
from evaluation.systems.importing import import_outputs
from modeling.errors import UserError
from modeling.tables.sources import Upload
from tests.factories import DEEDS, SUBJECTS, make_corpus

LONG = """setup,system,punchline
Who's there?,Human,Nobody.
Who's there?,gpt,NA
who’s there ?,Transformer,
How many?,human ,42
How many?,GPT,None
How many?,Transformer,=1+1
"""
WIDE = """ID,Set-up,Human,gpt,Transformer,Notes,length,batch
1,Who's there?,Nobody.,NA,,needs work,12,one
2,How many?,42,None,=1+1,quite good,9,one
"""
HEADER = "setup,system,punchline\n"


@pytest.fixture
def load(db, tmp_path):
    def load(content, name="outputs.csv", **options):
        (tmp_path / "upload").write_text(content, "utf-8")
        return import_outputs("jokes", Upload(tmp_path / "upload", name), **options)

    return load


def outputs():
    return set(Output.objects.values_list("joke__setup", "system__name", "punchline"))


@pytest.mark.parametrize("content", [LONG, WIDE], ids=["long", "wide"])
def test_a_new_corpus_is_created_as_given_and_a_second_import_changes_nothing(load, content):
    assert "transformer: 2 outputs added, 1 of them empty" in load(content).summary()
    assert [system.added for system in load(content).systems] == [0, 0]
    assert set(Joke.objects.values_list("setup", "punchline", "split")) == {
        ("Who's there?", "Nobody.", "test"),
        ("How many?", "42", "test"),
    }
    assert outputs() == {
        ("Who's there?", "gpt", "NA"),
        ("Who's there?", "transformer", ""),
        ("How many?", "gpt", "None"),
        ("How many?", "transformer", "=1+1"),
    }


def test_columns_can_be_picked_and_those_not_read_are_reported(load):
    result = load(WIDE, systems=["GPT"])
    assert [system.name for system in result.systems] == ["GPT"]
    assert result.ignored_columns == ["Transformer", "Notes", "length", "batch"]


@pytest.mark.parametrize(
    ("content", "systems"),
    [
        ("setup,punchline,model,output\nWhy?,By a human.,gpt,By gpt.", []),
        ("setup,punchline,prediction\nWhy?,By a human.,By gpt.", ["gpt"]),
        ("setup,punchline,gtp\nWhy?,By a human.,By gpt.", ["gpt"]),
    ],
)
def test_the_human_punchline_is_never_taken_for_a_systems(load, content, systems):
    with pytest.raises(UserError, match=r"row 1: .* could be under 'punchline' or"):
        load(content, systems=systems)
    last = content.splitlines()[0].split(",")[-1]
    load(content, systems=systems, named=[f"punchline={last}", "human=punchline"])
    assert outputs() == {("Why?", "gpt", "By gpt.")}
    assert Joke.objects.get().punchline == "By a human."


def test_a_column_headed_output_is_never_taken_for_the_humans(load):
    load("setup,prompt,output,gpt\nWhy?,Finish this: Why?,By mine.,By gpt.")
    assert outputs() == {("Why?", "output", "By mine."), ("Why?", "gpt", "By gpt.")}
    assert Joke.objects.get().punchline == ""


def test_a_picked_column_is_not_confused_with_one_that_differs_in_punctuation(load):
    load("setup,gpt-4.1,gpt-41\nWhy?,Right one.,Wrong one.", systems=["GPT-4.1"])
    assert outputs() == {("Why?", "GPT-4.1", "Right one.")}


def test_a_json_list_or_object_is_no_punchline(load):
    record = json.dumps({"setup": "Why?", "gpt": "So.", "beams": ["A b.", "C d."]})
    with pytest.raises(UserError, match=r"row 1: .*A b.* is a JSON list or object"):
        load(record, "a.jsonl", systems=["beams"])
    assert load(record, "a.jsonl").ignored_columns == ["beams"]


@pytest.mark.parametrize(
    "content",
    [
        "setup,human\nWhy?,Because.\nHow?,\n",
        HEADER + "Why?,Human,Because.\nHow?,gpt,Like so.\n",
        "setup,punchline,gpt\nWhy?,Because.,Just so.\nHow?,,Like so.\n",
    ],
)
def test_human_punchlines_can_be_added_later_but_never_changed(load, content):
    load("setup,gpt\nWhy?,Just so.\nHow?,Like so.\n")
    assert "human: 1 punchlines added" in load(content).summary()
    assert load(content).references_added == 0
    with pytest.raises(UserError, match="row 3: human has two different"):
        load("setup,human\nHow?,Thus.\nWhy?,Why not.\n")
    assert set(Joke.objects.values_list("key", "punchline")) == {
        (Joke.key_for("Why?", ""), "Because."),
        (Joke.key_for("How?", ""), ""),
    }


def test_blank_cells_can_be_filled_in_later_and_never_empty_a_punchline(load):
    first, second = (f"setup,a,b\nWhy?,Just so.,{cell}\nHow?,,Like so.\n" for cell in ("", "So."))
    load(first)
    assert "b: 0 outputs added, 1 empty ones filled in, 1 there before" in load(second).summary()
    assert [system.already_imported for system in load(first).systems] == [2, 2]
    assert {("Why?", "b", "So."), ("How?", "a", "")} < outputs()
    with pytest.raises(UserError, match="b has two different"):
        load("setup,b\nWhy?,Other.")


@pytest.mark.parametrize("heading", ["", "Unnamed: 3"])
def test_a_column_of_punchlines_needs_a_heading_but_row_numbers_do_not(load, heading):
    content = f",setup,a,{heading}\n0,Why?,Just so.,Who knows.\n"
    with pytest.raises(UserError, match="row 1: column 4 holds text but has no heading"):
        load(content)
    assert load(content.replace(f"{heading}\n0", "notes\n0")).ignored_columns == ["notes"]


def test_a_sheets_text_beyond_the_last_heading_is_refused(db, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["setup", "a"])
    book.active.append(["Why?", "Just so.", "Who knows."])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="column 3 holds text but has no heading"):
        import_outputs("jokes", tmp_path / "a.xlsx")


def test_a_system_whose_first_punchline_is_far_down_is_read(load):
    rows = "".join(f"Why {n}?,For {n}.,\n" for n in range(1001))
    load(f"setup,a,b\n{rows}How?,Thus it is.,Like so.")
    assert ("How?", "b", "Like so.") in outputs()


def test_ids_tell_apart_jokes_that_share_a_setup(load):
    load("id,setup,human,a\n1,Why?,One.,Uno.\n2,Why?,Two.,Dos.\n")
    pairs = Output.objects.values_list("joke__punchline", "punchline")
    assert set(pairs) == {("One.", "Uno."), ("Two.", "Dos.")}
    with pytest.raises(UserError, match="2 jokes have the set-up"):
        load(HEADER + "Why?,b,Eins.")
    load(f"id,system,punchline\n{Joke.key_for('Why?', 'Two.')},b,Zwei.")
    assert Output.objects.get(system__name="b").joke.punchline == "Two."


def test_jokes_that_share_a_setup_are_told_apart_by_the_human_punchline_alone(load):
    content = f"id,{HEADER}1,Why?,a,Two.\n1,Why?,human,One.\n2,Why?,human,Two.\n2,Why?,a,Dos.\n"
    load(content)
    assert [system.added for system in load(content).systems] == [0]
    with pytest.raises(UserError, match="2 jokes have the set-up"):
        load(HEADER + "Why?,b,Two.")
    pairs = Output.objects.values_list("joke__punchline", "punchline")
    assert set(pairs) == {("One.", "Two."), ("Two.", "Dos.")}


def test_setups_match_through_a_tokenizer_but_the_closest_spelling_wins(load):
    load("setup,a\nA light bulb?,Two words.\nA lightbulb?,One word.\nI don't know!,Nor do I.\n")
    load("setup,b\na lightbulb ?,One word.\ni do n't know !,Nor do I.\n")
    assert {row for row in outputs() if row[1] == "b"} == {
        ("A lightbulb?", "b", "One word."),
        ("I don't know!", "b", "Nor do I."),
    }


def test_an_export_with_a_column_added_comes_back(load, tmp_path):
    corpus = make_corpus(test=3)
    export_corpus(corpus, tmp_path / "a.csv")
    header, *rows = (tmp_path / "a.csv").read_text("utf-8").splitlines()
    load("\n".join([f"{header},mine", *(f"{row},For {row[:17]}" for row in rows)]))
    assert outputs() == {(joke.setup, "mine", f"For {joke.key}") for joke in corpus.jokes.all()}


def test_bare_lines_follow_the_order_of_the_export(load, tmp_path):
    export_corpus(make_corpus(train=5, test=4), tmp_path / "a.txt", "test")
    setups = (tmp_path / "a.txt").read_text().splitlines()
    lines = ['"Yes, no', "", "Answer", "null"]
    with pytest.raises(UserError, match=r"bart\.hyp has 3 lines, but jokes has 4 test set-ups"):
        load("\n".join(lines[:3]) + "\n", "bart.hyp")
    load("\n".join(lines) + "\n\n", "bart.hyp")
    assert outputs() == {(setup, "bart", line) for setup, line in zip(setups, lines, strict=True)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LONG + "How many?,gpt,Six", r"row 8: gpt has two different .*'None' \(in row 6\)"),
        (LONG + "How many?,human,Six", "row 8: human has two different punchlines"),
        (LONG + ",gpt,Six", "row 8: the set-up is empty"),
        (LONG + "Why?,,Six", "row 8: the system is empty"),
        (HEADER, "has no punchlines"),
        ("setup,punchline\nWhy?,Six", "no column 'system'"),
        ("setup,maker,punchline\nWhy?,gpt,Six\nHow?,gpt,Ten", "no column 'system'"),
        ("setup,system\nWhy?,gpt", "no column 'punchline'"),
        ("id,system,punchline\n1,gpt,Six", "no column 'setup'.*new corpus"),
    ],
)
def test_a_wrong_file_creates_no_corpus(load, content, message):
    with pytest.raises(UserError, match=f"^outputs.csv.*{message}"):
        load(content)
    assert not Corpus._base_manager.exists()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (",What is this?,new,x", "jokes has no joke with the set-up 'What is this"),
        ("j0,,new,x", "jokes has no joke with the id 'j0'"),
        (",{train.setup},new,x", "is in the train split"),
        ("{train.key},,new,x", "is in the train split"),
        ("{test.key},{train.setup},new,x", "is the id of"),
        ("{test.key},,gru,x", "makes the outputs of gru itself"),
        ("{test.key},,Old,x", r"old has two different .*\(imported before\)"),
        ("{test.key},,human,x", "human has two different punchlines"),
    ],
)
def test_a_wrong_row_adds_nothing_to_an_existing_corpus(load, row, message):
    corpus = make_corpus(train=1, test=1)
    test, train = corpus.jokes.order_by("split")
    System.objects.create(corpus=corpus, name="gru", kind=System.Kind.TRAINED)
    load(f"setup,punchline\n{test.setup},Before.", systems=["old"])
    with pytest.raises(UserError, match=f"^outputs.csv, row 3: .*{message}"):
        load(f"id,{HEADER}{test.key},,fine,x\n" + row.format(test=test, train=train))
    assert outputs() == {(test.setup, "old", "Before.")}
    assert System._base_manager.count() == 2


def test_a_spreadsheet_becomes_raters_links_in_two_commands(humorlab, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Set-up", "GPT", "Llama", "Mine"])
    for subject in SUBJECTS:
        for deed in DEEDS[:5]:
            punchlines = [f"To {deed} {how}." for how in ("better", "alone", "for money")]
            book.active.append([f"Why did the {subject} {deed}?", *punchlines])
    book.save(tmp_path / "punchlines.xlsx")

    assert "50 test set-ups" in humorlab("import_outputs", "c", tmp_path / "punchlines.xlsx").stdout
    study = humorlab("create_study", "s", "--corpus", "c", "--format", "json")
    assert len(set(json.loads(study.stdout)["links"])) == 5
