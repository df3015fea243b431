import csv
import gzip
import io
import json

import openpyxl
import pytest

from modeling.errors import UserError
from modeling.tables import limits
from modeling.tables.reading import read_table
from modeling.tables.sources import Upload
from modeling.tables.table import Column

COLUMNS = [Column("setup", ("question",)), Column("punchline", ("answer",))]
HEADER = ["setup", "punchline"]
ROWS = [
    ["Why is the café shut?", "It’s out of €, sadly; very."],
    ['Who said "boo"?', "NA"],
    ["Six sevens?", "42"],
    ["Two\nlines?", "None"],
    ["What is left?", "null"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / "stored"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read_table(Upload(path, name), COLUMNS, **options)
        return [[row["setup"], row["punchline"]] for row in table]

    return read


SAME = {
    "clean.csv": delimited(),
    "bom.csv": delimited().encode("utf-8-sig"),
    "unicode text.txt": delimited(delimiter="\t").replace("\n", "\r\n").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + delimited()).encode("utf-16-be"),
    "windows.csv": delimited(delimiter=";").encode("cp1252"),
    "old-mac.csv": delimited().replace("\n", "\r"),
    "decomposed.csv": delimited().replace("é", "e\u0301"),
    "tabs.csv": delimited(delimiter="\t"),
    "from-a-terminal.csv": delimited().replace("42", "\x1b[1;32m42\x1b[0m"),
    "pipes.txt": delimited(delimiter="|"),
    "packed.TSV.GZ": gzip.compress(delimited(delimiter="\t").encode()),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "usual-names.csv": delimited([[" Set-Up ", "ANSWER"], *ROWS]),
    "titled.csv": delimited([["Questions, 2024"], [], HEADER, ["", ""], *ROWS, [" "]]),
    "extra.csv": delimited([["", *HEADER, "by"], *([1, *row, "me"] for row in ROWS)]),
    "fenced.csv": f"```csv\n{delimited()}```\n",
    "list.json": json.dumps(RECORDS, indent=2),
    "no-suffix": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 5, "jokes": RECORDS}),
    "columns.json": json.dumps({key: [record[key] for record in RECORDS] for key in HEADER}),
    "pandas.json": json.dumps({key: dict(enumerate(r[key] for r in RECORDS)) for key in HEADER}),
    "by-row.json": json.dumps(dict(enumerate(RECORDS))),
    "numbers.jsonl": "\n\n".join(map(json.dumps, RECORDS)).replace('"42"', "42"),
    "lines.json": "\n".join(map(json.dumps, RECORDS)).encode("utf-16"),
    "book.xlsx": workbook(
        [["Notes"]], [["Title"], HEADER, *ROWS[:2], ["Six sevens?", 42.0], [], *ROWS[3:]]
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, name):
    assert read(name, SAME[name]) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "É…", "café…”", "½", "Œ"])
def test_very_short_files_are_decoded_rightly(read, encoding, text):
    assert read("a.csv", f"setup,punchline\n{text},’".encode(encoding)) == [[text, "’"]]


@pytest.mark.parametrize(
    "rows",
    [
        [["One?", '"Unclosed'], ["Two?", "Plain"]],
        [["One?", '"Unclosed'], ["Two?", "Plain"], ["Three?", 'Nine inches: 9"']],
        [['"Well," he said', "Yes"], ["Two?", '"All quoted."']],
        [['He said "no"', "Yes"], ["Two?", '"All quoted."']],
    ],
)
@pytest.mark.parametrize("separator", ["\t", "|"])
def test_quotes_between_tabs_or_pipes_are_text_unless_cells_are_quoted(read, rows, separator):
    assert read("a.tsv", "\n".join(map(separator.join, [HEADER, *rows]))) == rows


@pytest.mark.parametrize("rule", ["| --- | :---: |", "|-|-|", "|:-|-:|"])
def test_markdown_tables_one_after_another_lose_their_frames(read, rule):
    first = f"| setup | punchline |\n{rule}\n| One? | - |\n\n"
    second = f"| setup  | punchline |\n{rule}\n| Seven? | -- |\n"
    assert read("a.md", first + second) == [["One?", "-"], ["Seven?", "--"]]


def test_an_emoji_that_a_workbook_escapes_in_halves_is_joined(read):
    assert read("a.xlsx", workbook([HEADER, ["a", "b _xD83D__xDE00_"]])) == [["a", "b 😀"]]


def test_a_quoted_tsv_cell_may_hold_tabs_and_line_breaks(read):
    rows = [["One?", "a\tb\nc"]]
    assert read("a.tsv", delimited([HEADER, *rows], delimiter="\t")) == rows


@pytest.mark.parametrize("content", ["Joke\nOne, two; three\n", ',Joke\n0,"One, two; three"\n'])
def test_a_single_named_column_keeps_its_commas(tmp_path, content):
    (path := tmp_path / "a.csv").write_text(content)
    assert [row["joke"] for row in read_table(path, [Column("joke")])] == ["One, two; three"]


def test_a_heading_that_the_user_names_wins_over_the_usual_one(read):
    content = "setup,Opening,punchline\nno,yes,ha\n"
    assert read("a.csv", content, named=["Set-up=opening"]) == [["yes", "ha"]]
    with pytest.raises(UserError, match="NAME one of setup, punchline"):
        read("a.csv", content, named=["colour=Opening"])
    with pytest.raises(UserError, match=r"no column 'setup' \(or Closing\)"):
        read("a.csv", content, named=["setup=Closing"])


def test_rows_know_their_number_and_tables_their_other_columns(tmp_path):
    (path := tmp_path / "a.csv").write_text('Title\n\n,setup,gpt,punchline\n0,"a\nb",c,d\n1,e,f,g')
    table = read_table(path, COLUMNS)
    assert table.others == {"gpt": 2}
    assert [(row.number, row.cell(2)) for row in table] == [(4, "c"), (5, "f")]


TOP = b"setup,punchline\na,b\n"
WRONG = [
    ("a.csv", b"setup,joke\na,b", "a.csv, row 1: there is no column 'punchline'.*'setup', 'joke'"),
    ("a.csv", b"setup,punchline,Setup\na,b,c", "two columns are headed 'setup'"),
    ("a.csv", TOP + b"c,d, and e", "a.csv, row 3: there are 3 cells in a table of 2 columns"),
    ("a.csv", TOP + b'c,"d\ne,f\n', "a.csv, row 3: a cell opens with a quote"),
    ("a.md", b"|setup|punchline|\n|a|b \\| c|", "a.md, row 2: there are 4 cells"),
    ("a.csv", TOP + b"c,d\0", "a.csv, row 3: there is a NUL"),
    ("a.csv", TOP + b"c,#NAME?", "a.csv, row 3: .*spreadsheet error"),
    ("a.csv", TOP + b"c,\xed\xa0\xbd", "a.csv, row 3: .*half a surrogate pair"),
    ("a.csv", TOP + b"caf\xc3\xa9,caf\xe9", "a.csv, row 3: there is a broken character"),
    ("a.csv", TOP + "“c”,d".encode() + b"\xed\xa0\xbd", "row 3: .*half a surrogate pair"),
    ("a.csv", TOP + "c,、".encode("shift-jis"), "row 3: .*another encoding"),
    ("a.csv", "a\nb\ud83d,c".encode("utf-16", "surrogatepass"), "row 2: .*half a surrogate pair"),
    ("a.csv", TOP + b"c," + b"d" * 100_001, "row 3: a cell is over the limit of 100,000"),
    ("a.csv", TOP + b"c," + b"d" * 200_000, "row 3: a cell is over the limit of 100,000"),
    ("a.csv", TOP + b"," * 2_000_001, "row 3: a text runs on for over 2 MB"),
    ("a.csv", b"\n" * 5_000_001, "over the limit of 5,000,000 rows"),
    ("a.csv", b"\xef\xbb\xbf", "a.csv is empty"),
    ("a.csv", b"<!DOCTYPE html><html>", "is a web page"),
    ("a.csv.gz", gzip.compress(TOP)[:-6], "a.csv.gz is a gzip file that is cut off"),
    ("a.csv.gz", gzip.compress(TOP)[:-8] + bytes(8), "damaged gzip"),
    ("a.xlsx", workbook([HEADER], [HEADER]), "2 sheets have the columns setup, punchline"),
    ("a.xlsx", workbook([HEADER])[:-99], "cannot be read as an .xlsx workbook"),
    ("a.xlsx", workbook([HEADER, ["a", "b_xD83D_"]]), "a.xlsx, row 2: there is half a surrogate"),
    ("a.xlsx", workbook([HEADER, ["a", "b_x0000_"]]), "a.xlsx, row 2: there is a NUL"),
    ("a.json", b'[{"setup": "a"}, {"setup": "\\ud83d"}]', "row 2: there is half a surrogate"),
    ("a.json", b'[{"setup": "a", "answer": ["b"]}]', "row 1: .* is a JSON list or object"),
    ("a.json", b'[{"setup": "\\u0000"}]', "a.json, row 1: there is a NUL"),
    ("a.jsonl", b'{"setup": "a"}\n\n{"setup": ', "a.jsonl, line 3, .*not valid JSON"),
    ("a.json", b'["' + b"a" * 4_000_000, "row 1: a text runs on for over 2 MB"),
    ("a.json", b"[" + b'{""},' * 5_000_001, "over the limit of 5,000,000 rows"),
    ("a.json", b"[" * 100_000, "nested too deeply"),
    ("a.json", json.dumps([{n: 1} for n in range(2001)]), "over 2,000 different keys"),
]


@pytest.mark.parametrize(("name", "content", "message"), WRONG, ids=range(len(WRONG)))
def test_a_wrong_file_is_refused_with_its_name_the_row_and_the_cause(read, name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TOP * 1000, "a is over the limit of 0.01 MB"),
        (gzip.compress(TOP * 1000), "a, unpacked, is over the limit"),
        (workbook([HEADER] * 200), "a, unpacked, is over the limit"),
    ],
    ids=["plain", "gzip", "xlsx"],
)
def test_a_file_past_the_size_limit_is_refused(read, monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(UserError, match=message):
        read("a", content)
