"""The tables of means, pairs and agreement."""

from collections.abc import Iterable, Mapping

from evaluation.analysis.agreement import Alpha
from evaluation.analysis.results import CriterionResult, Pair
from evaluation.analysis.scores import Scale
from evaluation.reports.phrases import decimal, listed, p_value
from evaluation.reports.table import Column, Interval, Table, Value, count

Criteria = Mapping[str, CriterionResult]

SYSTEM = Column("system", "System")
CRITERION = Column("criterion", "Criterion")
NOTE = Column("note", "Note")
PAIR = [Column("a", "A"), Column("b", "B")]
DIFFERENCE = Column("difference", "A − B", decimal, interval=True)
P = Column("p", "p", p_value)
P_HOLM = Column("p_holm", "Holm p", p_value)
RESULT = Column("result", "Result")


def means_table(criteria: Criteria, scale: Scale) -> Table:
    """With one count for each system, or one for each criterion where those differ."""
    counts = {tuple(mean.n for mean in result.systems.values()) for result in criteria.values()}
    columns = [SYSTEM]
    rows: dict[str, list[Value]] = {}
    caveats: dict[str, dict[str, None]] = {}
    for index, (name, result) in enumerate(criteria.items()):
        with_count = index == 0 or len(counts) > 1
        columns += [count(f"{name}_n" if len(counts) > 1 else "n", "n")] * with_count
        columns.append(Column(name, name[:1].upper() + name[1:], decimal, interval=True))
        for system, mean in result.systems.items():
            row = rows.setdefault(system, [system])
            row += [*[mean.n] * with_count, Interval(mean.mean, mean.low, mean.high)]
            if mean.reason:
                caveats.setdefault(f"No interval ({mean.reason})", {})[system] = None
            elif mean.these_raters_only:
                caveats.setdefault("One rater, so for these raters only", {})[system] = None
    notes = [f"Scores from {scale}, with 95% intervals for people and set-ups in general."]
    notes += [f"{caveat}: {listed(systems)}." for caveat, systems in caveats.items()]
    return Table("means", "Mean scores", columns, list(rows.values()), notes)


def distribution_table(criteria: Criteria, scale: Scale) -> Table:
    rows: list[list[Value]] = [
        [name, system, mean.n, *mean.counts]
        for name, result in criteria.items()
        for system, mean in result.systems.items()
    ]
    bins = [count(f"score_{label}", label) for label in scale.bins]
    columns = [CRITERION, SYSTEM, count("n", "Scores"), *bins]
    return Table("distributions", "How often each score was given", columns, rows, detail=True)


def main_table(criteria: Criteria) -> Table:
    rows = [
        [name, pair.a, pair.b, _difference(pair), pair.p, _result(pair, general=True)]
        for name, result in criteria.items()
        for pair in result.pairs
        if pair.main
    ]
    notes = ["Named in advance, and so not corrected. For people in general."]
    columns = [CRITERION, *PAIR, DIFFERENCE, P, RESULT]
    return Table("main", "The main comparison", columns, rows, notes)


def pairs_table(criteria: Criteria) -> Table:
    pairs = ((name, pair) for name, result in criteria.items() for pair in result.pairs)
    return _pairs("pairs", "Every pair, for people in general", pairs, general=True)


def these_raters_table(criteria: Criteria) -> Table:
    pairs = ((name, p) for name, result in criteria.items() for p in result.pairs_these_raters)
    return _pairs("these_raters", "Every pair, for these raters only", pairs, general=False)


def _pairs(key: str, title: str, pairs: Iterable[tuple[str, Pair]], *, general: bool) -> Table:
    rows = [
        [
            name,
            pair.a,
            pair.b,
            _difference(pair),
            pair.p,
            pair.p_holm,
            _result(pair, general=general) + (" (main)" if pair.main else ""),
        ]
        for name, pair in pairs
    ]
    notes = [
        "Crossed t-test, with raters and set-ups both as samples."
        if general
        else "Set-ups alone are a sample here, so this says nothing about other people.",
        "Holm's correction runs over the pairs of one criterion; the 95% intervals are not "
        "corrected. Inconclusive does not mean equal.",
    ]
    return Table(key, title, [CRITERION, *PAIR, DIFFERENCE, P, P_HOLM, RESULT], rows, notes)


def _difference(pair: Pair) -> Interval:
    return Interval(pair.difference, pair.low, pair.high)


def _result(pair: Pair, *, general: bool) -> str:
    if pair.reason:
        return f"no test: {pair.reason}"
    result = verdict(pair.difference, significant=pair.significant)
    return f"{result}, these raters only" if general and pair.these_raters_only else result


def verdict(difference: float | None, *, significant: bool) -> str:
    if not (significant and difference):
        return "inconclusive"
    return "A higher" if difference > 0 else "B higher"


def agreement_table(criteria: Criteria) -> Table:
    rows: list[list[Value]] = []
    for name, result in criteria.items():
        alpha, without, icc = result.agreement, result.agreement_without_human, result.icc
        reason = alpha.reason
        if not reason and without and without.reason:
            reason = f"without human: {without.reason}"
        alphas = [_interval(alpha), _interval(without) if without else None]
        rows.append([name, *alphas, icc.single, icc.average, icc.form, reason])
    columns = [
        CRITERION,
        Column("alpha", "Alpha", decimal, interval=True),
        Column("alpha_without_human", "Without human", decimal, interval=True),
        Column("icc_single", "ICC, one", decimal),
        Column("icc_average", "ICC, mean", decimal),
        Column("icc_form", "Form"),
        NOTE,
    ]
    notes = [
        "Krippendorff's ordinal alpha, with a 95% bootstrap interval over set-ups. ICC is the "
        "reliability of one rater's score, and of an item's mean. People differ on what is funny, "
        "so low agreement is usual, and no reason to exclude a rater."
    ]
    table = Table("agreement", "Agreement between raters", columns, rows, notes)
    return table.without_empty("alpha_without_human", "icc_form", "note")


def _interval(alpha: Alpha) -> Interval:
    return Interval(alpha.value, alpha.low, alpha.high)
