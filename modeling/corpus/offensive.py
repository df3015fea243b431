"""Flagging offensive text, with alt-profanity-check's linear classifier."""

from collections.abc import Sequence

lazy from profanity_check import predict


def flag_offensive(texts: Sequence[str]) -> list[bool]:
    if not texts:
        return []
    return predict(texts).astype(bool).tolist()
