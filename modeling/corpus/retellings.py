"""Finding the jokes that retell each other, in time that grows with n log n.

Two jokes are retellings when their set-ups are equal or their TF-IDF cosine passes a threshold.
Only jokes that share their heaviest words are compared, and each with a bounded number of others.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from modeling.corpus.splitting import Pair
from modeling.corpus.wording import wording

THRESHOLD = 0.6  # at 0.5, chains of retellings join thousands of unlike jokes into one group
HEAVY_WORDS = 6
DOMINANT_SHARE = 0.2  # a word with this share of a joke's squared weight is a key by itself
WINDOW = 64  # how many of the next jokes under the same key each is compared with
WORDS_AT_ONCE = 500_000

Indices = NDArray[np.int64]


def find_retellings(jokes: Sequence[Pair]) -> sparse.csr_array:
    """A symmetric matrix that links retellings. Equal set-ups are linked through the first."""
    firsts: dict[str, int] = {}
    same_setup = [firsts.setdefault(wording(joke.setup), i) for i, joke in enumerate(jokes)]
    del firsts
    links = [np.array([range(len(jokes)), same_setup])]
    words = TfidfVectorizer().build_analyzer()
    vectorizer = TfidfVectorizer(analyzer=lambda text: words(text) or [text], dtype=np.float32)
    vectors = vectorizer.fit_transform(f"{setup} {punchline}" for setup, punchline in jokes)
    candidates = _candidates(vectors)
    vectors.sort_indices()  # which makes products several times quicker
    lengths = np.diff(vectors.indptr)
    costs = lengths[candidates // len(jokes)] + lengths[candidates % len(jokes)]
    for chunk in _chunks(costs):
        pairs = np.array(np.divmod(candidates[chunk], len(jokes)))
        cosines = vectors[pairs[0]].multiply(vectors[pairs[1]]) @ np.ones(vectors.shape[1])
        links.append(pairs[:, cosines > THRESHOLD])
    left, right = np.concatenate(links, axis=1)
    linked = sparse.csr_array((np.ones(len(left), bool), (left, right)), shape=(len(jokes),) * 2)
    return linked + linked.T


def _candidates(vectors: sparse.csr_matrix) -> Indices:
    """The pairs worth comparing, each as one number: first × jokes + second."""
    keys, owners = _keys(vectors)
    found = [np.empty(0, np.int64)]
    places = np.arange(len(keys))
    for distance in range(1, WINDOW + 1):
        places = places[places + distance < len(keys)]
        places = places[keys[places] == keys[places + distance]]
        one, other = owners[places], owners[places + distance]
        found.append(np.minimum(one, other) * vectors.shape[0] + np.maximum(one, other))
    pairs = np.concatenate(found)
    pairs.sort()
    return pairs[np.diff(pairs, prepend=-1) > 0]


def _keys(vectors: sparse.csr_matrix) -> tuple[Indices, Indices]:
    """Each pair of a joke's heaviest words as a key, with that joke; sorted by key and weight."""
    heavy, weights = _heaviest_words(vectors)
    keys, owners, shares = [], [], []
    for one, other in zip(*np.triu_indices(HEAVY_WORDS), strict=True):
        share = weights[:, one] ** 2 + weights[:, other] ** 2
        enough = 2 * DOMINANT_SHARE if one == other else 0
        rows = np.flatnonzero((weights[:, other] > 0) & (share > enough))
        both = np.sort(heavy[rows][:, [one, other]])
        keys.append(both[:, 0] * vectors.shape[1] + both[:, 1])
        owners.append(rows)
        shares.append(share[rows])
    all_keys = np.concatenate(keys)
    order = np.lexsort((np.concatenate(shares), all_keys))
    return all_keys[order], np.concatenate(owners)[order]


def _heaviest_words(vectors: sparse.csr_matrix) -> tuple[Indices, NDArray[np.float32]]:
    """Words and weights, (jokes, HEAVY_WORDS). A word that one joke has to itself links nothing."""
    shared = np.bincount(vectors.indices) > 1
    heavy = np.zeros((vectors.shape[0], HEAVY_WORDS), np.int64)
    weights = np.zeros(heavy.shape, np.float32)
    for jokes in _chunks(np.diff(vectors.indptr)):
        start, chunk = jokes.start, vectors[jokes].tocoo()
        weight = chunk.data * shared[chunk.col]
        order = np.lexsort((-weight, chunk.row))
        rows = chunk.row[order]
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        top = ranks < HEAVY_WORDS
        heavy[start + rows[top], ranks[top]] = chunk.col[order[top]]
        weights[start + rows[top], ranks[top]] = weight[order[top]]
    return heavy, weights


def _chunks(words: NDArray[np.integer]) -> Iterator[slice]:
    """By their words and not by their number, so that long jokes take no more memory."""
    sums = np.cumsum(words)
    starts = np.unique(np.searchsorted(sums, range(0, words.sum(), WORDS_AT_ONCE), "right"))
    return (slice(start, stop) for start, stop in pairwise([*starts, len(words)]))
