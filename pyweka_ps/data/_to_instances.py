"""The way back from a data set to Weka."""

from collections import Counter
from typing import TYPE_CHECKING

from .. import bridge
from .._errors import InputError, listed
from .._table import Array, Header, Table, binary_column
from ._arrays import plain
from ._dataset import Dataset, features_of
from ._inputs import with_columns

if TYPE_CHECKING:
    from weka.core.dataset import Instances


def labels_first(labels: Array, header: Header, features: Table) -> Table:
    """MEKA's layout, in which each label is declared as {0,1}."""
    return Table(labels, tuple(binary_column(label.name) for label in header)).beside(features)


def to_instances(data: Dataset) -> "Instances":
    """Convert a data set to python-weka-wrapper3's ``Instances``.

    Parameters
    ----------
    data : Dataset
        Its types and row weights are kept.

    Returns
    -------
    weka.core.dataset.Instances
        The labels come first, as ``{0,1}``, and the relation name counts them as MEKA does. No
        class is set.

    Examples
    --------
    >>> from pyweka_ps import load_dataset, to_instances
    >>> instances = to_instances(load_dataset("sample"))
    >>> instances.relationname, instances.num_instances
    ('sample (synthetic): -C 6', 400)
    """
    if not isinstance(data, Dataset):
        raise InputError("to_instances takes a Dataset. Make one with Dataset(name, X, Y).")
    data = with_columns(data)
    table = labels_first(plain(data.Y), data.Y.header, features_of(data))
    if twice := [name for name, count in Counter(table.names).items() if count > 1]:
        raise InputError(f"More than one column is named {listed(twice)}. Rename one.")
    relation = f"{data.name.replace(':', ' ')}: -C {data.Y.shape[1]}"
    return bridge.JavaTable(table, data.weights).as_instances(relation)
