"""Charts for print. Every row is labelled, so colour and marker only ever repeat the name."""

import io
import threading
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evaluation.reports.chart_layout import TITLES, Panel, lay_out_charts
from evaluation.reports.report import Report
from evaluation.reports.table import marked, one_line

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a "$" in a name is a dollar
    "svg.fonttype": "none",  # so that the browser finds a font for any script
    "svg.hashsalt": "humorlab",
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "ytick.left": False,
}
PANELS_IN_A_ROW = 3
LONGEST_NAME = 32
# Matplotlib's settings are global, and pages are served by several threads.
_drawing = threading.Lock()


def draw_chart(report: Report, chart: str, form: str) -> bytes:
    """`chart` is a key of TITLES, and `form` is "svg" or "pdf"."""
    draw_panel = {"means": _means, "distributions": _distributions}[chart]
    names = [_shortened(name) for name in report.systems]
    columns = min(len(report.criteria), PANELS_IN_A_ROW)
    rows = -(-len(report.criteria) // columns)
    width = 1.2 + 0.07 * max(map(len, names)) + 2.2 * max(columns, 1.6)
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width, 0.6 + rows * (0.6 + 0.3 * len(names))), layout="constrained")
        figure.suptitle(marked(TITLES[chart], report.marks), x=0.01, ha="left", fontweight="bold")
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False).flat
        for axes, panel in zip(grid, lay_out_charts(report), strict=False):
            axes.set_title(_shortened(panel.criterion))
            draw_panel(axes, panel)
        for unused in figure.axes[len(report.criteria) :]:
            unused.remove()
        figure.axes[0].set_yticks(range(len(names)), names)
        figure.axes[0].set_ylim(len(names) - 0.5, -0.5)
        handles, labels = figure.axes[0].get_legend_handles_labels()
        if handles:
            figure.legend(handles, labels, loc="outside lower center", ncols=6, frameon=False)
        undated = {"Date" if form == "svg" else "CreationDate": None}
        figure.savefig(file, format=form, metadata=undated)
    return file.getvalue()


def _means(axes: Axes, panel: Panel) -> None:
    for y, row in enumerate(panel.rows):
        colour, marker = row.style
        if row.low is not None and row.high is not None:
            axes.hlines(y, row.low, row.high, color=colour, linewidth=2)
        if row.mean is not None:
            axes.plot(row.mean, y, marker, color=colour, markersize=7, mec="black", mew=0.6)
    axes.set_xlim(-4, 104)
    axes.set_xticks(list(panel.ticks.values()), list(panel.ticks))
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)


def _distributions(axes: Axes, panel: Panel) -> None:
    """Higher scores are darker, which survives printing in grey."""
    by_score = list(zip(*(row.bars for row in panel.rows), strict=True))
    for bars, grey in zip(by_score, np.linspace(0.96, 0.12, len(by_score)), strict=True):
        widths, starts = [bar.width for bar in bars], [bar.start for bar in bars]
        look: dict[str, Any] = {"label": bars[0].score, "fc": str(grey), "ec": "0.2", "lw": 0.5}
        drawn = axes.barh(range(len(bars)), widths, 0.7, starts, **look)
        texts = [bar.score if bar.label_at else "" for bar in bars]
        axes.bar_label(drawn, texts, label_type="center", size=7, color="k" if grey > 0.45 else "w")
    axes.set_xlim(0, 100)
    axes.set_xticks([0, 50, 100], ["0", "50%", "100%"])


def _shortened(name: str) -> str:
    """From the middle, as long names tend to differ at their ends."""
    half = LONGEST_NAME // 2
    return one_line(name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}")
