"""Any of Weka's attribute filters as a scikit-learn transformer."""

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn import get_config
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import bridge
from .._errors import InputError
from .._settings import Choice
from .._table import Array, Table, numbered
from ..columns import is_missing
from ..data import (
    Columns,
    MatrixLike,
    Rows,
    as_array,
    make_frame,
    read_every_row,
    read_for_prediction,
    with_header,
    with_iso_dates_read,
)
from ..encoding import FilterEncoder, with_rare_categories_withheld
from ..io import grid_with_columns
from ..labels import read_tag_lists
from ..model import encoding_bytes, read_encoding
from ._classifier import SpellsWekaObjects, remember_features

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from weka.filters import Filter

BY = Choice("by", words=("label", "label_set"))
COMBINE = Choice("combine", words=("max", "mean", "min"))


class WekaFilter(TransformerMixin, SpellsWekaObjects):
    """A Weka filter, whose output keeps the columns' names and kinds.

    So a Weka learner after it sees nominal values, and gives the answers of Weka's
    ``FilteredClassifier``. Only the filter's own seed differs: it stays as you set it, where
    ``FilteredClassifier`` replaces it. Any other estimator gets each value's index, or a
    categorical column under ``set_output(transform="pandas")``.

    Parameters
    ----------
    filter : str or weka.filters.Filter
        Such as ``"Discretize -B 4"``, ``"supervised.attribute.Discretize"`` or a full class name
        with its options. A short name is sought among the unsupervised filters first. Column
        numbers count the features from 1. A class, if there is one, follows them, so ``last`` is
        then no feature. A filter that changes the rows or depends on their order, such as
        ``Resample`` or ``AddID``, is refused.
    by : {"label_set", "label"}, optional
        The filter's class. The default is "label_set" for a supervised filter, and no class for any
        other. Give it to an unsupervised filter that can use a class, such as
        ``StringToWordVector`` or ``ClusterMembership``.

        With "label_set", each distinct label set is a class, as in Mulan's
        ``LabelPowersetAttributeEvaluator``. With "label", the filter is trained once for each
        label, and every distinct column is kept. A second form of a column gets a name such as
        ``size for work``.
    combine : {"max", "mean", "min"}, default="max"
        For ``AttributeSelection`` with a ``Ranker``, by label: how a column's scores for the labels
        become the one that it is ranked by, as in Mulan's ``BinaryRelevanceAttributeEvaluator``.

    Notes
    -----
    A filter learns from the rows whose class is known. An estimator that is loaded from a model
    file with a filter refuses a new ``fit``, which would lose the filter.

    Examples
    --------
    >>> from pyweka_ps import WekaFilter, load_dataset
    >>> data = load_dataset("sample")
    >>> best = WekaFilter('AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 5"')
    >>> best.fit_transform(data.X, data.Y).shape
    (400, 5)
    """

    __module__ = "pyweka_ps.methods"  # The name that pickles hold.

    def __init__(
        self, filter: "str | Filter", *, by: str | None = None, combine: str = "max"
    ) -> None:
        self.filter = filter
        self.by = by
        self.combine = combine

    @property
    def version(self) -> str:
        """Weka's. Asking also checks the parameters."""
        self._class()
        return f"Weka {bridge.weka_version()}"

    def _command(self) -> str:
        if not (isinstance(self.filter, str) or hasattr(self.filter, "to_commandline")):
            raise InputError(
                "filter must be a Weka command line, such as 'Discretize -B 4', or a "
                f"python-weka-wrapper3 Filter, not {self.filter!r}."
            )
        return bridge.command_line(self.filter)

    def _class(self) -> str:
        """What the filter gets as its class, or "" for none."""
        COMBINE.check(self.combine)
        is_supervised = bridge.FilterCommand(self._command()).is_supervised
        if self.by is None:
            return "label_set" if is_supervised else ""
        BY.check(self.by)
        return self.by

    def fit(
        self, X: Rows, y: "MatrixLike | None" = None, sample_weight: "ArrayLike | None" = None
    ) -> "WekaFilter":
        """The arguments are those of the methods' ``fit``. ``y`` may also be single classes."""
        self._fit(X, y, sample_weight)
        return self

    def fit_transform(
        self, X: Rows, y: "MatrixLike | None" = None, sample_weight: "ArrayLike | None" = None
    ) -> MatrixLike:
        """Fit the filter, and return the filtered rows."""
        return self._as_output(self._fit(X, y, sample_weight), X)

    def _fit(self, X: Rows, y: "MatrixLike | None", sample_weight: "ArrayLike | None") -> Table:
        by = self._class()
        if by and y is not None and _are_classes(y):
            by, y = "label_set", _as_labels(as_array(y))
        examples = read_every_row(X, y, sample_weight, needs_labels=bool(by))
        examples = with_rare_categories_withheld(with_iso_dates_read(examples))
        labels = examples.labels if by else None
        self._encoder, output = FilterEncoder.fit(
            self._command(), by, self.combine, examples.table, labels, examples.weights
        )
        self._columns = Columns(examples.columns.features, (), examples.columns.named)
        remember_features(self, self._columns)
        return output

    def transform(self, X: Rows) -> MatrixLike:
        """An array, or a sparse matrix if Weka's rows are sparse. Each carries its columns."""
        return self._as_output(self._apply(X), X)

    def _apply(self, X: Rows) -> Table:
        check_is_fitted(self)
        return self._encoder.encode(read_for_prediction(X, self._columns, type(self).__name__))

    def _as_output(self, table: Table, X: Rows) -> MatrixLike:
        """Under ``set_output``, scikit-learn would make a frame of the values' indices."""
        chosen = getattr(self, "_sklearn_output_config", {}).get("transform")
        if (chosen or get_config()["transform_output"]) == "pandas":
            frame = make_frame(table)
            return frame.set_axis(X.index) if hasattr(X, "iloc") and hasattr(X, "index") else frame
        return with_header(table.values, table.header)

    def get_feature_names_out(self, input_features: "ArrayLike | None" = None) -> Array:
        """The names of the columns that ``transform`` returns."""
        check_is_fitted(self)
        return np.array([column.name for column in self._encoder.header(())], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, object]:
        state = super().__getstate__()
        if "_encoder" in state:
            del state["_columns"]
            state["_encoder"] = encoding_bytes(self._columns, (self._encoder,))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_encoder" in state:
            self._columns, (encoder,) = read_encoding(state["_encoder"])
            assert isinstance(encoder, FilterEncoder)
            self._encoder = encoder


def _are_classes(y: MatrixLike) -> bool:
    return read_tag_lists(y) is None and not grid_with_columns(y) and as_array(y).ndim == 1


def _as_labels(classes: Array) -> Array:
    """A label for each class. All are unknown where the class is missing."""
    is_known = np.array([not is_missing(each) for each in classes.tolist()])
    if classes.dtype.kind == "f" and (classes[is_known] % 1).any():
        raise InputError("y has fractions, and a filter here needs classes or labels. Give those.")
    numbers = numbered(classes.tolist())
    return np.where(np.c_[is_known], np.c_[numbers] == np.unique(numbers[is_known]), np.nan)
