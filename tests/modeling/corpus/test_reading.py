import json

import pytest

from modeling.corpus.reading import Gathered, read_jokes
from modeling.errors import UserError

JOKES = [
    ("Why did the kite quit?", "Too many strings attached."),
    ("I sold my ladder.", "It was a big step."),
    ("Who mends nets?", "A goalie."),
]


def each(template):
    return "".join(template.format(*joke, n=number) for number, joke in enumerate(JOKES))


FILES = {
    "pairs.csv": "ID,Question,Answer\n" + each("{n},{},{}\n"),
    "reddit.csv": "title,body,score\n" + each("{},{},{n}\n"),
    "whole.csv": '"ID","Joke"\n' + each('{n},"{} {}"\n'),
    "titled.csv": "title,joke\n" + each("No. {n},{} {}\n"),
    "body.csv": "category,body\n" + each("misc,{} {}\n"),
    "no-header.csv": each("{},{}\n"),
    "semicolons.txt": each("{};{}\n"),
    "pipes.txt": each("{} | {}\n"),
    "pipes.csv": each("{}|{}\n") + "A row with no punchline\n",
    "parallel.txt": each("{} ||| {}\n"),
    "markdown.md": "| Set-up | Punchline |\n| :-- | --- |\n" + each("| {} | {} |\n"),
    "commas.txt": each('"{}","{}"\n'),
    "scored.tsv": each("{n}\t{} {}\n"),
    "categories.tsv": each("dad jokes\t{} {}\n"),
    "lines.txt": each("{} {}\n"),
    "spaced.txt": each("{} {}\n\n"),
    "paragraphs.txt": each("{}\n{}\n\n"),
    "labelled.txt": each("Q: {}\nA: {}\n"),
    "named-parts.txt": each("Set-up: {}\nPunchline: {}\n\n"),
    "numbered.txt": each("{n}. {} {}\n"),
    "bulleted.txt": each("- {}\n  {}\n\n"),
    "whole-and-punchline.csv": "joke,punchline\n" + each("{0} {1},{1}\n"),
    "joined.csv": each("setup,punchline\n{},{}\n"),
    "strings.json": json.dumps([" ".join(joke) for joke in JOKES]),
    "mixed.json": json.dumps(
        [{"joke": " ".join(JOKES[0])}, *({"setup": a, "delivery": b} for a, b in JOKES[1:])]
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_usual_layout_gives_the_same_jokes(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    gathered = Gathered()
    gathered.add(read_jokes(tmp_path / name))
    assert list(gathered.jokes.values()) == JOKES


@pytest.mark.parametrize(
    ("header", "missing"),
    [
        ("Opening,Closing", "setup"),
        ("setup,Closing", "punchline"),
        ("Opening,answer", "setup"),
        ("Jokes\nOpening,Closing", "setup"),
    ],
)
def test_unknown_headings_are_refused_rather_than_guessed(tmp_path, header, missing):
    (path := tmp_path / "a.csv").write_text(header + "\n" + each("{},{}\n"))
    with pytest.raises(UserError, match=f"no column '{missing}'"):
        list(read_jokes(path))


@pytest.mark.parametrize("copies", [1, 20])
def test_an_unquoted_comma_in_a_file_with_no_header_is_refused(tmp_path, copies):
    rows = [f"{setup} {n},{punchline} {n}\n" for setup, punchline in JOKES for n in range(copies)]
    (path := tmp_path / "a.csv").write_text("".join(rows) + "Who is it?,Well, me.\n")
    with pytest.raises(UserError, match=f"row {len(rows) + 1}: there are 3 cells in a table of 2"):
        list(read_jokes(path))


def test_whatever_is_not_taken_is_counted_by_cause():
    gathered = Gathered()
    shouted = " ".join(JOKES[0]).upper()
    gathered.add([*JOKES, shouted, "No cut here", ("Why?", ""), ("Why?", "[removed]")])
    assert list(gathered.jokes.values()) == JOKES
    assert (gathered.duplicates, gathered.unsplittable, gathered.incomplete) == (1, 1, 2)
