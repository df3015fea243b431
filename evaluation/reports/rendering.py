"""Results in the format that was asked for."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from evaluation.analysis.rouge_table import RougeTable
from evaluation.reports.chart_layout import TITLES
from evaluation.reports.document import report_document
from evaluation.reports.formats.html import as_html
from evaluation.reports.formats.latex import as_latex
from evaluation.reports.formats.markdown import as_markdown
from evaluation.reports.formats.text import as_text
from evaluation.reports.report import Report
from evaluation.reports.rouge_tables import rouge_document
from evaluation.reports.table import Document
from modeling.errors import UserError
from modeling.tables.writing import csv_text
lazy from evaluation.reports.charts import draw_chart
lazy from evaluation.reports.datasheet import datasheet

WRITERS = {"text": as_text, "markdown": as_markdown, "latex": as_latex}


def render_report(report: Report, form: str, tables: Sequence[str] = ()) -> str:
    """`tables` chooses by key; without it, details are left to JSON and HTML."""
    _refuse_choice(form, tables)
    if form == "json":
        return _json(report)
    if form == "heds":
        return as_markdown(datasheet(report))
    if form == "html":
        charts = {title: draw_chart(report, name, "svg") for name, title in TITLES.items()}
        return as_html(report_document(report), charts)
    return _render(report_document(report), form, tables)


def render_rouge(rouge: RougeTable, form: str, tables: Sequence[str] = ()) -> str:
    _refuse_choice(form, tables)
    return _json(rouge) if form == "json" else _render(rouge_document(rouge), form, tables)


def _refuse_choice(form: str, tables: Sequence[str]) -> None:
    if tables and form in ("json", "html", "heds"):
        raise UserError(f"--format {form} always has every table: leave out --table.")


def _render(document: Document, form: str, keys: Sequence[str]) -> str:
    if unknown := [key for key in keys if key not in document.tables]:
        raise UserError(f"There is no table {unknown[0]!r}. Tables: {', '.join(document.tables)}.")
    document = document.only(keys) if keys else document.without_details()
    if form != "csv":
        return WRITERS[form](document)
    if len(keys) > 1:
        raise UserError("A CSV file holds one table: give --table once.")
    return csv_text(*next(iter(document.tables.values())).unrounded())


def _json(result: Report | RougeTable) -> str:
    return json.dumps(asdict(result), indent=2, allow_nan=False, default=str) + "\n"
