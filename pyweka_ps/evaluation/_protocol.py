"""How `evaluate` and a study split a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .._errors import InputError
from .._settings import Seed
from .._table import Array, numbered
from ..data import Dataset, features_of, is_catalogue_set
from ..encoding import Copies
from ._splits import Split, cross_validation, holdout


@dataclass(frozen=True)
class Protocol:
    """A split, or else cross-validation, which is 5x2 by default."""

    split: float | None = None
    cv: int | str | None = None
    seed: Seed = 0
    stratify: bool = False
    copies: str | None = None  # "together" keeps them in one fold, and "apart" does not look.

    def settled_for(self, data: Dataset) -> "Protocol":
        """The published figures of the catalogue's sets come from plain shuffling."""
        if self.copies:
            return self
        return replace(self, copies="apart" if is_catalogue_set(data) else "together")

    def splits(self, data: Dataset, groups: Array | None) -> tuple[Sequence[Split], int]:
        """The splits, and the number of rows that stay with an earlier copy."""
        plain = self._splits(data.Y, groups)
        if self.copies == "apart":
            return plain, 0
        copies = Copies(features_of(data)).groups
        n_rows, n_distinct = len(copies), int(copies.max()) + 1
        if n_distinct == n_rows:
            return plain, 0
        together = copies if groups is None else _joined(copies, groups)
        try:
            return self._splits(data.Y, together), n_rows - n_distinct
        except InputError:
            linked = "" if groups is None else f", in {together.max() + 1} separate groups"
            raise InputError(
                f"Only {n_distinct} of the {n_rows} rows of {data.name} are distinct{linked}. "
                "Copies stay in one fold, and that leaves too few for these folds. Use fewer "
                "folds. If new rows will repeat these too, give --copies apart (in a study, "
                'copies = "apart").'
            ) from None

    def _splits(self, Y: Array, groups: Array | None) -> Sequence[Split]:
        stratify = Y if self.stratify else None
        if self.split is not None:
            return holdout(len(Y), self.split, self.seed, stratify=stratify, groups=groups)
        cv = "5x2" if self.cv is None else self.cv
        return cross_validation(len(Y), cv, self.seed, stratify=stratify, groups=groups)


def _joined(copies: Array, groups: Array) -> Array:
    """The smallest groups that part neither copies nor the rows of one given group."""
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    links = sparse.csr_matrix((np.ones(len(copies)), (copies, groups)))
    _, components = connected_components(sparse.bmat([[None, links], [links.T, None]]))
    return numbered(components[copies].tolist())
