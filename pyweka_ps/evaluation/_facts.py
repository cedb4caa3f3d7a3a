"""What a reader of the measures must know about the rows that they were taken on."""

from typing import TypedDict


class Facts(TypedDict):
    test_rows: int  # Under cross-validation, all rows.
    label_cells: int
    known_cells: int
    copies: int
    test_rows_in_training: int | None  # None without a test set.


def sentences_of(facts: Facts) -> list[str]:
    sentences = []
    if facts["known_cells"] < facts["label_cells"]:
        sentences.append(
            f"The measures are of the {facts['known_cells']:,} of {facts['label_cells']:,} label "
            "cells that are known. Accuracy and exact match rise as fewer are known, and micro F1 "
            "does not."
        )
    if facts["copies"]:
        sentences.append(
            f"{facts['copies']:,} of {facts['test_rows']:,} rows are copies of others, and were "
            "kept in the same fold as those."
        )
    if facts["test_rows_in_training"] is not None:
        sentences.append(
            f"{facts['test_rows_in_training']:,} of {facts['test_rows']:,} test rows are also in "
            "training."
        )
    return sentences
