import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from evaluation.analysis.ratings import Rating
from evaluation.analysis.scores import Scale
from evaluation.reports.chart_layout import TITLES, system_style
from evaluation.reports.charts import draw_chart
from evaluation.reports.formats.latex import escape
from evaluation.reports.phrases import p_value
from evaluation.reports.record import Record
from evaluation.reports.rendering import render_report
from evaluation.reports.report import build_report
from modeling.errors import UserError

NAMES = [
    "=cmd|' /C calc'!A0",
    "<script>alert(1)</script>",
    r"50% & #1_{a}^~ \input{x}",
    "$x^$ and $y$",
    "[b]old[/b] *a* `b`",
    "*star",
    "Zoë þ ą “α” 模型 😀",
    'a--b &amp; "c"',
    "![x](http://127.0.0.1/)",
    "org/" + "very-long-name-" * 5,
]


def report_of(means, raters=8, setups=10, noise=0.5, **facts):
    random = np.random.default_rng(0)
    ratings = [
        Rating(f"j{setup}", name, f"R{rater}", (np.clip(round(random.normal(mean, noise)), 1, 5),))
        for name, mean in means.items()
        for rater, setup in np.ndindex(raters, setups)
    ]
    return build_report(Record("a_b & <i>", Scale(), ["wit_%"], ratings, **facts))


@pytest.fixture(scope="module")
def awkward():
    means = {name: 1 + index % 5 for index, name in enumerate([*NAMES, "gru"])}
    return report_of(means, comparison=(NAMES[2], NAMES[4]), simulated=True)


def first_column(html):
    table = BeautifulSoup(html, "html.parser").table
    return {row.td.decode_contents(formatter=None) for row in table.tbody.find_all("tr")}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_whatever_the_systems_are_called(awkward, tmp_path):
    every_character = escape("".join(map(chr, range(0x500))))
    (tmp_path / "report.tex").write_text(render_report(awkward, "latex"), "ascii")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}"
        rf"\begin{{document}}\input{{report}} {every_character}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Float too large" not in done.stdout


def test_latex_keeps_accents_and_shows_what_it_cannot_set():
    assert escape("Zoë_1 模") == r"Zo\"{e}\_1 {[}U+6A21{]}"


def test_names_stay_text_in_markdown(awkward):
    html = MarkdownIt().enable("table").render(render_report(awkward, "markdown"))
    assert first_column(html) == {*NAMES, "gru"}
    assert not re.search("<(script|img|a|i|em|code)[ >]", html)


def test_the_html_report_stands_alone_and_names_stay_text(awkward):
    html = render_report(awkward, "html")
    page = BeautifulSoup(html, "html.parser")
    assert first_column(html) == {*NAMES, "gru"}
    assert not page.select("script, link, a, i")
    assert [image["src"][:19] for image in page.select("[src]")] == ["data:image/svg+xml;"] * 2


def test_no_csv_cell_runs_as_a_formula_and_numbers_are_unrounded(awkward):
    rows = list(csv.DictReader(io.StringIO(render_report(awkward, "csv", ["pairs"]))))
    assert not [row for row in rows if row["a"].startswith("=") or row["b"].startswith("=")]
    pairs = awkward.criteria["wit_%"].pairs
    assert [float(row["difference_low"]) for row in rows] == [pair.low for pair in pairs]
    assert {row["simulated"] for row in rows} == {"true"}


def test_text_keeps_whole_names_and_no_terminal_codes(awkward):
    assert all(name in render_report(awkward, "text", ["means"]) for name in NAMES)
    assert "\x1b" not in render_report(report_of({"a\x1b[2J": 1, "b": 2}), "text")


def test_an_unknown_table_is_refused_with_the_known_ones(awkward):
    with pytest.raises(UserError, match="Tables: means, main, distributions, pairs"):
        render_report(awkward, "text", ["mean"])


@pytest.mark.parametrize("chart", TITLES)
def test_charts_label_every_system_with_plain_text(awkward, chart):
    svg = ElementTree.fromstring(draw_chart(awkward, chart, "svg"))
    texts = {element.text for element in svg.iter("{http://www.w3.org/2000/svg}text")}
    assert {*NAMES[:-1], f"{TITLES[chart]} (simulated)"} <= texts


def test_a_system_keeps_its_colour_whatever_it_is_shown_with():
    for others in ({"gru": 2}, {"a": 1, "b": 2}):
        report = report_of({"mine": 3} | others)
        assert system_style("mine").colour.lower() in draw_chart(report, "means", "svg").decode()
    assert draw_chart(report, "means", "pdf").startswith(b"%PDF")


@pytest.mark.parametrize(
    ("means", "options", "said"),
    [
        (
            {"a": 4, "b": 2},
            {"comparison": ("b", "a")},
            "b scores lower than a for people in general",
        ),
        ({"a": 3, "b": 3}, {"comparison": ("a", "b")}, "a against b is inconclusive"),
        ({"a": 4, "b": 2}, {"raters": 1}, "higher than b for these raters only"),
        ({"a": 4.05, "b": 4, "c": 1}, {}, "higher than c for people in general; against"),
        ({"a": 4, "b": 2}, {"noise": 0}, "no test is possible (no variation)"),
        ({"a": 4, "b": 2}, {"setups": 1, "comparison": ("a", "b")}, "tested (only one set-up)"),
        ({"a": 4}, {}, "nothing to be compared with"),
    ],
)
def test_the_sentence_claims_only_what_the_test_supports(means, options, said):
    assert said in report_of(means, **options).claims["wit_%"]


def test_rounding_never_moves_a_p_value_across_the_line():
    assert [p_value(p) for p in (0.04996, 0.05, 0.0004)] == ["0.049", "0.050", "<0.001"]
