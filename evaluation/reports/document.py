"""A report laid out in sections, in the order in which every format shows it."""

from dataclasses import replace

from evaluation.reports import rater_tables, rating_tables, rouge_tables
from evaluation.reports.methods import methods_paragraph
from evaluation.reports.phrases import counted
from evaluation.reports.report import Report, Variant
from evaluation.reports.table import Document, Section, Table, marked

WARNINGS = {
    "simulated": "These ratings are simulated: no person gave them, and they show nothing about "
    "any system.",
    "interim": "These results are interim: ratings are still coming in, and stopping when a test "
    "turns significant makes its p-value wrong.",
}


def report_document(report: Report) -> Document:
    criteria, scale = report.criteria, report.scale
    sections = [
        Section(
            "results",
            "Results",
            list(report.claims.values()),
            [
                rating_tables.means_table(criteria, scale),
                rating_tables.main_table(criteria),
                rating_tables.distribution_table(criteria, scale),
            ],
        ),
        *_rouge(report),
        Section(
            "pairs",
            "Pairs",
            tables=[
                rating_tables.pairs_table(criteria),
                rating_tables.these_raters_table(criteria),
            ],
        ),
        Section("agreement", "Agreement", tables=[rating_tables.agreement_table(criteria)]),
        *(_variant(key, variant, report) for key, variant in report.variants.items()),
        Section("raters", "Raters", tables=_raters(report)),
        Section("methods", "Methods", [methods_paragraph(report)]),
    ]
    for index, section in enumerate(sections):
        tables = [replace(table, marks=report.marks) for table in section.tables if table.rows]
        sections[index] = replace(section, tables=tables)
    summary = (
        f"{counted(report.ratings, 'rating')} by {counted(report.raters, 'rater')} of "
        f"{counted(len(report.systems), 'system')} on {counted(report.setups, 'set-up')}. "
        f"The scale is {'' if report.study else 'taken to be '}{scale}."
    )
    return Document(
        marked(f"Results of {report.name}", report.marks),
        [section for section in sections if section.paragraphs or section.tables],
        [*(WARNINGS[mark] for mark in report.marks), summary],
    )


def _rouge(report: Report) -> list[Section]:
    if report.rouge is None:
        return []
    tables = [
        rouge_tables.scores_table(report.rouge),
        replace(rouge_tables.rouge_pairs_table(report.rouge), detail=True),
        rouge_tables.correlation_table(report.correlations),
    ]
    return [Section("rouge", "ROUGE", tables=tables)]


def _variant(key: str, variant: Variant, report: Report) -> Section:
    if variant.ratings == report.ratings:
        return Section(key, variant.title, ["These are the same ratings, with the same results."])
    tables = [
        rating_tables.means_table(variant.criteria, report.scale),
        rating_tables.main_table(variant.criteria),
        replace(rating_tables.pairs_table(variant.criteria), detail=True),
        replace(rating_tables.these_raters_table(variant.criteria), detail=True),
        replace(rating_tables.agreement_table(variant.criteria), detail=True),
    ]
    which = variant.title[0].lower() + variant.title[1:]
    return Section(
        key,
        variant.title,
        [f"From {counted(variant.ratings, 'rating')} in place of {report.ratings:,}."],
        [replace(t, key=f"{key}.{t.key}", title=f"{t.title}: {which}") for t in tables],
    )


def _raters(report: Report) -> list[Table]:
    tables = [rater_tables.raters_table(report.habits, report.study)]
    if report.study:
        tables.append(rater_tables.exclusions_table(report.study))
    if report.study or any(f.knew or f.confused or f.skipped for f in report.flags.values()):
        tables.append(rater_tables.flags_table(report))
    return tables
