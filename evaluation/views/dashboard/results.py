"""A study's results, its raters' quality, its jokes and its design."""

from dataclasses import replace

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from evaluation.forms.browsing import JokeSearchForm
from evaluation.models import Corpus, Exclusion, Study
from evaluation.models.ratings import rater_name
from evaluation.reports.chart_layout import lay_out_charts
from evaluation.reports.document import WARNINGS, report_document
from evaluation.reports.jokes import find_jokes, rated_jokes
from evaluation.reports.rater_tables import quality_table
from evaluation.reports.studies import study_record, study_report
from evaluation.reports.table import Section, Table
from evaluation.studies.progress import study_progress
from evaluation.studies.summary import draw_sections
from evaluation.views.dashboard.study_pages import render_study

MOST_ROWS_UNFOLDED = 40
JOKES_PER_PAGE = 20


def results(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    progress = study_progress(study)
    report = study_report(study, progress)
    document = report_document(report)
    first, *others = map(_folded, document.sections)
    namesakes = Corpus.objects.filter(name=study.corpus_name)  # it may have been deleted
    context = {
        "report": report,
        "interim_warning": WARNINGS["interim"],
        "summary": document.paragraphs[-1],
        "first": first,
        "sections": others if report.ratings or "with_excluded" in report.variants else [],
        "rouge": document.tables.get("rouge"),
        "panels": lay_out_charts(report),
        "corpus": namesakes.filter(created__lte=study.created_at).first(),
    }
    return render_study(request, "results", study, context, progress)


def _folded(section: Section) -> Section:
    def is_detail(table: Table) -> bool:
        return table.detail or table.key == "these_raters" or len(table.rows) > MOST_ROWS_UNFOLDED

    return replace(section, tables=[replace(t, detail=is_detail(t)) for t in section.tables])


def quality(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    progress = study_progress(study)
    table = quality_table(study_record(study, progress))
    numbers = {rater_name(n): n for n in study.raters.values_list("number", flat=True)}
    context = {
        "table": table,
        "rows": [(numbers[cells[0].text], cells) for cells in table.cells],
        "log": Exclusion.objects.filter(rater__study=study).select_related("rater"),
    }
    return render_study(request, "quality", study, context, progress)


def jokes(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    form = JokeSearchForm(study, request.GET)
    form.is_valid()  # what is wrong in a typed address is left out of the search
    keys = find_jokes(study, **form.cleaned_data)
    page = Paginator(keys, JOKES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "jokes": rated_jokes(study, list(page))}
    return render_study(request, "jokes", study, context)


def design(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=pk)
    return render_study(request, "design", study, {"sections": draw_sections(study, study.setups)})
