"""A Weka filter as an encoder."""

from dataclasses import dataclass, field, replace

import numpy as np

from .. import bridge
from .._errors import InputError, naming, warn
from .._table import Array, Header, Table, numbered
from ..labels import Labels
from ._encoder import Encoder


@dataclass(frozen=True, eq=False)
class FilterEncoder(Encoder, tag="filter"):
    """It comes before any other encoder, and the rest of a model takes its output for the rows."""

    command: str
    by: str  # What the filter had as its class: "label_set", each "label", or "" for none.
    combine: str  # Of a column's scores by label: "max", "mean" or "min".
    _filter: bridge.TrainedFilter = field(repr=False)

    @staticmethod
    def fit(
        command: str,
        by: str,
        combine: str,
        table: Table,
        labels: Labels | None,
        weights: Array | None,
    ) -> tuple["FilterEncoder", Table]:
        """Also returns its output for these rows. It needs ``labels`` if there is a ``by``."""
        parsed, rows = bridge.FilterCommand(command), bridge.JavaTable(table, weights)
        if weights is not None and (weights != 1).any() and not parsed.uses_weights:
            warn(f"The filter '{command}' takes no row weights, so it learns without.")
        with naming(f"The filter '{command}'"):
            if labels is None:
                trained, output = parsed.train(rows, None)
            elif by == "label":
                values = np.where(labels.known, labels.on, -1)
                trained, output = parsed.train_by_label(rows, values, labels.names, combine)
            else:
                trained, output = parsed.train(rows, _label_sets(labels))
        return FilterEncoder(command, by, combine, trained), output

    def header(self, given: Header) -> Header:
        return self._filter.header

    def encode(self, table: Table) -> Table:
        return self._filter.apply(table)

    def making_only(self, wanted: Header) -> "FilterEncoder":
        """For a model that has left some of its columns out."""
        made = {(c.name, c.kind): place for place, c in enumerate(self._filter.header)}
        if changed := [c.name for c in wanted if (c.name, c.kind) not in made]:
            raise InputError(
                f"The filter '{self.command}' makes '{changed[0]}' a text that holds dates. Keep "
                "that column out of its range."
            )
        return replace(self, _filter=self._filter.keeping([made[c.name, c.kind] for c in wanted]))


def _label_sets(labels: Labels) -> Array:
    """Numbered by first appearance, as CM's classes are. It is -1 where a label is unknown."""
    classes = np.full(len(labels), -1)
    classes[labels.is_whole] = numbered(row.tobytes() for row in labels.on[labels.is_whole])
    return classes
