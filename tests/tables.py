"""Generated tables with awkward names and values."""

import numpy as np
from hypothesis import strategies as st

from pyweka_ps._table import Column, Table

AWKWARD = st.text("ab ,;'\"%{}\\?é語\t\n=", min_size=1, max_size=6)


def cells(table):
    """Each column's values by its name, with texts in place of codes and None for missing."""
    return {
        column.name: [
            None if np.isnan(cell) else column.values[int(cell)] if column.values else cell
            for cell in values
        ]
        for column, values in zip(table.header, np.asarray(table.dense()).T, strict=True)
    }


@st.composite
def tables(draw, texts=AWKWARD, kinds=("numeric", "nominal", "string", "date")):
    rows = draw(st.integers(1, 6))
    header, columns = [], []
    for name in draw(st.lists(texts, min_size=1, max_size=5, unique=True)):
        kind, values = draw(st.sampled_from(kinds)), ()
        cell = st.floats(allow_infinity=False) if kind == "numeric" else st.integers(0, 2 * 10**12)
        if kind in ("nominal", "string"):
            values = tuple(draw(st.lists(texts, min_size=1, max_size=4, unique=True)))
            cell = st.integers(0, len(values) - 1)
        header.append(Column(name, kind, values))
        columns.append(draw(st.lists(cell | st.just(np.nan), min_size=rows, max_size=rows)))
    return Table(np.array(columns, dtype=float).T, tuple(header))
