"""The Pruned Sets transformation: phases 1 to 4 of Read, Pfahringer and Holmes (2008)."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from .._errors import UnusableSettingError
from .._table import Array
from ._problem import LabelSets, Problem, Pruning, count_label_sets, sets_as_classes


def pruned_sets(Y: Array, p: int, strategy: str, b: int) -> Problem:
    found = count_label_sets(Y)
    frequent = prune(found, p)
    replacements = decompose(found, frequent, strategy, b)
    per_row = [replacements[label_set] for label_set in found.set_of_row.tolist()]
    rows = np.repeat(np.arange(len(Y)), [len(sets) for sets in per_row])
    problem = sets_as_classes(rows, np.array([s for sets in per_row for s in sets]), found.sets)
    kept, dropped = int(found.counts[frequent].sum()), per_row.count([])
    summary = Pruning(len(frequent), int(frequent.sum()), kept, len(Y) - kept - dropped, dropped)
    return replace(problem, pruning=summary)


def prune(found: LabelSets, p: int) -> Array:
    """Phase 2: which sets occur more than p times."""
    frequent = found.counts > p
    if not frequent.any():
        most = found.counts.max()
        raise UnusableSettingError(
            f"p={p} prunes every label set: the most frequent has a count of {most}, among "
            f"{len(found.set_of_row)} sample(s). Use a p below {most}."
        )
    return frequent


def decompose(found: LabelSets, frequent: Array, strategy: str, b: int) -> list[list[int]]:
    """Phase 3: for each set, the sets that its rows get. A frequent one stays itself."""
    sizes = found.sets.sum(axis=1)
    ranking = np.lexsort((-found.counts, -sizes))
    ranking = ranking[frequent[ranking]]
    if strategy == "B":
        ranking = ranking[sizes[ranking] > b]
    replacements = [[number] if keep else [] for number, keep in enumerate(frequent.tolist())]
    pruned = np.flatnonzero(~frequent)
    for whole, part in zip(*subsets(found.sets[pruned], found.sets[ranking]), strict=True):
        chosen = replacements[pruned[whole]]
        if strategy == "B" or len(chosen) < b:
            chosen.append(ranking[part])
    return replacements


def subsets(wholes: Array, parts: Array) -> tuple[list[int], list[int]]:
    """Each (whole, part), in order, where the part is not empty and lies within the whole."""
    shared = sparse.csr_matrix(wholes, dtype=int) @ sparse.csr_matrix(parts, dtype=int).T
    shared = shared.sorted_indices().tocoo()
    within = shared.data == parts.sum(axis=1)[shared.col]
    return shared.row[within].tolist(), shared.col[within].tolist()
