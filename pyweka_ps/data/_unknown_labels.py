"""Label cells that are not known, which Y holds as NaN, and the rows that a method can use."""

from collections.abc import Sequence

import numpy as np

from .._errors import InputError, listed, warn
from .._table import Array
from ._arrays import as_array
from ._types import MatrixLike

_USE_CPS = "Use cps (in Python, CalibratedPrunedSets) or bm, which learn from every known cell."


def has_all_labels(Y: MatrixLike) -> Array:
    Y = as_array(Y)
    return ~np.isnan(Y.sum(axis=1)) if Y.dtype.kind == "f" else np.ones(len(Y), dtype=bool)


def has_any_label(Y: MatrixLike) -> Array:
    Y = as_array(Y)
    is_whole = has_all_labels(Y)
    return is_whole if is_whole.all() else ~np.asarray(np.isnan(Y).all(axis=1))


def labelled_rows(Y: MatrixLike, source: str) -> Array:
    """The rows of which some label is known. Warns with the count of the others."""
    is_labelled = has_any_label(Y)
    rows, n_rows = np.flatnonzero(is_labelled), len(is_labelled)
    if not len(rows):
        raise InputError(f"{source} has no row with any label known. Use labelled data.")
    if len(rows) < n_rows:
        warn(f"Left out {n_rows - len(rows)} of {n_rows} rows of {source}: labels are missing.")
    return rows


def whole_rows(Y: Array, names: Sequence[str], source: str) -> Array:
    """The rows for a method that needs whole label sets. Says what leaving out the rest loses."""
    is_whole = has_all_labels(Y)
    if is_whole.all():
        return np.arange(len(Y))
    positives, kept = (Y == 1).sum(axis=0), (Y[is_whole] == 1).sum(axis=0)
    fault = (
        f"This method needs whole label sets, and {len(Y) - is_whole.sum()} of {len(Y)} rows of "
        f"{source} have an unknown label."
    )
    if not is_whole.any():
        raise InputError(f"{fault} {_USE_CPS}")
    if lost := [names[label] for label in np.flatnonzero((positives > 0) & (kept == 0)).tolist()]:
        raise InputError(f"{fault} Without them, no example is left of {listed(lost)}. {_USE_CPS}")
    share = 1 - kept.sum() / positives.sum() if positives.any() else 0
    warn(f"{fault} Leaving them out loses {share:.0%} of the positives. {_USE_CPS}")
    return np.flatnonzero(is_whole)
