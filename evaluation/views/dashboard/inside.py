"""The page for looking inside the models."""

import re
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter
from statistics import fmean
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from evaluation.jobs.status import job_statuses
from evaluation.models import Corpus, Job
from evaluation.systems.inside import LONGEST_SETUP, read_insight, start_looking
from evaluation.views.dashboard.graph_drawing import Drawing, draw_graph
from modeling.errors import UserError
from modeling.explanation import Explanation, Word
from modeling.knowledge.graph import Graph, Node

NODES_PER_WORD = 3


@dataclass(frozen=True)
class WordRow:
    word: Word
    attended: list[tuple[Node, float]]  # with the attention that each got

    @property
    def from_knowledge(self) -> float:
        return 1 - (self.word.gate or 0)


@dataclass(frozen=True)
class Reading:
    """How one model read the graph. The drawing is for the chosen word, or else for all."""

    system: str
    rows: list[WordRow]
    chosen: WordRow | None
    drawing: Drawing


def inside(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    context: dict[str, Any] = {"corpus": corpus, "longest": LONGEST_SETUP}
    if request.method == "POST":
        context["setup"] = request.POST.get("setup", "")
        try:
            return redirect(f"{request.path}?job={start_looking(corpus, context['setup']).pk}")
        except UserError as error:
            context["error"] = str(error)
    elif re.fullmatch(r"[0-9]{1,18}", job := request.GET.get("job", "")):
        status = next(iter(job_statuses(corpus.jobs.filter(kind="inside", pk=job))), None)
        if status is None:
            raise Http404
        chunk = status.job.chunks.get()
        context |= {"setup": chunk.arguments["setup"], "status": status}
        if status.job.state == Job.State.DONE and chunk.result:
            context["insight"] = insight = read_insight(chunk.result)
            # Not the dict: a template would take a system named "items" for the method.
            context["punchlines"] = [(s, e.punchline) for s, e in insight.explanations.items()]
            context["readings"] = [
                _reading(system, explanation, request.GET.get("word", ""))
                for system, explanation in insight.explanations.items()
                if explanation.graph.nodes
            ]
    return render(request, "dashboard/corpus/inside.html", context)


def _reading(system: str, explanation: Explanation, word_number: str) -> Reading:
    graph, words = explanation.graph, explanation.words
    rows = [WordRow(word, _most_attended(graph, word)) for word in words]
    chosen = {str(number): row for number, row in enumerate(rows, 1)}.get(word_number)
    shown = [chosen.word] if chosen else words
    attention = [fmean([w.attention[at] for w in shown] or [0]) for at in range(len(graph.nodes))]
    return Reading(system, rows, chosen, draw_graph(graph, attention))


def _most_attended(graph: Graph, word: Word) -> list[tuple[Node, float]]:
    return nlargest(NODES_PER_WORD, zip(graph.nodes, word.attention, strict=True), itemgetter(1))
