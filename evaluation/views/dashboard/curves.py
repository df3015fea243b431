"""Loss curves, laid out for a small inline SVG that is cheap enough to redraw every few seconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isfinite
from operator import itemgetter
from typing import Any

# The plot's edges within the view box of parts/curve.html.
LEFT, RIGHT, TOP, BOTTOM = 44, 410, 10, 170
GRID_LINES = 4


@dataclass(frozen=True)
class Curve:
    stage: str
    updates: int
    grid: list[tuple[float, float]]  # a loss, and its height
    train: list[tuple[float, float]]
    dev: list[tuple[float, float]]
    last_loss: float
    last_dev_loss: float | None


def loss_curves(history: Sequence[dict[str, Any]]) -> list[Curve]:
    """One for each stage."""
    measured = (point for point in history if _is_number(point["loss"]))
    return [_curve(stage, list(points)) for stage, points in groupby(measured, itemgetter("stage"))]


def _is_number(loss: float | None) -> bool:
    return loss is not None and isfinite(loss)


def _curve(stage: str, points: list[dict[str, Any]]) -> Curve:
    train = [(point["update"], point["loss"]) for point in points]
    dev = [(p["update"], p["dev_loss"]) for p in points if _is_number(p["dev_loss"])]
    losses = [loss for _, loss in train + dev]
    least, span, updates = min(losses), max(losses) - min(losses) or 1, max(train[-1][0], 1)

    def height(loss: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (loss - least) / span, 1)

    def placed(series: list[tuple[int, float]]) -> list[tuple[float, float]]:
        return [(round(LEFT + (RIGHT - LEFT) * x / updates, 1), height(y)) for x, y in series]

    levels = [least + span * line / (GRID_LINES - 1) for line in range(GRID_LINES)]
    return Curve(
        stage=stage,
        updates=updates,
        grid=[(level, height(level)) for level in levels],
        train=placed(train),
        dev=placed(dev),
        last_loss=train[-1][1],
        last_dev_loss=dev[-1][1] if dev else None,
    )
