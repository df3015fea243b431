"""What the charts show, and where. Positions are in per cent of a row's width.

Matplotlib paints this for print. The results page paints it as inline SVG, which follows the
screen's width and theme, and saves the second that Matplotlib takes.
"""

import zlib
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from evaluation.analysis.results import Mean
from evaluation.analysis.scores import Scale
from evaluation.reports.report import Report

TITLES = {"means": "Mean scores with 95% intervals", "distributions": "The share of each score"}
WIDTH_OF_A_DIGIT = 7


class Style(NamedTuple):
    colour: str
    marker: str  # as Matplotlib names it


# Okabe and Ito's colours for the paper's systems, and Paul Tol's for the rest: both sets stay
# apart for colour-blind readers.
KNOWN = {
    "gru": Style("#E69F00", "v"),
    "copynet": Style("#009E73", "^"),
    "transformer": Style("#0072B2", "s"),
    "knowledge": Style("#D55E00", "D"),
    "human": Style("#777777", "o"),
}
COLOURS = ["#CC6677", "#332288", "#999933", "#117733", "#88CCEE", "#882255", "#44AA99", "#AA4499"]
MARKERS = ["P", "X", "<", ">", "p", "h", "d"]


def system_style(name: str) -> Style:
    """It follows from the name, and so is the same in every chart."""
    number = zlib.crc32(name.encode())
    other = Style(COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)])
    return KNOWN.get(name.casefold(), other)


@dataclass(frozen=True)
class Bar:
    score: str
    start: float
    width: float

    @property
    def label_at(self) -> float | None:
        fits = self.width >= WIDTH_OF_A_DIGIT * len(self.score)
        return self.start + self.width / 2 if fits else None


@dataclass(frozen=True)
class Row:
    system: str
    style: Style
    mean: float | None
    low: float | None
    high: float | None
    bars: list[Bar]


@dataclass(frozen=True)
class Panel:
    criterion: str
    claim: str
    ticks: dict[str, float]
    rows: list[Row]


def lay_out_charts(report: Report) -> list[Panel]:
    scale = report.scale
    ticks = {f"{score:g}": _along(scale, score) for score in scale.ticks}
    return [
        Panel(name, report.claims[name], ticks, [_row(*r, scale) for r in result.systems.items()])
        for name, result in report.criteria.items()
    ]


def _row(system: str, mean: Mean, scale: Scale) -> Row:
    middle, low, high = (
        None if score is None else _along(scale, score)
        for score in (mean.mean, mean.low, mean.high)
    )
    widths = [100 * count / max(mean.n, 1) for count in mean.counts]
    bars = list(map(Bar, scale.bins, accumulate(widths, initial=0), widths, strict=False))
    return Row(system, system_style(system), middle, low, high, bars)


def _along(scale: Scale, score: float) -> float:
    return 100 * (score - scale.low) / (scale.high - scale.low)
