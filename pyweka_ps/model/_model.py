"""rows --encode--> features --members, combined--> scores --rule--> label sets"""

import io
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np

from .._errors import listed, naming
from .._files import PathLike, atomic_write, note_input
from .._notebook import html_table
from .._settings import thread_count
from .._table import Array, Table
from .._threads import in_threads
from ..data import Answers, Columns, Rows, read_for_prediction
from ..encoding import Encoder, FilterEncoder
from ._familiarity import EMPTY, FAMILIAR, Familiarity
from ._file import read_model, write_model
from ._parts import Combiner, Features, Member, Rule, Scores
from ._tag_rules import TagRules

_CELLS_PER_BATCH = 2_000_000
_FEWEST_ROWS_OF_A_THREAD = 200

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Recipe:
    """How a model was made. Prediction does not depend on it."""

    method: str  # The short name, in lower case.
    estimator: str  # The name of the class.
    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", MappingProxyType(dict(self.settings)))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What fitting gives: an immutable value that predicts, saves and loads by itself.

    A fitted estimator has one as ``model_``. Do not build one yourself.

    Examples
    --------
    >>> from pyweka_ps import PrunedSets, load_dataset
    >>> from pyweka_ps.model import Model
    >>> data = load_dataset("sample")
    >>> model = PrunedSets().fit(data).model_
    >>> model
    <Model of PrunedSets: 20 features, 6 labels>
    >>> Model.from_bytes(model.to_bytes()).predict(data.X).shape
    (400, 6)
    """

    __module__ = "pyweka_ps.model"  # The name that pickles hold.

    columns: Columns
    encoders: tuple[Encoder, ...]
    members: tuple[Member, ...]
    combiner: Combiner
    rule: Rule
    recipe: Recipe
    familiarity: Familiarity | None = None
    tag_rules: TagRules | None = None

    def __post_init__(self) -> None:
        names = tuple(self.label_names)
        object.__setattr__(self, "members", tuple(each.named(names) for each in self.members))

    @property
    def label_names(self) -> list[str]:
        """The names of the columns that ``predict`` returns."""
        return [label.name for label in self.columns.labels]

    @property
    def filters(self) -> list[FilterEncoder]:
        """Its first encoders. The other parts take what those make for the rows."""
        return [encoder for encoder in self.encoders if isinstance(encoder, FilterEncoder)]

    def _filtered(self, table: Table) -> Table:
        for encoder in self.filters:
            table = encoder.encode(table)
        return table

    @property
    def has_twin(self) -> bool:
        """Whether it can predict in Java alone."""
        parts = *self.encoders, *self.members, self.combiner, self.rule
        return all(part.has_twin for part in parts)

    def decide(self, scores: Scores) -> Array:
        chosen = self.rule.decide(scores)
        return self.tag_rules.mended(chosen, scores.labels) if self.tag_rules else chosen

    def confidence(self, scores: Scores) -> Array:
        return self.rule.confidence(scores, self.decide(scores))

    def for_cut(self, chosen: Array, scores: Array) -> Array:
        """The scores by which the chosen labels pass a cut for a precision."""
        return self.tag_rules.for_cut(scores * chosen) if self.tag_rules else scores

    def predict(self, X: Rows, n_jobs: int | None = -1) -> Array:
        """The predicted labels: 0 and 1, of shape (n_rows, n_labels)."""
        chosen = np.concatenate([*self.by_batch(self.decide, X, n_jobs)])
        return self.columns.as_given(chosen)

    def predict_proba(self, X: Rows, n_jobs: int | None = -1) -> Array:
        """Scores from 0 to 1, of shape (n_rows, n_labels)."""
        scores = np.concatenate([each.labels for each in self.batches(X, n_jobs)])
        return self.columns.by_class(scores)

    def answers(self, X: Rows, n_jobs: int | None = -1, confidence: bool = False) -> Answers:
        """The labels, their scores and, if the rule has one, the confidence, in one pass."""
        return self.answers_for(self.read(X), n_jobs, confidence)

    def answers_for(self, table: Table, n_jobs: int | None, confidence: bool = False) -> Answers:
        def answer(scores: Scores) -> Answers:
            chosen = self.decide(scores)
            sure = self.rule.confidence(scores, chosen) if confidence else None
            return Answers(chosen.astype(int), scores.labels, sure)

        return Answers.joined([*self._by_batch(answer, table, n_jobs)])

    def verdicts_for(self, table: Table) -> Array:
        """For each row FAMILIAR, or else why there is nothing to go by: EMPTY or FOREIGN."""
        verdicts: Array | int = FAMILIAR
        if self.familiarity and self.familiarity.texts:
            verdicts = self.familiarity.verdicts(self._filtered(table), self.encoders)
        return np.where(table.count_missing(axis=1) == len(table.header), EMPTY, verdicts)

    def read(self, X: "Rows | Table") -> Table:
        """X in this model's columns."""
        return read_for_prediction(X, self.columns, self.recipe.estimator)

    def batches(self, X: Rows, n_jobs: int | None = -1) -> Iterator[Scores]:
        return self.scores_for(self.read(X), n_jobs)

    def scores_for(self, table: Table, n_jobs: int | None) -> Iterator[Scores]:
        return self._by_batch(lambda scores: scores, table, n_jobs)

    def by_batch(
        self, use: Callable[[Scores], Result], X: Rows, n_jobs: int | None
    ) -> Iterator[Result]:
        """What ``use`` makes of each batch's scores. It may run on several threads at once."""
        return self._by_batch(use, self.read(X), n_jobs)

    def _by_batch(
        self, use: Callable[[Scores], Result], table: Table, n_jobs: int | None
    ) -> Iterator[Result]:
        """A batch has as many rows as fit in a little memory."""
        n_labels, jobs = len(self.columns.labels), thread_count(n_jobs)
        cells = table.values.size // table.n_rows + n_labels
        step = max(1, _CELLS_PER_BATCH // (cells + self.combiner.cells_per_row(self.members)))
        at_once = jobs if self.combiner.shares_out_batches else 1
        step = min(step, max(math.ceil(table.n_rows / at_once), _FEWEST_ROWS_OF_A_THREAD))
        starts = range(0, table.n_rows, step)
        at_once = min(at_once, len(starts))

        def encoded(start: int) -> Features:
            batch = rows = self._filtered(table.take(slice(start, start + step)))
            for encoder in self.encoders[len(self.filters) :]:
                batch = encoder.encode(batch)
            return Features(batch.values, batch.header, rows)

        def answer(features: Features) -> Result:
            scores = self.combiner.combine(self.members, features, n_labels, jobs // at_once)
            return use(self.tag_rules.closed(scores) if self.tag_rules else scores)

        return in_threads(answer, map(encoded, starts), at_once, ahead=2 * at_once)

    def save(self, path: PathLike) -> None:
        """Write a model file. If that fails, the old file stays as it was."""
        with atomic_write(path) as file:
            write_model(file, self._fields(), compress=True)

    @classmethod
    def load(cls, path: PathLike, *, allow: Sequence[str] = ()) -> "Model":
        """Read a model file. ``allow`` is as for ``load_model``."""
        note_input(path)
        with naming(path), Path(path).open("rb") as file:
            return cls._of(read_model(file, [allow] if isinstance(allow, str) else list(allow)))

    def to_bytes(self) -> bytes:
        """The model file's content, not compressed."""
        file = io.BytesIO()
        write_model(file, self._fields(), compress=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes, *, allow: Sequence[str] = ()) -> "Model":
        """Read what ``to_bytes`` gave. ``allow`` is as for ``load_model``."""
        return cls._of(read_model(io.BytesIO(data), list(allow)))

    def _fields(self) -> dict[str, Any]:
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        return own | {"recipe": vars(self.recipe)}

    @classmethod
    def _of(cls, stored: dict[str, Any]) -> "Model":
        recipe = Recipe(**stored.pop("recipe"))
        return cls(**stored, recipe=recipe)

    def __getstate__(self) -> bytes | tuple[bytes, list[object]]:
        """Python's estimators are left to pickle, which can hold more than a model file."""
        file, apart = io.BytesIO(), list[object]()
        write_model(file, self._fields(), compress=False, apart=apart)
        return (file.getvalue(), apart) if apart else file.getvalue()

    def __setstate__(self, state: bytes | tuple[bytes, list[object]]) -> None:
        data, apart = state if isinstance(state, tuple) else (state, [])
        # A pickle can run anything already, so an allow-list would only be in the way.
        vars(self).update(vars(self._of(read_model(io.BytesIO(data), ["*"], apart))))

    def _repr_html_(self) -> str:
        settings = (f"{name}={value}" for name, value in self.recipe.settings.items())
        rows = {
            "Settings": ", ".join(settings),
            "Filters": "; ".join(each.command for each in self.filters),
            "Features": len(self.columns.features),
            "Labels": listed(self.label_names, 10, quote=""),
            "Members": len(self.members),
        }
        return html_table(self.recipe.estimator, [row for row in rows.items() if row[1]])

    def __repr__(self) -> str:
        sizes = f"{len(self.columns.features)} features, {len(self.columns.labels)} labels"
        return f"<Model of {self.recipe.estimator}: {sizes}>"
