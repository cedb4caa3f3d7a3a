"""Members that Weka trained."""

from dataclasses import dataclass, field, replace
from typing import Any

from .. import bridge
from .._table import Array, Header
from ._parts import Member


@dataclass(frozen=True, eq=False)
class WekaMember(Member, tag="weka"):
    """One trained single-label classifier of a model.

    Attributes
    ----------
    labels : array of shape (n_known,)
        The labels that it knows.
    table : boolean array of shape (n_classes, n_known)
        The labels that each class stands for.
    n_rows : int
        The rows of its problem.
    """

    labels: Array
    table: Array
    n_rows: int
    _trained: bridge.Trained = field(repr=False)
    _header: Header = field(default=(), repr=False, metadata={"stored": False})

    @property
    def classifier(self) -> Any:
        """This member as a python-weka-wrapper3 ``Classifier``."""
        return self._trained.as_classifier(self._header)

    @property
    def n_classes(self) -> int:
        return len(self.table)

    @property
    def engine(self) -> str:
        return self._trained.engine

    def placed(self, features: Header, n_labels: int) -> "WekaMember":
        if self.table.shape != (self._trained.n_classes, len(self.labels)):
            raise ValueError("a member's classes do not match")
        if not set(self.labels.tolist()) <= set(range(n_labels)):
            raise ValueError("a member's labels do not match")
        return replace(self, _header=features)
