"""The tables of ROUGE, its pairs, and its correlation with the ratings."""

from functools import partial

from evaluation.analysis.correlation import Correlation
from evaluation.analysis.crossed import SIGNIFICANCE
from evaluation.analysis.rouge import METRICS
from evaluation.analysis.rouge_table import RougeRow, RougeTable
from evaluation.reports.phrases import counted, decimal
from evaluation.reports.rating_tables import (
    CRITERION,
    DIFFERENCE,
    P_HOLM,
    PAIR,
    RESULT,
    SYSTEM,
    P,
    verdict,
)
from evaluation.reports.table import Column, Document, Interval, Section, Table, count

METRIC = Column("metric", "Metric")


def rouge_document(rouge: RougeTable) -> Document:
    tables = [scores_table(rouge), rouge_pairs_table(rouge)]
    return Document("", [Section("rouge", "", tables=[table for table in tables if table.rows])])


def scores_table(rouge: RougeTable) -> Table:
    share = "{:.1%}".format
    columns = [
        SYSTEM,
        count("n", "n"),
        *(Column(key, title, decimal, interval=True) for key, title in METRICS.items()),
        Column("words", "Words", partial(decimal, digits=1)),
        Column("distinct", "Distinct", share),
        Column("commonest", "Commonest", share),
        Column("copied", "Copied", share),
        count("empty", "Empty"),
    ]
    rows = [
        [name, r.n, *_scores(r), r.words, r.distinct, r.commonest, r.copied, r.empty]
        for name, r in rouge.systems.items()
    ]
    copied = any(row.copied is not None for row in rouge.systems.values())
    notes = [
        "F1 from 0 to 100. The 95% intervals cover set-ups, not training seeds. Words is the mean "
        "length; Distinct is the share of different punchlines; Commonest is the share of set-ups "
        "given the most frequent one"
        + ("; Copied is the share that are a training joke's punchline." if copied else "."),
        *rouge.notes,
        rouge.signature,
    ]
    if rouge.left_out:
        left_out = counted(rouge.left_out, "set-up")
        notes.insert(1, f"Left out: {left_out} without a human punchline or every system's output.")
    return Table("rouge", f"ROUGE on {rouge.scope}", columns, rows, notes).without_empty("copied")


def _scores(row: RougeRow) -> list[Interval]:
    return [Interval(getattr(row, m), *(row.intervals[m] or (None, None))) for m in METRICS]


def rouge_pairs_table(rouge: RougeTable) -> Table:
    rows = [
        [
            METRICS[pair.metric],
            pair.a,
            pair.b,
            Interval(pair.difference, pair.low, pair.high),
            pair.p,
            pair.p_holm,
            f"no test: {pair.reason}"
            if pair.p_holm is None
            else verdict(pair.difference, significant=pair.p_holm < SIGNIFICANCE),
        ]
        for pair in rouge.pairs
    ]
    notes = ["Paired t-tests over set-ups. Holm's correction runs over the pairs of one metric."]
    columns = [METRIC, *PAIR, DIFFERENCE, P, P_HOLM, RESULT]
    return Table("rouge_pairs", "Every pair's difference in ROUGE", columns, rows, notes)


def correlation_table(correlations: list[Correlation]) -> Table:
    columns = [
        CRITERION,
        METRIC,
        count("outputs", "Outputs"),
        Column("outputs_spearman", "Spearman", decimal),
        count("systems", "Systems"),
        Column("systems_spearman", "Spearman", decimal),
        Column("systems_pearson", "Pearson", decimal),
    ]
    rows = [
        [
            c.criterion,
            METRICS[c.metric],
            c.outputs,
            c.outputs_spearman,
            c.systems,
            c.systems_spearman,
            c.systems_pearson,
        ]
        for c in correlations
    ]
    notes = [
        "Over single outputs, and over systems' means. The human jokes are the references, and "
        "so are left out. There is no value with fewer than three points, or no variation."
    ]
    return Table("correlations", "How ROUGE correlates with the ratings", columns, rows, notes)
