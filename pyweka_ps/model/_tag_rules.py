"""What may stand together in an answer: parents with their children, and tags that are alone."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from .._part import Part
from .._table import Array
from ..labels import Hierarchy
from ._parts import Scores

AnyScores = TypeVar("AnyScores", bound=Scores)


@dataclass(frozen=True, eq=False)
class TagRules(Part, tag="tag_rules"):
    parents: Array  # For each label, its parent's place, or -1.
    need_child: Array  # The places of the parents that are never given without a child,
    alone: Array  # and of the labels that stand only beside those above or below them.

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self.parents)

    @cached_property
    def _choices(self) -> dict[int, list[int]]:
        """The children of each parent that needs one. A parent comes after those below it."""
        needing = set(self.need_child.tolist())
        return {p: own for p, own in self._hierarchy.children.items() if p in needing}

    def check(self, n_labels: int) -> None:
        places = np.r_[self.parents, self.need_child, self.alone]
        if places.max() >= n_labels or len(self._hierarchy.paths) != n_labels:
            raise ValueError("its rules do not fit its labels")

    def closed(self, scores: AnyScores) -> AnyScores:
        """No parent scores less than its child."""
        return replace(scores, labels=self._hierarchy.closed(scores.labels))

    def for_cut(self, scores: Array) -> Array:
        """A parent that needs a child passes a cut only with one."""
        scores = scores.copy()
        for parent, children in self._choices.items():
            scores[:, parent] = scores[:, children].max(axis=1)
        return scores

    def mended(self, chosen: Array, scores: Array) -> Array:
        """The chosen labels, changed as little as the rules allow."""
        mended = chosen.astype(bool)
        for row in np.flatnonzero(mended.sum(axis=1) > (0 if self._hierarchy else 1)).tolist():
            kept = self._kept(np.flatnonzero(mended[row]).tolist(), scores[row])
            mended[row] = False
            mended[row, [*kept]] = True
        return mended

    def _kept(self, chosen: list[int], scores: Array) -> set[int]:
        """From the likeliest, each lowest label joins with its ancestors, unless one is alone."""
        paths = self._hierarchy.paths
        lowest = set(chosen) - {above for label in chosen for above in paths[label][1:]}
        ends = {self._lowest_needed(label, scores) for label in lowest}
        kept: set[int] = set()
        for end in sorted(ends, key=lambda label: (-scores[label], label)):
            if not any(self._clash(new, old) for new in paths[end] for old in kept):
                kept.update(paths[end])
        return kept

    def _lowest_needed(self, label: int, scores: Array) -> int:
        while children := self._choices.get(label):
            label = children[int(scores[children].argmax())]
        return label

    def _clash(self, one: int, other: int) -> bool:
        paths = self._hierarchy.paths
        are_related = one in paths[other] or other in paths[one]
        return not are_related and (one in self._alone or other in self._alone)

    @cached_property
    def _alone(self) -> set[int]:
        return set(self.alone.tolist())
