"""A multi-label data set in memory."""

import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from .._errors import listed
from .._notebook import html_table
from .._table import Array, Table, binary_column
from ..io import as_frame, grid_of_cells, grid_with_columns, is_pandas_frame, numbered_names
from ..labels import MOST_WIDE_LABEL_CELLS, Labels, read_tag_lists
from ._arrays import as_array, column_names, header_of, plain, with_header
from ._codebooks import codebook_in_memory
from ._features import read_features
from ._pandas import make_frame
from ._statistics import fact_rows, imbalance

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features and labels, as the loaders return them.

    Attributes
    ----------
    name : str
        Its name in reports.
    X : array or CSR matrix of shape (n_rows, n_features)
        A category or a text is its index, and a missing value is NaN. ``X`` and ``X[rows]`` carry
        the columns' names, types and texts to the estimators. Selecting columns, arithmetic and
        scikit-learn's transformers give plain numbers. ``to_frame`` gives the values back.
    Y : array of shape (n_rows, n_labels)
        Integers 0 and 1; floats with NaN if the file has missing labels. Past two million cells
        they have 16 or 32 bits.
    weights : array of shape (n_rows,) or None
        The file's row weights, for ``sample_weight``. None when they are all 1.
    """

    name: str
    X: Any
    Y: Any
    weights: Array | None = None

    def __post_init__(self) -> None:
        if (tags := read_tag_lists(self.Y)) is not None:
            object.__setattr__(self, "Y", with_header(tags.matrix(), tags.header))
        for field in ("X", "Y", "weights"):
            values = getattr(self, field)
            if sparse.issparse(values) and (field == "Y" or values.format != "csr"):
                values = as_array(values) if field == "Y" else values.tocsr()
            elif isinstance(values, list | tuple):
                is_matrix = not (grid_with_columns(values) or grid_of_cells(values))
                values = np.asarray(values, None if is_matrix else object)
            object.__setattr__(self, field, values)
        if grid_with_columns(self.X) is None and np.ndim(self.X) == 1 and grid_of_cells(self.X):
            object.__setattr__(self, "X", np.asarray(self.X, object)[:, np.newaxis])

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of ``X``."""
        return column_names(self.X) or numbered_names(self.X.shape[1])

    @property
    def label_names(self) -> list[str]:
        """The names of the columns of ``Y``."""
        return column_names(self.Y) or [f"label{number}" for number in range(self.Y.shape[1])]

    def take(self, rows: "ArrayLike | slice") -> "Dataset":
        """The data set of some rows, given as their numbers or as a slice."""
        weights = None if self.weights is None else _rows_of(self.weights, rows)
        return replace(self, X=_rows_of(self.X, rows), Y=_rows_of(self.Y, rows), weights=weights)

    def with_codebook(self, codebook: object) -> "Dataset":
        """The data set with a label for each of the codebook's tags, which ``Y`` then carries.

        ``codebook`` is a DataFrame or a list of dicts, with the column ``tag``, and perhaps
        ``description``, ``parent`` and ``alone``. For a file, see ``load_file``.
        """
        return with_labels(self, codebook_in_memory(codebook).applied(labels_of(self), True))

    def to_frame(self, labels: bool = True) -> "pd.DataFrame":
        """A pandas DataFrame with texts, categories and dates as such.

        The labels follow the features, unless ``labels`` is false.
        """
        frame = self.X.copy() if is_pandas_frame(self.X) else make_frame(read_features(self.X)[0])
        if not labels:
            return frame
        Y = type(frame)(as_array(self.Y), index=frame.index, columns=self.label_names)
        return sys.modules["pandas"].concat([frame, Y], axis=1)

    def statistics(self) -> dict[str, Any]:
        """The paper's Table 1, and the measures of imbalance of Charte and Charte's mldr.

        Labels are counted in the known cells, and label sets in the rows with no unknown cell.

        Returns
        -------
        dict
            - ``rows``, ``features``, ``labels``, ``rows_with_missing_labels``: counts.
            - ``label_names``, ``label_counts``: each label, and the rows that have it.
            - ``cardinality``: labels per row. ``density`` is that, divided by the labels.
            - ``distinct_sets``: label sets. ``distinct_proportion`` is that, divided by the rows.
            - ``mean_ir``, ``max_ir``: the mean and the highest imbalance ratio. That is the
              commonest label's count over a label's own, for each label that occurs.
            - ``scumble``: how much rare and common labels share rows.
        """
        Y, n_whole = as_array(self.Y), 0
        counts, n_known = np.zeros((2, Y.shape[1]), dtype=int)
        sets: set[bytes] = set()
        parts = np.array_split(Y, 1 + Y.size // MOST_WIDE_LABEL_CELLS)
        for part in parts:
            labels = Labels.of(part)
            counts += labels.on.sum(axis=0)
            n_known += labels.known.sum(axis=0)
            n_whole += int(labels.is_whole.sum())
            sets.update(row.tobytes() for row in np.packbits(labels.on[labels.is_whole], axis=1))
        density = int(counts.sum()) / max(int(n_known.sum()), 1)
        return {
            "rows": self.X.shape[0],
            "features": len(self.feature_names),
            "labels": len(self.label_names),
            "label_names": self.label_names,
            "label_counts": counts.tolist(),
            "cardinality": int(counts.sum()) * len(counts) / max(int(n_known.sum()), 1),
            "distinct_sets": len(sets),
            "distinct_proportion": len(sets) / max(n_whole, 1),
            "rows_with_missing_labels": self.X.shape[0] - n_whole,
            "density": density,
            **imbalance(counts, map(Labels.of, parts)),
        }

    def _repr_html_(self) -> str:
        facts, names = self.statistics(), self.label_names
        commonest = np.argsort(np.negative(facts["label_counts"]), kind="stable")
        counts = (f"{names[j]} ({facts['label_counts'][j]:,})" for j in commonest)
        return html_table(self.name, [*fact_rows(facts), ("Commonest", listed(counts, quote=""))])

    def __repr__(self) -> str:
        sizes = f"{len(self.feature_names)} features, {len(self.label_names)} labels"
        return f"<Dataset {self.name}: {self.X.shape[0]} rows, {sizes}>"


def _rows_of(values: Any, rows: "ArrayLike | slice") -> Any:
    if hasattr(values, "iloc"):
        return values.iloc[rows]
    if (frame := as_frame(values)) is not None:
        return frame[np.arange(len(frame))[rows].tolist()].to_native()  # type: ignore[index]
    return values[rows]


def make_dataset(
    name: str, features: Table, labels: Labels, weights: Array | None = None
) -> Dataset:
    if weights is not None and (weights == 1).all():
        weights = None
    Y = with_header(labels.matrix(), labels.header)
    return Dataset(name, with_header(features.values, features.header), Y, weights)


def with_labels(data: Dataset, labels: Labels) -> Dataset:
    return replace(data, Y=with_header(labels.matrix(), labels.header))


def labels_of(data: Dataset) -> Labels:
    header = header_of(data.Y) or tuple(map(binary_column, data.label_names))
    return Labels.of(as_array(data.Y), header)


def features_of(data: Dataset) -> Table:
    return Table(plain(data.X), data.X.header)


def labelled(data: Dataset) -> Dataset:
    """Without the rows of which no label is known."""
    rows = labels_of(data).tagged_rows(data.name)
    return data if len(rows) == len(data.Y) else data.take(rows)
