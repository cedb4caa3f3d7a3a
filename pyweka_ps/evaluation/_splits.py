"""Splitting rows for training and testing."""

import re
from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from .._errors import InputError
from .._settings import Seed, generator
from .._table import Array
from ..data import MatrixLike, as_array

Split = tuple[Array, Array]

_MOST_LISTED_ROWS = 10_000_000


def cross_validation(
    n_rows: int,
    cv: int | str = "5x2",
    seed: Seed = 0,
    *,
    stratify: "MatrixLike | None" = None,
    groups: ArrayLike | None = None,
) -> Sequence[Split]:
    """Shuffle the rows into folds.

    Parameters
    ----------
    n_rows : int
        The number of rows.
    cv : int or str, default="5x2"
        ``10`` for ten folds, or ``"5x2"`` for five rounds of two.
    seed : int, RandomState or None, default=0
        Seeds the shuffle.
    stratify : array of shape (n_rows, n_labels), optional
        Labels to spread evenly over the folds, by iterative stratification.
    groups : array of shape (n_rows,), optional
        Rows of one group stay in one fold.

    Returns
    -------
    sequence of (train, test)
        The row numbers of each fold. It is a list, or past ten million rows in all a sequence that
        makes each split when asked.
    """
    form = re.fullmatch(r"(?:([1-9]\d{0,3})x)?(\d+)", str(cv).lower())
    if not form or int(form[2]) < 2:
        raise InputError(f"cv is '{cv}'. Give 2 or more folds, such as 10, or rounds, such as 5x2.")
    units, n_folds = _Units(n_rows, stratify, groups), int(form[2])
    if units.count < n_folds:
        raise InputError(f"{units} are too few for {n_folds} folds. Use fewer folds.")
    rounds, random = int(form[1] or 1), generator(seed)
    if stratify is None:  # As scikit-learn's RepeatedKFold, which would list every training set.
        orders = (random.permutation(units.count) for _ in range(rounds))
        tested = [part for order in orders for part in np.array_split(order, n_folds)]
    else:
        from iterstrat.ml_stratifiers import RepeatedMultilabelStratifiedKFold

        folds = RepeatedMultilabelStratifiedKFold(
            n_splits=n_folds, n_repeats=rounds, random_state=random
        )
        tested = [test for _, test in folds.split(units.labels, units.labels)]
    splits = _Splits(units, tested)
    return list(splits) if n_rows * len(splits) <= _MOST_LISTED_ROWS else splits


def holdout(
    n_rows: int,
    train_share: float = 0.5,
    seed: Seed = 0,
    *,
    stratify: "MatrixLike | None" = None,
    groups: ArrayLike | None = None,
) -> list[Split]:
    """Shuffle the rows into one training set and one test set.

    Parameters
    ----------
    n_rows : int
        The number of rows.
    train_share : float, default=0.5
        The share of the rows to train on. With ``groups``, it is a share of those.
    seed, stratify, groups
        As for ``cross_validation``.

    Returns
    -------
    list of one (train, test)
        The row numbers of both parts, in the rows' order.
    """
    units = _Units(n_rows, stratify, groups)
    if not 0 < train_share < 1 or not 0 < (size := round(units.count * train_share)) < units.count:
        raise InputError(
            f"A split of {train_share} leaves one part of the {units} empty. "
            "Give the training share, between 0 and 1."
        )
    if stratify is None:
        return list(_Splits(units, [generator(seed).permutation(units.count)[size:]]))
    from iterstrat.ml_stratifiers import MultilabelStratifiedShuffleSplit

    sizes = {"train_size": size, "test_size": units.count - size}
    halves = MultilabelStratifiedShuffleSplit(1, **sizes, random_state=generator(seed))
    return list(_Splits(units, [test for _, test in halves.split(units.labels, units.labels)]))


class _Units:
    """What is dealt out to the folds: rows, or whole groups with all their rows' labels."""

    def __init__(self, n_rows: int, Y: "MatrixLike | None", groups: ArrayLike | None) -> None:
        shape = getattr(Y, "shape", None) or np.asarray(Y).shape
        if Y is not None and (len(shape) != 2 or shape[0] != n_rows):
            raise InputError(f"stratify must give each of the {n_rows} rows its labels.")
        if groups is not None and np.shape(groups) != (n_rows,):
            raise InputError(f"groups must give each of the {n_rows} rows one value.")
        self._noun = "rows" if groups is None else "groups"
        keys = np.arange(n_rows) if groups is None else np.asarray(groups)
        found, self._of_row = np.unique(keys, return_inverse=True)
        self.count = len(found)
        # One column more, since the library refuses a lone one.
        self.labels = np.zeros((self.count, 0 if Y is None else shape[1] + 1), dtype=bool)
        if Y is not None:
            rows, labels = np.nonzero(as_array(Y) == 1)
            self.labels[self._of_row[rows], labels] = True

    def split(self, tested: Array) -> Split:
        is_tested = np.isin(self._of_row, tested)
        return np.flatnonzero(~is_tested), np.flatnonzero(is_tested)

    def __str__(self) -> str:
        return f"{self.count} {self._noun}"


class _Splits(Sequence[Split]):
    """Keeps only what each fold tests, so that leaving one row out takes no rows squared."""

    def __init__(self, units: _Units, tested: list[Array]) -> None:
        if not all(0 < len(each) < units.count for each in tested):
            raise InputError(f"{units} are too few to stratify so. Use fewer folds, or do not.")
        self._units, self._tested = units, tested

    def __len__(self) -> int:
        return len(self._tested)

    @overload
    def __getitem__(self, index: int) -> Split: ...

    @overload
    def __getitem__(self, index: slice) -> "_Splits": ...

    def __getitem__(self, index: int | slice) -> "Split | _Splits":
        if isinstance(index, slice):
            return _Splits(self._units, self._tested[index])
        return self._units.split(self._tested[index])
