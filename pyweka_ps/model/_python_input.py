"""Rows in the form that a Python estimator takes, and its faults as errors for the user."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from .._errors import InputError, PywekaError
from .._table import Table, Values
from ..data import Dataset, with_header

if TYPE_CHECKING:
    from pandas import DataFrame

# "sparse" is for an estimator that takes sparse and dense numbers, "ours" for this package's.
Form: TypeAlias = Literal["dense", "sparse", "texts", "frame", "ours"]
Input: TypeAlias = "Values | DataFrame | list[str]"

_MOST_DENSE_CELLS = 250_000_000


def as_input(table: Table, form: Form) -> Input:
    X = table.values
    if form in ("dense", "sparse"):
        if isinstance(X, np.ndarray) or X.shape[0] * X.shape[1] > _MOST_DENSE_CELLS:
            return X
        return X if form == "sparse" and not np.isnan(X.data).any() else X.toarray()
    if form == "texts":
        return table.texts(0)
    X = with_header(X, table.header)
    if form == "ours":
        return X
    # scikit-learn's vectorisers take an empty text, and no missing one.
    blanks = {column.name: "" for column in table.header if column.kind == "string"}
    return Dataset("", X, np.empty((0, 0))).to_frame(labels=False).fillna(blanks)


def library_of(estimator: object) -> str:
    return type(estimator).__module__.partition(".")[0]


@contextmanager
def blaming(estimator: object) -> Iterator[None]:
    """Someone else's code may fail in any way."""
    try:
        yield
    except (PywekaError, MemoryError, Warning):
        raise
    except SystemExit as fault:
        name = type(estimator).__name__
        raise InputError(f"{name} called exit({fault.code!r}). Make it raise an error.") from fault
    except Exception as fault:
        # A search quotes each candidate's traceback.
        said = " ".join(str(fault).rpartition("\nValueError: ")[2].split())
        name = type(estimator).__name__
        raise InputError(f"{name} stopped with {type(fault).__name__}: {said}") from fault
