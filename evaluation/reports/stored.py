"""Results that are slow to compute, kept in the home.

They are found by a digest of their inputs, so none can go stale, and any may be deleted.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

from evaluation.analysis.rouge import Scored, Scoring, score_outputs


def stored[T](inputs: Sequence[object], compute: Callable[[], T]) -> T:
    cache = FileBasedCache(str(settings.HOME / "scores"), {"TIMEOUT": None})
    key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    result = cache.get(key)
    if result is None:
        result = compute()
        with suppress(OSError):  # A full disk costs time, and not the table.
            cache.set(key, result)
    return result


def stored_scores(references: Sequence[str], punchlines: Sequence[str], scoring: Scoring) -> Scored:
    columns = stored(
        [scoring.signature, references, punchlines],
        lambda: vars(score_outputs(references, punchlines, scoring)),
    )
    return Scored(**columns)
