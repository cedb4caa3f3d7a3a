"""CPS with one part of its recipe left out at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from pyweka_ps import Dataset, cps
from pyweka_ps._settings import generator, thread_count
from pyweka_ps._table import Array
from pyweka_ps.cps import (
    TrainingSet,
    _kernels,
    _mixture,
    fit_experts,
    fit_mixture,
    fit_rule,
    merged_copies,
    scaled,
)
from pyweka_ps.data import read_examples, read_for_prediction
from pyweka_ps.encoding import Copies
from pyweka_ps.evaluation import accuracy
from pyweka_ps.model import Opinion

WHOLE = "Nothing"
ROWS_AT_ONCE = 500
JOBS = thread_count(-1)

Opinions = dict[str, Opinion]


class Answers(NamedTuple):
    for_accuracy: Array
    for_exact_match: Array
    probabilities: Array


def opinions(train: Dataset, test: Dataset) -> tuple[TrainingSet, Opinions, list[Opinions]]:
    """The held-out opinions, and those of each batch of test rows."""
    given = read_examples(train, None, None)
    examples, groups, _ = merged_copies(given, Copies(given.table))
    data = scaled(examples)
    training = TrainingSet.of(data, examples, groups, generator(0))
    fitted = fit_experts(training, JOBS, lambda done, total: None)
    held_out = {name: opinion for each in fitted for name, opinion in each.held_out.items()}
    table = read_for_prediction(test.X, data.columns, "CPS")
    for encoder in data.encoders:
        table = encoder.encode(table)
    batches = []
    for start in range(0, table.n_rows, ROWS_AT_ONCE):
        rows = table.values[start : start + ROWS_AT_ONCE]
        own = [one for each in fitted for one in each.expert.opinions(rows, examples.Y.shape[1])]
        batches.append(dict(zip(held_out, own, strict=True)))
    return training, held_out, batches


def predictions(
    training: TrainingSet, held_out: Opinions, batches: list[Opinions], *without: str, **fields: Any
) -> Answers:
    names = [name for name in held_out if name not in without]
    given, rows = [held_out[name] for name in names], np.arange(len(training.Y))
    mixture = fit_mixture(training, given, JOBS)
    rule = fit_rule(training, cps.held_out(training, given, rows, JOBS), "accuracy")
    scores = [replace(mixture, **fields).weigh([each[name] for name in names]) for each in batches]
    rules = rule, replace(rule, objective="exact_match")
    for_accuracy, for_exact_match = (np.vstack([r.decide(s) for s in scores]) for r in rules)
    return Answers(for_accuracy, for_exact_match, np.vstack([each.labels for each in scores]))


def variants(train: Dataset, test: Dataset) -> Iterator[tuple[str, Answers]]:
    given = opinions(train, test)
    yield WHOLE, (whole := predictions(*given))
    for expert in given[1]:
        yield expert, predictions(*given, expert)
    for both in (("Label SVMs", "Pruned Sets"), ("Wide ridge", "Narrow ridge")):
        if both[0] in given[1]:
            yield " and ".join(both), predictions(*given, *both)
    yield "Known sets", predictions(*given, free_share=1 - 1e-9)
    yield "Free labels", predictions(*given, free_share=1e-9)
    likely = whole.probabilities > 0.5
    yield "Expected score (cut at 0.5)", Answers(likely, likely, whole.probabilities)
    with patch.object(_mixture, "_BENDS", np.empty(0)):
        yield "Bends", predictions(*given)
    if "Label SVMs" in given[1]:
        with patch.object(_kernels, "_RELEVANCE_POWER", 0):
            yield "Relevance", predictions(*opinions(train, test))


def ablate(train: Dataset, test: Dataset) -> dict[str, Any]:
    """For each part left out: accuracy, log loss summed over a row's labels, and exact match."""
    Y = np.asarray(test.Y) == 1
    with threadpool_limits(1):
        return {
            name: [
                accuracy(Y, answers.for_accuracy),
                -np.log(abs(~Y - answers.probabilities).clip(1e-9)).sum() / len(Y),
                np.all(answers.for_exact_match == Y, axis=1).mean(),
            ]
            for name, answers in variants(train, test)
        }
