"""Labels that have parents. A child implies its parent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .._table import Array, Header


@dataclass(frozen=True, eq=False)
class Hierarchy:
    parents: Array  # For each label, its parent's place, or -1.

    @staticmethod
    def of(header: Header) -> "Hierarchy":
        place = {label.name: number for number, label in enumerate(header) if label.name}
        return Hierarchy(np.array([place.get(label.parent, -1) for label in header], dtype=int))

    def __bool__(self) -> bool:
        return bool((self.parents >= 0).any())

    @cached_property
    def paths(self) -> list[list[int]]:
        """Each label, and then its ancestors."""
        paths, parents = [[label] for label in range(len(self.parents))], self.parents.tolist()
        for path in paths:
            while (parent := parents[path[-1]]) >= 0:
                if parent in path:
                    raise ValueError("a label is its own ancestor")
                path.append(parent)
        return paths

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """By parent. A parent comes after those that are below it."""
        parents = sorted({*self.parents.tolist()} - {-1}, key=lambda p: -len(self.paths[p]))
        return {parent: np.flatnonzero(self.parents == parent).tolist() for parent in parents}

    def closed(self, values: Array) -> Array:
        """Flags or scores with a column for each label, in which no parent is below its child."""
        values = values.copy() if self else values
        for parent, children in self.children.items():
            values[:, parent] = values[:, [parent, *children]].max(axis=1)
        return values

    def in_company(self, on: Array) -> Array:
        """For each label, how many rows have it beside one that is neither above nor below it."""
        rows, n_labels = sparse.csr_matrix(on, dtype=np.int32), len(self.parents)
        pairs = np.array([(path[0], above) for path in self.paths for above in path])
        upwards = sparse.csr_matrix((np.ones(len(pairs), np.int32), pairs.T), (n_labels, n_labels))
        n_related = rows.multiply(rows @ (upwards + upwards.T).sign()).tocoo()
        has_company = rows.getnnz(axis=1)[n_related.row] > n_related.data
        return np.bincount(n_related.col[has_company], minlength=n_labels)
