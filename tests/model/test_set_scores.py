"""Probabilities of label sets, against sums over every set."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from pyweka_ps.model import BestExpected
from pyweka_ps.model._set_scores import SetScores

EVERY = np.array(list(product([0, 1], repeat=5)))


@pytest.fixture(params=[0.01, 0.4, 0.99])
def case(request):
    """Some scores, and the probability that they give to each of the 32 sets."""
    random, share = np.random.RandomState(0), request.param
    places = np.r_[0, 1 + random.permutation(31)[:11]]
    known, free = random.dirichlet(np.full(12, 0.3), 40) * (1 - share), random.beta(1, 2, (40, 5))
    chances = share * np.where(EVERY, free[:, None], 1 - free[:, None]).prod(axis=2)
    chances[:, places] += known
    return SetScores.of(sparse.csr_matrix(EVERY[places], dtype=float), known, free, share), chances


def merits(objective):
    """What each set scores when each set is true."""
    shared, total = EVERY @ EVERY.T, np.add.outer(EVERY.sum(axis=1), EVERY.sum(axis=1))
    if objective == "hamming_loss":
        return 1 - (total - 2 * shared) / 5
    if objective == "exact_match":
        return np.eye(32)
    top, bottom = (shared, total - shared) if objective == "accuracy" else (2 * shared, total)
    return np.where(total > 0, top / np.maximum(bottom, 1), 1)


def numbers(sets):
    return sets @ 2 ** np.arange(5)[::-1]


def test_label_probabilities_are_the_sums_over_sets(case):
    scores, chances = case
    np.testing.assert_allclose(scores.labels, chances @ EVERY)


@pytest.mark.parametrize("k", [1, 3, 15, 99])
def test_the_likeliest_sets_are_found_known_or_not(case, k):
    scores, chances = case
    sets, found = scores.likeliest(k)
    np.testing.assert_array_equal(numbers(sets), np.argsort(-chances)[:, :k])
    np.testing.assert_allclose(found, -np.sort(-chances)[:, :k])


@pytest.mark.parametrize("objective", ["accuracy", "f1_example", "exact_match", "hamming_loss"])
def test_confidence_is_the_expected_score_and_no_set_does_much_better(case, objective):
    scores, chances = case
    rule, expected = BestExpected(objective, 5, 0.5, np.zeros(5)), chances @ merits(objective)
    reached = expected[np.arange(40), numbers(rule.decide(scores))]
    np.testing.assert_allclose(rule.confidence(scores, rule.decide(scores)), reached)
    assert (expected.max(axis=1) - reached).mean() < 0.001
