"""How unevenly a data set's labels occur, and its facts in words."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from .._table import Array
from ..labels import Labels


def imbalance(counts: Array, parts: Iterable[Labels]) -> dict[str, float]:
    """The measures of Charte, Rivera, del Jesus and Herrera (2015 and 2019).

    A label's IRLbl is the commonest label's count over its own; one that never occurs has none. A
    row's SCUMBLE is 1 less the geometric over the arithmetic mean of its labels' IRLbl, and 0 if it
    has no label. ``parts`` are the rows, some at a time; only those with no unknown label count.
    """
    if not counts.any():
        return {"mean_ir": 0.0, "max_ir": 0.0, "scumble": 0.0}
    ratios, total, n_rows = counts.max() / counts.clip(min=1), 0.0, 0
    for labels in parts:
        on = sparse.csr_matrix(labels.on[labels.is_whole])
        n_rows += on.shape[0]
        on = on[on.getnnz(axis=1) > 1]  # Any other row has 0.
        sizes = on.getnnz(axis=1)
        total += (1 - np.exp(on @ np.log(ratios) / sizes) / (on @ ratios / sizes)).clip(0).sum()
    return {
        "mean_ir": float(ratios[counts > 0].mean()),
        "max_ir": float(ratios[counts > 0].max()),
        "scumble": float(total / max(n_rows, 1)),
    }


def fact_rows(facts: Mapping[str, Any]) -> list[tuple[str, object]]:
    """``facts`` are a Dataset's statistics."""
    unknown = facts["rows_with_missing_labels"]
    return [
        ("Rows", facts["rows"]),
        ("Features", facts["features"]),
        ("Labels", facts["labels"]),
        ("Labels per row", f"{facts['cardinality']:.3f}"),
        ("Density", f"{facts['density']:.3f}"),
        ("Distinct label sets", facts["distinct_sets"]),
        ("Distinct sets per row", f"{facts['distinct_proportion']:.3f}"),
        ("MeanIR", f"{facts['mean_ir']:.2f}"),
        ("MaxIR", f"{facts['max_ir']:.2f}"),
        ("SCUMBLE", f"{facts['scumble']:.3f}"),
        *([("Rows with missing labels", unknown)] if unknown else []),
    ]
