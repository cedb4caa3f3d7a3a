"""A model's answers, and the columns in which they are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..._table import Array
from ..columns import tag_cells
from ._results import Output


class Answers(NamedTuple):
    labels: Array  # 0 and 1, of shape (n_rows, n_labels).
    scores: Array
    confidence: Array | None = None

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        columns: Any = zip(*parts, strict=True)
        return Answers(*(None if c[0] is None else np.concatenate(c) for c in columns))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Layout:
    """What a file of predictions holds. The fields are the commands' options."""

    scores: bool = False
    as_tags: bool = False
    top: int | None = None
    confidence: bool = False
    tag_separator: str | None = None

    def output(
        self,
        names: Sequence[str],
        answers: Answers,
        kept: Mapping[str, Sequence[str]],
        extra: Mapping[str, Any],
    ) -> Output:
        columns = [*self._columns(names, answers), *extra.items()]
        return Output(columns, kept, n_labels=0 if self.as_tags else len(names))

    def _columns(self, names: Sequence[str], answers: Answers) -> Iterator[tuple[str, Any]]:
        if self.as_tags:
            yield "tags", tag_cells(answers.labels, names, self.tag_separator)
        else:
            yield from zip(names, answers.labels.astype(int).T, strict=True)
        if self.scores:
            yield from zip((f"{name}_score" for name in names), answers.scores.T, strict=True)
        if self.top:
            yield from _likeliest(names, answers.scores, self.top)
        if self.confidence:
            yield "confidence", answers.confidence


def _likeliest(names: Sequence[str], scores: Array, count: int) -> Iterator[tuple[str, Any]]:
    """A label with no vote has no rank, so its place stays empty."""
    order = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    for rank, labels in enumerate(order.T, start=1):
        pairs = [
            *zip(labels.tolist(), scores[np.arange(len(scores)), labels].tolist(), strict=True)
        ]
        yield f"top{rank}", [names[label] if score else "" for label, score in pairs]
        yield f"top{rank}_score", [score or None for _, score in pairs]
