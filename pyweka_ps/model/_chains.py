"""Members that feed each other."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import bridge
from .._table import Array, Header
from ._members import MemberRows, WekaMember
from ._votes import SoftVote

if TYPE_CHECKING:
    from jpype import JObject


@dataclass(frozen=True, eq=False)
class Link(WekaMember, tag="link"):
    """The member for one label of a chain.

    Attributes
    ----------
    parents : array
        The labels before it in its chain, which are its first features.
    """

    parents: Array = field(kw_only=True)

    def _java_header(self) -> "JObject":
        return bridge.header_after_labels(self._header, self._label_names, self.parents)

    def placed(self, features: Header, n_labels: int) -> WekaMember:
        if len(self.labels) != 1 or not set(self.parents.tolist()) <= set(range(n_labels)):
            raise ValueError("a link's labels do not match")
        return super().placed(features, n_labels)


class Chains(SoftVote, tag="chains"):
    """Each link is told what those before it decided. A score is the mean over the chains."""

    def _answers(
        self, members: Sequence[Any], table: MemberRows, asked: Sequence[Array], jobs: int
    ) -> list[Array]:
        n_labels = 1 + max(int(link.labels[0]) for link in members)
        decided = np.zeros((table.n_rows, n_labels), dtype=bool)
        answers = []
        for link, rows in zip(members, asked, strict=True):
            extended = table.with_labels(decided[:, link.parents])
            answers += super()._answers([link], extended, [rows], jobs)
            decided[rows, link.labels[0]] = answers[-1][:, link.table[:, 0]].sum(axis=1) > 0.5
        return answers
