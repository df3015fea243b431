"""Rating the paper's study, beside Pearmut and Potato."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.comparing import Comparison, interleave
from benchmarks.deployment.sites import new_site
from benchmarks.environments import programs_of
from benchmarks.exports import read_export
from benchmarks.options import Options
from benchmarks.rating_tools import browsing, pearmut, potato
from benchmarks.rating_tools.humorlab import HumorLab
from benchmarks.rating_tools.pearmut import Pearmut
from benchmarks.rating_tools.potato import Potato
from benchmarks.rating_tools.tool import RatingPage
from modeling.corpus.splitting import Pair

JOKES = 60  # of which the study draws 40
RATINGS_IN_A_RUN = 29  # so that each run has one rating on which our page asks for more jokes
MOST_RUNS = 6  # a rater has 200 items
MOST_PRESSES = 39  # a pause follows the 40th


def compare(options: Options) -> Iterator[Comparison]:
    pearmuts, potatos = programs_of("pearmut"), programs_of("potato")
    with new_site("sqlite") as site:
        ours = HumorLab(site, _jokes(options.jokes))
        with pearmut.serving(pearmuts, ours.items()) as theirs:
            with potato.serving(potatos, ours.items()) as other:
                yield from _over_http(ours, theirs, other, min(2 * options.rounds, MOST_RUNS))
            with browsing.chromium() as browser:
                pages = {"HumorLab": ours.page, "Pearmut": theirs.page}
                yield from _key_presses(browser, pages, min(5 * options.rounds, MOST_PRESSES))
                yield from _cold_pages(browser, pages)


def _jokes(path: Path) -> list[Pair]:
    punchlines = {joke.setup: joke.punchline for joke in read_export(path)}
    return [*map(Pair._make, punchlines.items())][:JOKES]


def _over_http(ours: HumorLab, pearmut: Pearmut, potato: Potato, runs: int) -> Iterator[Comparison]:
    tools: dict[str, HumorLab | Pearmut | Potato]
    tools = {"HumorLab": ours, "Pearmut": pearmut, "Potato": potato}
    times = interleave({name: partial(_run, tool.rate) for name, tool in tools.items()}, runs)
    for name, tool in tools.items():
        if tool.stored() != runs * RATINGS_IN_A_RUN:
            raise RuntimeError(f"{name} stored {tool.stored()} of {runs * RATINGS_IN_A_RUN}.")
    for peer, target in [("Potato", 10), ("Pearmut", 1)]:
        yield Comparison("one rating over HTTP", peer, "ms", times["HumorLab"], times[peer], target)


def _run(rate: Callable[[], None]) -> float:
    """Milliseconds for each rating."""
    began = time.perf_counter()
    for _ in range(RATINGS_IN_A_RUN):
        rate()
    return (time.perf_counter() - began) * 1000 / RATINGS_IN_A_RUN


def _key_presses(
    browser: Browser, tools: dict[str, RatingPage], presses: int
) -> Iterator[Comparison]:
    for network, latency, target in [("loopback", 0, 2), ("100 ms of latency", 100, 10)]:
        pages = {name: browsing.open_page(browser, tool, latency) for name, tool in tools.items()}
        press = browsing.milliseconds_to_next_joke
        times = interleave({n: partial(press, pages[n], tools[n]) for n in tools}, presses)
        for page in pages.values():
            page.close()
        what = f"key press to next joke, {network}"
        yield Comparison(what, "Pearmut", "ms", times["HumorLab"], times["Pearmut"], target)


def _cold_pages(browser: Browser, tools: dict[str, RatingPage]) -> Iterator[Comparison]:
    ours, theirs = (browsing.cold_weight(browser, tool) for tool in tools.values())
    for how, mine, other in zip(ours._fields, ours, theirs, strict=True):
        yield Comparison(f"cold rater page, {how}", "Pearmut", "kB", [mine / 1e3], [other / 1e3], 5)
