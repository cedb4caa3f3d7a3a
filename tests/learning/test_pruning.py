from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from helpers import sets
from hypothesis import given, strategies as st

from pyweka_ps import PywekaError
from pyweka_ps.learning import Problem, decide, pruned_sets
from pyweka_ps.model import VoteShare


def rows_and_sets(problem):
    meanings = [tuple(np.flatnonzero(row).tolist()) for row in problem.table]
    return [
        (row, meanings[c]) for row, c in zip(problem.rows.tolist(), problem.classes, strict=True)
    ]


@pytest.mark.parametrize(
    ("strategy", "b", "expected"),
    [
        ("A", 1, [(2, 5)]),
        ("A", 2, [(2, 5), (5, 7)]),
        ("A", 3, [(2, 5), (5, 7), (7,)]),
        ("B", 0, [(2, 5), (5, 7), (7,), (5,)]),
        ("B", 1, [(2, 5), (5, 7)]),
        ("B", 2, []),
    ],
)
def test_figure_3(strategy, b, expected):
    Y = sets("257", *["57"] * 3, *["25"] * 4, *["7"] * 3, *["5"] * 2, labels="01234567")
    made = rows_and_sets(pruned_sets(Y, 1, strategy, b))
    assert [labels for row, labels in made if row == 0] == expected


def test_figure_6():
    sums = sets("ac", "cd", "e", "ac", "cd").sum(axis=0, keepdims=True)
    scores = VoteShare()._normalise(sums, np.full(5, 5))
    assert scores.round(2).tolist() == [[0.22, 0, 0.44, 0.22, 0.11]]
    assert decide(scores, 0.2).tolist() == sets("acd").tolist()


def naive(rows, p, strategy, b):
    counts = Counter(rows)
    made = []
    for number, labels in enumerate(rows):
        parts = [s for size in range(1, len(labels)) for s in combinations(labels, size)]
        parts = sorted((s for s in parts if counts[s] > p), key=lambda s: (-len(s), -counts[s], s))
        chosen = parts[:b] if strategy == "A" else [s for s in parts if len(s) > b]
        made += [(number, s) for s in ([labels] if counts[labels] > p else chosen)]
    return made


LABEL_SETS = st.sets(st.sampled_from([0, 3, 7, 8, 17])).map(lambda labels: tuple(sorted(labels)))


@given(
    st.lists(LABEL_SETS, min_size=1, max_size=80),
    st.integers(0, 3),
    st.sampled_from("AB"),
    st.integers(0, 3),
)
def test_the_transformation_equals_a_naive_one(rows, p, strategy, b):
    Y = sets(*rows, labels=range(18))
    expected = naive(rows, p, strategy, b)
    if not expected:
        with pytest.raises(PywekaError, match=f"p={p} prunes every label set"):
            pruned_sets(Y, p, strategy, b)
        return
    problem = pruned_sets(Y, p, strategy, b)
    assert rows_and_sets(problem) == expected
    assert list(dict.fromkeys(problem.classes.tolist())) == list(range(len(problem.table)))
    assert problem.pruning.rows_dropped == len(rows) - len({row for row, _ in expected})


def test_p_0_is_the_combination_method(sample):
    Y = np.asarray(sample.Y) == 1
    assert pruned_sets(Y, 0, "A", 2).fingerprint() == Problem.of_label_sets(Y).fingerprint()


def test_a_row_with_very_many_labels_is_not_enumerated():
    Y = np.vstack([np.ones((1, 200)), np.eye(200), np.eye(200)]) == 1
    assert rows_and_sets(pruned_sets(Y, 1, "A", 2))[:2] == [(0, (0,)), (0, (1,))]
