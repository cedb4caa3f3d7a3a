"""A model's answers, and the columns in which they are written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._table import Array
from ..io import Output, ResultColumn
from ..labels import tag_cells


class Answers(NamedTuple):
    labels: Array  # 0 and 1, of shape (n_rows, n_labels).
    scores: Array
    confidence: Array | None = None

    @staticmethod
    def joined(parts: Sequence["Answers"]) -> "Answers":
        confidences = [part.confidence for part in parts if part.confidence is not None]
        return Answers(
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate(confidences) if confidences else None,
        )


@dataclass(frozen=True)
class Layout:
    """What a file of predictions holds. The fields are the commands' options."""

    scores: bool = False
    as_tags: bool = False
    top: int | None = None
    confidence: bool = False
    tag_separator: str | None = None
    cut: float | None = None  # A predicted label that scores less is only suggested.

    def output(
        self,
        names: Sequence[str],
        answers: Answers,
        kept: Mapping[str, Sequence[str]],
        extra: Mapping[str, ResultColumn],
        is_familiar: Array | bool = True,
        for_cut: Array | None = None,
    ) -> Output:
        """Under a cut, a row that is not familiar gets no label, and no suggestion.

        ``for_cut`` are the scores to hold against it, if not the answers' own.
        """
        if self.cut is not None:
            answers = answers._replace(labels=answers.labels * np.c_[is_familiar])
        columns = [*self._columns(names, answers, for_cut), *extra.items()]
        return Output(columns, kept, n_labels=0 if self.as_tags else len(names))

    def _columns(
        self, names: Sequence[str], answers: Answers, for_cut: Array | None
    ) -> Iterator[tuple[str, ResultColumn]]:
        labels = answers.labels.astype(int)
        for_cut = answers.scores if for_cut is None else for_cut
        sure = labels if self.cut is None else labels * (for_cut >= self.cut)
        if self.as_tags:
            yield "tags", tag_cells(sure, names, self.tag_separator)
        else:
            yield from zip(names, sure.T, strict=True)
        if self.cut is not None:
            yield "suggested", tag_cells(labels - sure, names, self.tag_separator)
        if self.scores:
            yield from zip((f"{name}_score" for name in names), answers.scores.T, strict=True)
        if self.top:
            yield from _likeliest(names, answers.scores, self.top)
        if self.confidence and answers.confidence is not None:
            yield "confidence", answers.confidence


def _likeliest(
    names: Sequence[str], scores: Array, count: int
) -> Iterator[tuple[str, ResultColumn]]:
    """A label with no vote has no rank, so its place stays empty."""
    order = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    for rank, labels in enumerate(order.T, start=1):
        pairs = [
            *zip(labels.tolist(), scores[np.arange(len(scores)), labels].tolist(), strict=True)
        ]
        yield f"top{rank}", [names[label] if score else "" for label, score in pairs]
        yield f"top{rank}_score", [score or None for _, score in pairs]
