"""Members that have learned a single-label problem, and those of them that Weka trained."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol, cast

from .. import bridge
from .._table import Array, Header, Table
from ._parts import Member

if TYPE_CHECKING:
    from jpype import JObject
    from weka.classifiers import Classifier


class MemberRows(Protocol):
    """Rows in the form that one kind of member predicts from."""

    n_rows: int

    def with_labels(self, labels: Array) -> "MemberRows":
        """These rows with more features: the labels that a link of a chain is told."""

    def ask(
        self, members: Sequence["ProblemMember"], rows: Sequence[Array], soft: bool, jobs: int
    ) -> list[Array]:
        """For each member and its rows: the classes, or with ``soft`` the class distributions."""


@dataclass(frozen=True, eq=False)
class ProblemMember(Member):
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

    @property
    def n_classes(self) -> int:
        return len(self.table)

    def prepared(self, table: Table) -> MemberRows:
        """The table, for this member and all others of its model."""
        raise NotImplementedError


class WekaRows:
    def __init__(self, table: bridge.JavaTable) -> None:
        self.table, self.n_rows = table, table.n_rows

    def with_labels(self, labels: Array) -> "WekaRows":
        return WekaRows(self.table.after_labels(labels))

    def ask(
        self, members: Sequence[ProblemMember], rows: Sequence[Array], soft: bool, jobs: int
    ) -> list[Array]:
        trained = [member._trained for member in cast(Sequence[WekaMember], members)]
        return bridge.predict(trained, self.table, rows, soft, jobs)


@dataclass(frozen=True, eq=False)
class WekaMember(ProblemMember, tag="weka"):
    """A member whose learner is Weka's."""

    _trained: bridge.Trained = field(repr=False)
    _header: Header = field(default=(), repr=False, metadata={"stored": False})
    _label_names: Sequence[str] = field(default=(), repr=False, metadata={"stored": False})

    @property
    def classifier(self) -> "Classifier":
        """A copy as a python-weka-wrapper3 ``Classifier``, with classes such as work+home."""
        numbers = [str(number) for number in range(self.n_classes)]
        names = self._label_names and class_names(self.table, self.labels, self._label_names)
        return self._trained.as_classifier(self._java_header(), names or numbers)

    def _java_header(self) -> "JObject":
        return bridge.java_header(self._header)

    def named(self, label_names: Sequence[str]) -> "WekaMember":
        same = self._label_names == label_names
        return self if same else replace(self, _label_names=label_names)

    def prepared(self, table: Table) -> WekaRows:
        return WekaRows(bridge.JavaTable(table))

    @property
    def engine(self) -> str:
        return self._trained.engine

    def holds_rows(self) -> bool:
        return self._trained.holds_rows()

    def placed(self, features: Header, n_labels: int) -> "WekaMember":
        if self.table.shape != (self._trained.n_classes, len(self.labels)):
            raise ValueError("a member's classes do not match")
        if not set(self.labels.tolist()) <= set(range(n_labels)):
            raise ValueError("a member's labels do not match")
        return replace(self, _header=features)


def class_names(table: Array, labels: Array, label_names: Sequence[str]) -> list[str]:
    names = ["+".join(label_names[label] for label in labels[row]) or "none" for row in table]
    if len(set(names)) < len(names):  # Labels named "a+b" or "none" can do that.
        return [f"{number}:{name}" for number, name in enumerate(names)]
    return names
