"""A list of texts, or rows that mix texts and numbers, as a table."""

from typing import Any

import numpy as np
from scipy import sparse

from ..._errors import InputError
from ..._table import Array, Column, Header


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    except TypeError:  # No text, and scikit-learn's own check explains it.
        pass
    return True


def holds_text(X: Any, like: Header = ()) -> bool:
    """``like`` is a model's columns. Where those are texts, so are "2024" and None."""
    expected = any(column.kind == "string" for column in like)
    if expected and not sparse.issparse(X) and np.ndim(cells := np.asarray(X, object)) in (1, 2):
        return len(like) == cells.ndim == 1 or any(isinstance(c, str | None) for c in cells.flat)
    if sparse.issparse(X) or getattr(getattr(X, "dtype", None), "kind", "O") not in "OUT":
        return False
    cells = np.asarray(X, dtype=object)
    texts = (cell for cell in cells.flat if isinstance(cell, str))
    return cells.ndim in (1, 2) and any(cells.ndim == 1 or not _is_number(text) for text in texts)


def read_objects(X: Any, like: Header = ()) -> tuple[Array, Header]:
    cells = np.asarray(X, dtype=object)
    known_texts = {0} if cells.ndim == 1 else {n for n, c in enumerate(like) if c.kind == "string"}
    cells = cells.reshape(len(cells), -1)
    values, header = np.empty(cells.shape), []
    for index, column in enumerate(cells.T):
        texts = [cell for cell in column if isinstance(cell, str)]
        if index in known_texts or not all(map(_is_number, texts)):
            pool: dict[str, int] = {}
            values[:, index] = [
                np.nan if _is_missing(cell) else pool.setdefault(str(cell), len(pool))
                for cell in column
            ]
            header.append(Column(f"x{index}", "string", tuple(pool)))
            continue
        try:
            values[:, index] = [np.nan if _is_missing(cell) else float(cell) for cell in column]
        except TypeError:
            raise InputError(
                f"Column {index} of X holds neither numbers nor texts. Pass a DataFrame."
            ) from None
        header.append(Column(f"x{index}"))
    return values, tuple(header)


def _is_missing(cell: Any) -> bool:
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")
