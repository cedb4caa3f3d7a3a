"""Warnings of columns that give the answer away, and of rows with nothing to go by."""

import numpy as np

from .._errors import listed, warn
from .._table import Array, Table
from ..data import Dataset, is_catalogue_set
from ..model import EMPTY, FAMILIAR, FOREIGN, Model

_NEARLY_ALL = 0.9
_MORE_THAN_CHANCE, _FEWEST_FOREIGN = 0.1, 5


def warn_of_deciding_columns(data: Dataset) -> None:
    from ..learning import said_of_deciding_columns  # `predict` has no need of its learners.

    if not is_catalogue_set(data) and (sentence := said_of_deciding_columns(data)):
        warn(sentence)


class Unanswerable:
    """Counts what a model lacks in a file, one part of the file after another."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._verdicts: list[Array] = []
        self._n_missing = np.zeros(len(model.columns.features), dtype=int)

    def add(self, table: Table) -> Array:
        """Returns which of these rows are familiar."""
        self._verdicts.append(self._model.verdicts_for(table))
        self._n_missing += table.count_missing(axis=0)
        return self._verdicts[-1] == FAMILIAR

    def warn(self, source: str, has_precision: bool) -> None:
        verdicts = np.concatenate(self._verdicts)
        if empty := self._empty_columns(len(verdicts)):
            warn(
                f"The model leans on {listed(empty)}, which is empty in {source}, so its answers "
                "cannot be trusted. Fill that in, or train again with --ignore."
            )
        if not len(rows := np.flatnonzero(verdicts != FAMILIAR)):
            return
        n_empty, n_foreign = (int((verdicts == each).sum()) for each in (EMPTY, FOREIGN))
        kinds = {"empty or with no words": n_empty, "with a text unlike any in training": n_foreign}
        counts = " and ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
        outcome = "They got no tags." if has_precision else "Their tags are mere guesses."
        if n_foreign >= max(_FEWEST_FOREIGN, _MORE_THAN_CHANCE * len(verdicts)):
            outcome += " With so many, the other rows may differ too. Train on rows like these."
        warn(
            f"The model has nothing to go by in {len(rows):,} of {len(verdicts):,} rows of "
            f"{source}: {counts} (rows {listed(rows + 1, quote='')}). {outcome}"
        )

    def _empty_columns(self, n_rows: int) -> list[str]:
        """Only CPS notes what it leans on. Another model may lean on any column."""
        columns, familiarity = self._model.columns.features, self._model.familiarity
        familiarity = None if self._model.filters else familiarity  # It knows only their output.
        return [
            columns[place].name
            for place in np.flatnonzero(self._n_missing >= _NEARLY_ALL * n_rows).tolist()
            if (place in familiarity.leans_on if familiarity else not columns[place].was_empty)
        ]
