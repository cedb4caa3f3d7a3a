"""A held-out score knows nothing of its row's own labels."""

import numpy as np
import pandas as pd
import pytest

from pyweka_ps import CalibratedPrunedSets, Dataset, cps
from pyweka_ps._settings import generator
from pyweka_ps.data import read_examples, with_columns
from pyweka_ps.embeddings import ENGLISH_ENCODER
from pyweka_ps.methods import fit_holding_out


def words(random, n_rows):
    return [" ".join(f"w{word}" for word in random.randint(0, 60, 7)) for _ in range(n_rows)]


FEATURES = {
    "words": words,
    "no shared word": lambda _, n: [f"{chr(0x4E00 + i) * 3} {chr(0x6E00 + i)}" for i in range(n)],
    "all the same": lambda _, n: np.ones((n, 1)),
    "numbers": lambda random, n: random.randn(n, 3),
    "a category": lambda random, n: pd.DataFrame({"a": random.choice(list("abc"), n)}),
}
# Sets, the rows of each, and the labels in each.
DESIGNS = [(25, 6, 1), (30, 2, 1), (5, 4, 1), (2, 15, 1), (12, 3, 2), (40, 1, 1)]


def dealt(random, n_sets, n_each, size):
    sets = sum(np.roll(np.eye(n_sets, dtype=int), step, axis=1) for step in range(size))
    return sets[random.permutation(n_sets * n_each) % n_sets]


def share_found(X, Y, **options):
    """How often a row's likeliest label is one of its own."""
    method = CalibratedPrunedSets(n_jobs=1, **options)
    held_out = fit_holding_out(method, with_columns(Dataset("d", X, Y)))
    chances = held_out.chances[held_out.places]
    assert method.model_.rule.precisions.max() < 1.5 * Y.mean()
    return Y[np.arange(len(Y)), chances.argmax(axis=1)].mean()


def by_chance(Y):
    return Y.mean() + 2.5 * np.sqrt(Y.mean() * (1 - Y.mean()) / len(Y))


@pytest.mark.parametrize("design", DESIGNS, ids=str)
@pytest.mark.parametrize("features", FEATURES)
def test_shuffled_tags_are_found_no_more_often_than_by_chance(features, design):
    random = np.random.RandomState(0)
    Y = dealt(random, *design)
    assert share_found(FEATURES[features](random, len(Y)), Y) <= by_chance(Y)


def test_nor_with_so_many_rows_that_the_mixture_is_fitted_to_halves():
    random = np.random.RandomState(0)
    Y = dealt(random, 60, 10, 1)
    assert share_found(words(random, len(Y)), Y) <= by_chance(Y)


def test_nor_with_an_encoder(with_encoder):
    random = np.random.RandomState(0)
    Y = dealt(random, 20, 3, 1)
    assert share_found(words(random, len(Y)), Y, embeddings=ENGLISH_ENCODER) <= by_chance(Y)


def fitted_parts(texts, Y):
    examples = read_examples(texts, Y, None)
    data = cps.scaled(examples)
    training = cps.TrainingSet.of(data, examples, np.arange(len(Y)), generator(0))
    fitted = cps.fit_meaning(data, training, ENGLISH_ENCODER, 1) + cps.fit_experts(
        training, 1, lambda *_: 0
    )
    return training, [opinion for each in fitted for opinion in each.held_out.values()]


def test_other_labels_for_a_row_change_neither_its_opinions_nor_its_mixture(with_encoder):
    random = np.random.RandomState(0)
    texts, Y = words(random, 40), dealt(random, 20, 2, 1)
    changed = Y.copy()
    changed[0] = np.roll(Y[0], 1)
    (training, opinions), (other, other_opinions) = (fitted_parts(texts, y) for y in (Y, changed))
    place = np.flatnonzero(training.order == 0)
    assert len(opinions) == 6
    for one, two in zip(opinions, other_opinions, strict=True):
        np.testing.assert_allclose(one.margins[place], two.margins[place], atol=0.01)
    counts = [
        dict(zip(each.sets.argmax(axis=1), each.set_counts_without(place)[0], strict=True))
        for each in (training, other)
    ]
    assert counts[0] == counts[1]
