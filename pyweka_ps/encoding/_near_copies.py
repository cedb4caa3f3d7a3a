"""Finding the texts that are nearly the same, in time that is nearly linear in their length.

A text is the set of its runs of four characters, and a run weighs its squared inverse document
frequency. So a greeting or a footer that many texts have counts for little. Two texts are near
copies if the runs that they share have enough of the weight of all their runs: the weighted Jaccard
index. Only pairs that MinHash proposes are compared (Broder 1997).
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._table import Array, Csr

_RUN = 4
_MOST_CHARACTERS = 3000
# By the number of texts. Among few, a common phrase cannot be told from a rare one.
_N_TEXTS, _LEAST_SIMILARITY = (40, 200), (0.7, 0.45)
_FEWEST_TEXTS = 5  # Among many texts, a rarer run weighs no more than one that so many have.
_SHARE_OF_A_SLIP = 0.3  # A run that one text alone has may be a typo or a name, so it weighs less.
_HARDLY_ANY, _OWN_SHARE = 0.01, 0.2
_LARGE_SHARE, _MOST_OF_FEW = 0.05, 4  # A group past both is a common phrase.
_ROUNDS = 24
_PAIRS_AT_ONCE = 20_000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def near_copy_groups(texts: Sequence[str]) -> Array:
    """A number for each text, which its near copies have too. The texts are distinct."""
    runs = _runs([text[:_MOST_CHARACTERS] for text in texts])
    n_texts = runs.getnnz(axis=0)
    weights = (
        np.log((len(texts) + 1) / n_texts.clip(min(_FEWEST_TEXTS, _HARDLY_ANY * len(texts)))) ** 2
    )
    weights[n_texts == 1] *= _SHARE_OF_A_SLIP
    pairs = _similar(_candidates(runs, weights), runs, weights)
    if not len(pairs):
        return np.arange(len(texts))
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    links = sparse.csr_matrix((np.ones(len(pairs)), pairs.T), (len(texts), len(texts)))
    groups = connected_components(links)[1]
    return np.where(
        _have_own_runs(groups, runs, weights)[groups], groups, -1 - np.arange(len(texts))
    )


def _similar(pairs: Array, runs: Csr, weights: Array) -> Array:
    parts = np.array_split(pairs, 1 + len(pairs) // _PAIRS_AT_ONCE)
    shared = np.concatenate([runs[p[:, 0]].multiply(runs[p[:, 1]]) @ weights for p in parts])
    either = (runs @ weights)[pairs].sum(axis=1) - shared
    return pairs[shared >= np.interp(runs.shape[0], _N_TEXTS, _LEAST_SIMILARITY) * either]


def _have_own_runs(groups: Array, runs: Csr, weights: Array) -> Array:
    """Which groups are small, and share runs that hardly any other text has.

    Otherwise the texts are only put together from the same common phrases, as new ones will be.
    """
    members = sparse.csr_matrix((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    inside, sizes = (members @ runs).tocoo(), np.bincount(groups)
    shared = weights[inside.col] * (2 * inside.data > sizes[inside.row])
    is_own = runs.getnnz(axis=0)[inside.col] - inside.data <= _HARDLY_ANY * len(groups)
    own, every = (np.bincount(inside.row, each, len(sizes)) for each in (shared * is_own, shared))
    return (own > _OWN_SHARE * every) & (sizes <= max(_MOST_OF_FEW, _LARGE_SHARE * len(groups)))


def _runs(texts: Sequence[str]) -> Csr:
    """Which runs each text has."""
    joined = "".join(texts).encode("utf-32-le", errors="replace")
    codes = np.frombuffer(joined, np.uint32)
    owners = np.repeat(np.arange(len(texts)), [*map(len, texts)])
    starts = np.flatnonzero(owners[: 1 - _RUN] == owners[_RUN - 1 :])
    hashes = np.zeros(len(starts), np.uint64)
    for offset in range(_RUN):
        hashes = (hashes + codes[starts + offset]) * _MULTIPLIER
    distinct, places = np.unique(hashes, return_inverse=True)
    entries = np.ones(len(starts), bool), (owners[starts], places)
    return sparse.csr_matrix(entries, (len(texts), len(distinct)))


def _candidates(runs: Csr, weights: Array) -> Array:
    """In each round every text draws two runs by weight. Neighbours with the same two are a pair.

    Two texts draw the same run with a probability that equals their weighted Jaccard index.
    """
    filled, random = np.flatnonzero(runs.getnnz(axis=1)), np.random.RandomState(0)

    def draw() -> Array:
        times = random.exponential(1 / weights)
        return np.minimum.reduceat(times[runs.indices], runs.indptr[filled])

    pairs, last = [], draw()
    for _ in range(_ROUNDS):
        keys = last + (last := draw())
        order = np.argsort(keys, kind="stable")
        equal = np.flatnonzero(np.diff(keys[order]) == 0)
        pairs.append(filled[order[equal]] * runs.shape[0] + filled[order[equal + 1]])
    return np.column_stack(np.divmod(np.unique(np.concatenate(pairs)), runs.shape[0]))
