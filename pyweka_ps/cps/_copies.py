"""A copy of a row says nothing new, so each group of copies counts as one row."""

from dataclasses import replace

import numpy as np

from .._errors import warn
from .._table import Array, numbered
from ..data import Examples
from ..encoding import Copies
from ._training_set import FOLDS


def merged_copies(examples: Examples, copies: Copies) -> tuple[Examples, Array, Array]:
    """The examples with each row once, each one's group of copies, and where each given row went.

    Copies that differ, in their labels or beside their text, stay apart and share one row's weight.
    """
    groups, n_rows = copies.sources, len(examples.Y)
    sizes = np.bincount(groups)
    if len(sizes) == n_rows:
        return examples, groups, np.arange(n_rows)
    if len(sizes) < FOLDS:
        warn(
            f"Only {len(sizes)} of the {n_rows} training rows are distinct, which is too few for "
            f"the {FOLDS} folds that calibrate the probabilities. Add more distinct rows."
        )
    weights = np.ones(n_rows) if examples.weights is None else examples.weights
    labels = (row.tobytes() for row in np.hstack([examples.Y, examples.labels.known]))
    merged = numbered(zip(groups.tolist(), copies.equal.tolist(), labels, strict=True))
    firsts = np.unique(merged, return_index=True)[1]
    summed = np.bincount(merged, weights / weights.max() / sizes[groups])
    return replace(examples.take(firsts), weights=summed), groups[firsts], merged
