"""Which words and features speak for a predicted tag: Shapley values, from sampled orders.

A row is taken apart, and put together again in several orders (Štrumbelj and Kononenko 2010). A
part's effect is the mean change in the tag's score when that part comes back.
"""

from collections.abc import Iterator
from itertools import permutations
from math import factorial
from typing import NamedTuple

import numpy as np

from .._progress import Show
from .._table import Array, Table
from ..data import Rows
from ..encoding import vocabularies_of
from ._mixture import Mixture
from ._model import Model
from ._row_parts import RowParts

# How many times a row is scored. A vote changes in jumps, and so needs more than a probability.
_TRIES_FOR_PROBABILITIES = 200
_TRIES_FOR_VOTES = 1000
_FEWEST_ORDERS = 6
_MOST_PARTS = 40
_LEAST_EFFECT = 0.0005


class Reason(NamedTuple):
    """A word or a feature, and its effect on a tag's score.

    Attributes
    ----------
    column : str
        The column that it is in.
    value : str
        The word, or the feature's value.
    effect : float
        What it adds to the score. Below 0, it speaks against the tag.
    """

    column: str
    value: str
    effect: float


class Explanation(NamedTuple):
    """Why one tag was predicted for one row.

    Attributes
    ----------
    score : float
        The tag's score.
    pro, contra : list of Reason
        What speaks for and against the tag, the strongest first.
    """

    score: float
    pro: list[Reason]
    contra: list[Reason]


def explanations(
    model: Model, X: "Rows | Table", top: int, n_jobs: int | None, show: Show
) -> Iterator[dict[str, Explanation]]:
    """For each row, its predicted tags from the likeliest."""
    table = model.read(X)
    answers = model.answers_for(table, n_jobs)
    encoded = model.filters[-1].header(()) if model.filters else table.header
    names = {encoded[v.column].name for v in vocabularies_of(model.encoders) if v.unit == "value"}
    whole_values = {place for place, name in enumerate(table.names) if name in names}
    for row, (chosen, scores) in enumerate(zip(answers.labels, answers.scores, strict=True)):
        labels = sorted(np.flatnonzero(chosen).tolist(), key=lambda label: -scores[label])
        parts = RowParts.of(table, row, whole_values)
        effects = _effects(model, parts, labels, n_jobs)
        show(row + 1, table.n_rows)
        yield {
            model.label_names[label]: Explanation(
                float(scores[label]), *(_strongest(parts, own, sign, top) for sign in (1, -1))
            )
            for label, own in zip(labels, effects.T, strict=True)
        }


def what_is_shown(model: Model) -> str:
    score = "probability" if isinstance(model.combiner, Mixture) else "share of the votes"
    return (
        f"An effect is what a word or a feature adds to the tag's {score}, on average over "
        "several orders of putting the row together. It is an estimate, and not a weight of the "
        "model."
    )


def _strongest(parts: RowParts, effects: Array, sign: int, top: int) -> list[Reason]:
    order = np.argsort(-sign * effects, kind="stable")[:top]
    strong = order[sign * effects[order] >= _LEAST_EFFECT]
    named = ((parts.names[part], float(effects[part])) for part in strong)
    return [Reason(column, value, effect) for (column, value), effect in named]


def _effects(model: Model, parts: RowParts, labels: list[int], n_jobs: int | None) -> Array:
    """Of shape (n_parts, n_labels)."""
    effects = np.zeros((len(parts.names), len(labels)))
    if not effects.size:
        return effects
    random = np.random.RandomState(0)  # For each row anew, so that no other row matters.
    tries = _TRIES_FOR_PROBABILITIES if isinstance(model.combiner, Mixture) else _TRIES_FOR_VOTES

    def scores(rows: Table) -> Array:
        return np.concatenate([each.labels[:, labels] for each in model.scores_for(rows, n_jobs)])

    chosen = np.arange(len(effects))
    if len(effects) > _MOST_PARTS:  # Random halves of the row show which parts may matter.
        halves = random.rand(tries, len(effects)) < 0.5
        both = scores(parts.rows(np.vstack([halves, ~halves]), np.tile(np.arange(tries), 2)))
        rough = np.abs((2.0 * halves - 1).T @ (both[:tries] - both[tries:]))
        ranks = np.argsort(np.argsort(-rough, axis=0, kind="stable"), axis=0).min(axis=1)
        chosen = np.argsort(ranks, kind="stable")[:_MOST_PARTS]
    # The parts that were not chosen move together, as one more.
    groups = np.full(len(effects), len(chosen))
    groups[chosen] = np.arange(len(chosen))
    size = groups.max() + 1
    steps = _orders(size, max(_FEWEST_ORDERS, tries // size), random)
    present = steps[:, np.newaxis, groups] < np.arange(size + 1)[:, np.newaxis]
    # An order and its reverse share their stand-ins.
    draws = np.arange(len(steps)).repeat(size + 1) // 2
    paths = scores(parts.rows(present.reshape(-1, len(effects)), draws))
    changes = np.diff(paths.reshape(len(steps), size + 1, -1), axis=1)
    by_group = np.take_along_axis(changes, steps[:, :, np.newaxis], axis=1).mean(axis=0)
    effects[chosen] = by_group[: len(chosen)]
    return effects


def _orders(size: int, count: int, random: np.random.RandomState) -> Array:
    """For each order, the step at which each part comes back. All orders, if they are few."""
    if factorial(size) <= count:
        return np.tile([*permutations(range(size))], (count // factorial(size), 1))
    forward = np.argsort(random.rand(count // 2, size), axis=1)
    return np.stack([forward, size - 1 - forward], axis=1).reshape(-1, size)
