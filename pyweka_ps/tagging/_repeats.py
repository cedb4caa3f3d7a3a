"""Blank rows that repeat tagged ones. They take the tags on which those all agree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._table import Array, numbered
from ..labels import Labels
from ._answers import Guesses

# People are taken to tag a text the same way twice, as firmly as so many texts could show it.
PRIOR_TEXTS = 10
_BENEFIT_OF_THE_DOUBT = 2  # In texts.


@dataclass(frozen=True, eq=False)
class Repeats:
    """Each array has an entry for each row of the sheet."""

    texts: Array  # Rows that repeat each other have the same number.
    labels: Labels  # Unknown where no person has said.
    are_copied: bool = True

    @cached_property
    def is_tagged(self) -> Array:
        return self.labels.is_whole

    @cached_property
    def n_others(self) -> Array:
        """How many other rows have its text and are tagged. It is 0 for a partly tagged row."""
        counts = np.bincount(self.texts, self.is_tagged)[self.texts] - self.is_tagged
        return counts * (self.is_tagged | ~self.labels.is_tagged)

    @property
    def is_repeat(self) -> Array:
        """Whether it is answered otherwise than a new text: by a copy, or from several rows."""
        return (self.sources >= 0) | (self.n_others > 1)

    @cached_property
    def sources(self) -> Array:
        """One of those other rows if they all agree, or else -1."""
        tagged, sources = np.flatnonzero(self.is_tagged), np.full(len(self.labels), -1)
        sets = numbered(row.tobytes() for row in np.packbits(self.labels.on[tagged], axis=1))
        by_text: dict[int, dict[int, list[int]]] = {}
        for row, own in zip(tagged.tolist(), sets.tolist(), strict=True):
            by_text.setdefault(self.texts[row], {}).setdefault(own, []).append(row)
        for row in np.flatnonzero(self.n_others * self.are_copied).tolist():
            others = [rows for rows in by_text[self.texts[row]].values() if rows != [row]]
            if len(others) == 1:
                sources[row] = next(other for other in others[0] if other != row)
        return sources

    def copied(self, guesses: Guesses, rows: Array) -> Guesses:
        """The guesses for these rows, with the tags of their sources where they have one."""
        labels, chances, confidence, for_cut = (each.copy() for each in guesses)
        has_source = self.sources[rows] >= 0
        rows = rows[has_source]
        labels[has_source] = self.labels.on[self.sources[rows]]
        confidence[has_source] = 1 - self._disagreement / self.n_others[rows]
        chances[has_source] = labels[has_source] * np.c_[confidence[has_source]]
        for_cut[has_source] = chances[has_source]
        return Guesses(labels, chances, confidence, for_cut)

    def beat_the_model(self, held_out_labels: Array, rows: Array) -> bool:
        """They do not if the tags hang on other columns. ``rows`` are tagged."""
        has_source = self.sources[rows] >= 0
        rows = rows[has_source]
        is_right = (held_out_labels[has_source] == self.labels.on[rows]).all(axis=1)
        gains = 1.0 * self._agree(rows) - is_right
        return bool((gains / (self.n_others[rows] + 1)).sum() >= -_BENEFIT_OF_THE_DOUBT)

    @cached_property
    def _disagreement(self) -> float:
        """How often a tagged row lacks the tags of its source."""
        rows = np.flatnonzero(self.is_tagged & (self.sources >= 0))
        shares = 1 / (self.n_others[rows] + 1)
        return float((shares @ ~self._agree(rows) + 0.5) / (shares.sum() + PRIOR_TEXTS))

    def _agree(self, rows: Array) -> Array:
        return (self.labels.on[self.sources[rows]] == self.labels.on[rows]).all(axis=1)
