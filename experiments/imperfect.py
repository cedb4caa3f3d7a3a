"""CPS on rows as people have them: with unknown labels, and with copies. It resumes.

python experiments/imperfect.py [unknown] [copies]

Finished cells are in experiments/results/accuracy/cells. Delete them after changing a method.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import mean

import numpy as np
from held_out import cell, folds, whole
from measure import chosen_parts, print_table

from pyweka_ps import CalibratedPrunedSets, Dataset, PywekaWarning
from pyweka_ps.data import with_header
from pyweka_ps.evaluation import Folds, Protocol, accuracy

SETS = ("music", "medical", "yeast", "banking")
HIDDEN = 0.3
MOST_TEST_ROWS = 1500

Change = Callable[[Dataset], Dataset]


def with_cells_hidden(data: Dataset) -> Dataset:
    is_hidden = np.random.default_rng(0).random(data.Y.shape) < HIDDEN
    return replace(data, Y=with_header(np.where(is_hidden, np.nan, data.Y), data.Y.header))


def first_rows(count: float, data: Dataset) -> Dataset:
    """A count below 1 is a share."""
    return data.take(slice(round(count * len(data.Y)) if count < 1 else int(count)))


def repeated(times: int, data: Dataset) -> Dataset:
    return data.take(np.random.default_rng(0).permutation(times * len(data.Y)) % len(data.Y))


def tested(change: Change, train: Dataset, test: Dataset) -> dict[str, float]:
    model, test = (
        CalibratedPrunedSets(embeddings="none").fit(change(train)),
        first_rows(MOST_TEST_ROWS, test),
    )
    return {
        "accuracy": accuracy(test.Y, model.predict(test.X)),
        "confidence": float(model.confidence(test.X).mean()),
    }


def on_halves(name: str, title: str, change: Change) -> tuple[float, float]:
    """The accuracy and the mean confidence, in percent."""
    found = [cell(partial(tested, change, *f), name, title, n) for n, f in enumerate(folds(name))]
    accuracies, confidences = ([each[key] for each in found] for key in ("accuracy", "confidence"))
    return 100 * mean(accuracies), 100 * mean(confidences)


def unknown_table() -> None:
    rows = []
    for name in SETS:
        every, _ = on_halves(name, "all rows", lambda data: data)
        fewer, _ = on_halves(name, "fewer rows", partial(first_rows, 1 - HIDDEN))
        hidden, confidence = on_halves(name, "cells hidden", with_cells_hidden)
        figures = (f"{each:.1f}" for each in (every, fewer, hidden))
        rows.append([name, *figures, f"{hidden - fewer:+.1f}", f"{confidence:.1f}"])
    header = "Data", "All known", "70% of the rows", "70% of the cells", "Difference", "Confidence"
    print_table("Unknown labels", header, rows)


def reported(name: str, times: int, copies: str) -> dict[str, float]:
    """What `evaluate --cv 2` prints."""
    split = Folds.of(repeated(times, whole(name)), None, Protocol(cv=2, copies=copies))
    outcomes = split.evaluate(CalibratedPrunedSets(embeddings="none"))
    return {"accuracy": mean(outcome.metrics["accuracy"] for outcome in outcomes)}


def copies_table() -> None:
    rows = []
    for name in SETS:
        row = [name]
        for times, copies in ((1, "together"), (2, "together"), (3, "together"), (3, "apart")):
            found = cell(partial(reported, name, times, copies), name, "reported", times, copies)
            row.append(f"{100 * found['accuracy']:.1f}")
        for times in (2, 3):
            truth, confidence = on_halves(name, f"{times} times", partial(repeated, times))
            row.append(f"{confidence - truth:+.1f}")
        rows.append(row)
    accuracies = "Once", "Twice", "Three times", "Three times, apart"
    overconfidence = "Overconfidence, twice", "Overconfidence, three times"
    print_table("Copies", ("Data", *accuracies, *overconfidence), rows)


PARTS = {"unknown": unknown_table, "copies": copies_table}

if __name__ == "__main__":
    warnings.simplefilter("ignore", PywekaWarning)
    for part in chosen_parts(PARTS, __doc__):
        part()
