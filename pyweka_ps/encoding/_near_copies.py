"""Finding the texts that are nearly the same, in time that is nearly linear in their length.

A text is the set of its runs of four characters, and a run weighs its squared inverse document
frequency. So a greeting or a footer that many texts have counts for little. Two texts are near
copies if the runs that they share have enough of the weight of all their runs: the weighted Jaccard
index. Only pairs that MinHash proposes are compared (Broder 1997).

One typo spoils most runs of a short text. So short texts are near copies too if they are equal but
for a letter in each, and for a start or an end that many texts have.
"""

import re
from collections import Counter, defaultdict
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
_SHORT_TEXTS, _LENGTHS_OF_AN_END = range(6, 41), range(3, 21)
_SHARE_WITH_AN_END, _FEWEST_WITH_AN_END, _NEARLY_ALL = 0.1, 10, 0.9
_LETTER = re.compile(r"[^\d\u2e00-\U0010ffff]")  # A digit, a Chinese sign or an emoji is no slip.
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
    groups = _linked(pairs, len(texts))
    pairs = pairs[_have_own_runs(groups, runs, weights)[groups[pairs[:, 0]]]]
    wider = _linked(np.r_[pairs, _a_slip_apart(texts)], len(texts))
    return np.where(_are_small(wider)[wider], wider, len(texts) + _linked(pairs, len(texts)))


def _linked(pairs: Array, n_texts: int) -> Array:
    if not len(pairs):
        return np.arange(n_texts)
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    links = sparse.csr_matrix((np.ones(len(pairs)), pairs.T), (n_texts, n_texts))
    return connected_components(links)[1]


def _are_small(groups: Array) -> Array:
    return np.bincount(groups) <= max(_MOST_OF_FEW, _LARGE_SHARE * len(groups))


def _a_slip_apart(texts: Sequence[str]) -> Array:
    """Pairs of short texts. Each is listed under all that it becomes with one letter less."""
    starts, ends = _common_starts(texts), _common_starts([text[::-1] for text in texts])
    holders = defaultdict(list)
    for number, text in enumerate(texts):
        firsts = [len(start) for start in starts if text.startswith(start)]
        lasts = [len(text) - len(end) for end in ends if text.endswith(end[::-1])]
        for core in {text[first:last] for first in firsts for last in lasts}:
            if len(core) in _SHORT_TEXTS:
                holders[core].append(number)
    first_with, pairs = dict[str, str](), list[tuple[int, int]]()
    for core, numbers in sorted(holders.items()):
        inner = _LETTER.finditer(core, 1, len(core) - 1)  # The outer ones may be of an end.
        shorter = (core[: at.start()] + core[at.end() :] for at in inner)
        # Equal cores alone show nothing: they may be common phrases between other common ones.
        for other in {first_with.setdefault(key, core) for key in (core, *shorter)} - {core}:
            pairs += [(numbers[0], number) for number in (*numbers, *holders[other])]
    return np.array(pairs, dtype=int).reshape(-1, 2)


def _common_starts(texts: Sequence[str]) -> list[str]:
    """Such as Fwd:, each as far as its texts agree. The empty one is among them."""
    fewest, common = max(_FEWEST_WITH_AN_END, _SHARE_WITH_AN_END * len(texts)), {"": len(texts)}
    for size in _LENGTHS_OF_AN_END:
        counts = Counter(text[:size] for text in texts if len(text) > size)
        if not (longer := {start: count for start, count in counts.items() if count >= fewest}):
            break
        whole = {
            start[:-1] for start, n in longer.items() if n > _NEARLY_ALL * common.get(start[:-1], 0)
        }
        common = {start: count for start, count in common.items() if start not in whole} | longer
    return list(common)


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
    return (own > _OWN_SHARE * every) & _are_small(groups)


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
