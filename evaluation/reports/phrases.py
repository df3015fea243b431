"""Numbers and lists as sentences and tables give them."""

from collections.abc import Iterable

from evaluation.analysis.crossed import SIGNIFICANCE


def decimal(value: float, digits: int = 2) -> str:
    return f"{value:z.{digits}f}"


def p_value(p: float) -> str:
    if p < 0.001:
        return "<0.001"
    # Rounding must not make a significant result look as if it were not.
    return f"{min(p, SIGNIFICANCE - 0.001) if p < SIGNIFICANCE else p:.3f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    *others, last = [*names] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def tagged(sentence: str, marks: Iterable[str]) -> str:
    return "".join(f"[{mark}] " for mark in marks) + sentence
