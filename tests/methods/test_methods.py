from itertools import combinations

import numpy as np
import pytest
from helpers import METHODS, halves, real, sets
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays

from pyweka_ps import (
    BinaryRelevance,
    EnsemblePrunedSets,
    LabelClustering,
    LabelRanking,
    PrunedSets,
    PywekaError,
    PywekaWarning,
    RAkEL,
)
from pyweka_ps.evaluation import accuracy
from pyweka_ps.learning import decide, learn_threshold
from pyweka_ps.methods import make_method, trainer_for
from pyweka_ps.methods._label_clustering import add_subsets, cluster_labels, enriched_size
from pyweka_ps.methods._rakel import draw_subsets


@pytest.mark.parametrize("name", METHODS)
def test_each_method_learns_and_predicts_row_by_row(name, sample):
    train, test = halves(sample)
    model = make_method(name, {}).fit(train.X, train.Y)
    predicted = model.predict(test.X)
    assert accuracy(test.Y, predicted) > 0.6
    for row in (0, 57):
        assert model.predict(test.X[[row]]).tolist() == predicted[[row]].tolist()


ODD_LABELS = {
    "never on": lambda Y: np.c_[Y, np.zeros(len(Y), int)],
    "always on": lambda Y: np.c_[Y, np.ones(len(Y), int)],
    "rows with no label": lambda Y: Y * (np.arange(len(Y)) % 3 > 0)[:, None],
    "one label": lambda Y: Y[:, :1],
    "one label set": lambda Y: np.tile([1, 0, 1], (len(Y), 1)),
}


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("case", ODD_LABELS)
def test_odd_labels_work(name, case, sample):
    X, Y = sample.X[:120], ODD_LABELS[case](np.asarray(sample.Y[:120]))
    predicted = make_method(name, {}).fit(X, Y).predict(X)
    assert predicted.shape == Y.shape
    assert not predicted[:, ~Y.any(axis=0)].any()
    assert accuracy(Y, predicted) >= 0.4


@pytest.mark.parametrize("name", METHODS)
def test_no_label_anywhere(name, sample):
    model, X, Y = make_method(name, {}), sample.X[:20], np.zeros((20, 3), int)
    if name == "rm":
        with pytest.raises(PywekaError, match=r"None of the 20 .* has a label"):
            model.fit(X, Y)
    else:
        assert not model.fit(X, Y).predict(X).any()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PrunedSets(learner="SVM9"), "Unknown learner 'SVM9'"),
        (PrunedSets(learner="java.lang.String"), "Unknown learner"),
        (PrunedSets(learner="SMO -Z 3"), "bad option.*-Z"),
        (PrunedSets(learner="SMO -C much"), "bad option.*much"),
        (PrunedSets(learner='SMO -K "RBF'), "quote"),
        (PrunedSets(learner="LinearRegression"), "Cannot handle multi-valued nominal class"),
        (PrunedSets(learner=3), "command line"),
        (PrunedSets(p=400), "p=400 prunes every label set.*Use a p below"),
        (EnsemblePrunedSets(p=400), "p=400 prunes every label set"),
        (PrunedSets(p=-1), "p must be"),
        (PrunedSets(b=2.5), "b must be"),
        (PrunedSets(strategy="C"), "strategy"),
        (PrunedSets(engine="turbo"), "engine"),
        (PrunedSets(n_jobs=0), "n_jobs"),
        (PrunedSets(random_state=-1), "seed"),
        (EnsemblePrunedSets(threshold=2), "threshold"),
        (EnsemblePrunedSets(max_samples=63), "max_samples"),
        (EnsemblePrunedSets(n_estimators=0), "n_estimators"),
        (RAkEL(k=7), "k=7 is above the 6 labels"),
        (RAkEL(sampling="fair"), "sampling"),
        (LabelClustering(min_size=0), "min_size"),
    ],
)
def test_bad_settings_are_explained(model, message, sample):
    with pytest.raises(ValueError, match=message):
        model.fit(sample.X, sample.Y)


def test_eps_members_draw_their_share_without_replacement(sample):
    problems = EnsemblePrunedSets().make_problems(
        np.asarray(sample.Y) == 1, np.random.RandomState(0)
    )
    assert [len(set(problem.sample)) for problem in problems] == [253] * 10
    assert len({problem.sample.tobytes() for problem in problems}) == 10


def test_eps_says_when_a_sample_has_no_frequent_set(sample):
    with pytest.warns(PywekaWarning, match=r"Left out \d of 10 members"):
        model = EnsemblePrunedSets().fit(sample.X[:5], sets("a", "a", "b", "c", "d"))
    assert 0 < len(model.members_) < 10


def test_eps_auto_threshold_uses_out_of_bag_votes(sample):
    model = EnsemblePrunedSets(learner="IBk")  # Perfect on the rows that it has seen.
    trainer = trainer_for(model, sample.X, sample.Y, None)
    problems = model.make_problems(trainer.Y, np.random.RandomState(0))
    rows, scores = trainer.out_of_bag_scores(model.combiner, trainer.learn(problems), problems)
    in_bag = model.fit(sample).predict_proba(sample.X)
    assert accuracy(sample.Y[rows], scores > 0.2) < accuracy(sample.Y, in_bag > 0.2) - 0.1


def test_eps_with_nothing_out_of_bag_still_finds_a_threshold(sample):
    model = EnsemblePrunedSets(max_samples=1, n_estimators=2).fit(sample)
    assert accuracy(sample.Y, model.predict(sample.X)) > 0.8


@pytest.mark.parametrize("method", [EnsemblePrunedSets, LabelRanking, RAkEL])
def test_thresholds(method, sample):
    train, test = halves(sample)
    assert set(method(threshold="top-2").fit(train).predict(test.X).sum(axis=1)) == {2}
    matched = method(threshold="cardinality").fit(train).predict(test.X)
    assert matched.sum(axis=1).mean() == pytest.approx(train.Y.sum(axis=1).mean(), abs=0.25)
    fixed = method(threshold=0.25).fit(train)
    np.testing.assert_array_equal(fixed.predict(test.X), fixed.predict_proba(test.X) > 0.25)


def test_rm_always_keeps_its_top_label(sample):
    assert set(LabelRanking(threshold=1).fit(sample).predict(sample.X).sum(axis=1)) == {1}


def test_bm_puts_its_threshold_on_probabilities(sample):
    low, high = (BinaryRelevance(t, learner="NaiveBayes").fit(sample) for t in (0.1, 0.9))
    assert low.predict(sample.X).sum() > high.predict(sample.X).sum()


@given(arrays(int, (9, 4), elements=st.integers(0, 10)), arrays(bool, (9, 4)), st.booleans())
def test_the_auto_threshold_is_the_most_accurate(tenths, Y, keep_top):
    scores = tenths / 10
    chosen = learn_threshold("auto", scores, Y, 0, keep_top)
    best = max(accuracy(Y, decide(scores, t, keep_top)) for t in np.arange(11) / 10)
    assert accuracy(Y, decide(scores, chosen, keep_top)) == pytest.approx(best)


@pytest.mark.parametrize("balanced", [True, False])
@pytest.mark.parametrize(
    ("labels", "k", "expected"), [(20, 4, 10), (4, 2, 6), (3, 3, 1), (5, 2, 10)]
)
def test_rakel_subsets_are_distinct(labels, k, expected, balanced):
    subsets = draw_subsets(labels, k, 10, balanced, np.random.RandomState(0))
    assert len({tuple(subset) for subset in subsets}) == len(subsets) == expected
    assert {len(set(subset)) for subset in subsets} == {k}


def test_balanced_subsets_use_labels_evenly():
    subsets = draw_subsets(20, 4, 10, True, np.random.RandomState(0))
    assert np.bincount(np.concatenate(subsets)).tolist() == [2] * 20


def test_rakel_divides_by_the_members_that_know_a_label(sample):
    scores = RAkEL(k=2, n_estimators=6, threshold=0.5).fit(sample).predict_proba(sample.X)
    assert set(np.unique(scores)) == {0, 0.5, 1}


def test_algl_clusters_labels_that_occur_together():
    Y = sets(*["abc"] * 9, "ab", *["de"] * 9, "d")
    assert [c.tolist() for c in cluster_labels(Y, 10, np.random.RandomState(0))] == [
        [0, 1, 2],
        [3, 4],
    ]
    assert max(map(len, cluster_labels(Y, 2, np.random.RandomState(0)))) == 2


@given(arrays(bool, (7, 6)), st.integers(1, 3))
def test_algl_adds_the_proper_subsets_inside_a_cluster(Y, min_size):
    clusters = [np.array([0, 2, 3, 5]), np.array([1, 4])]
    expected = []
    for row, labels in enumerate(tuple(np.flatnonzero(y)) for y in Y):
        parts = [s for size in range(min_size, len(labels)) for s in combinations(labels, size)]
        inside = [s for s in parts if any(set(s) <= set(cluster) for cluster in clusters)]
        expected += [(row, s) for s in [labels, *inside]]
    rows, enriched = add_subsets(Y, clusters, min_size)
    made = [(row, tuple(np.flatnonzero(y))) for row, y in zip(rows, enriched, strict=True)]
    assert sorted(made) == sorted(expected)
    assert enriched_size(Y, clusters, min_size) == len(expected)


def test_algl_refuses_to_enumerate_an_explosion(sample):
    Y = np.random.RandomState(0).rand(400, 100) < 0.6
    with pytest.raises(PywekaError, match=r"grow 400 rows to [\d,]{9,} rows.*max_cluster_size"):
        LabelClustering(max_cluster_size=None).fit(sample.X, Y)


def test_algl_refuses_an_explosion_of_classes():
    with pytest.raises(PywekaError, match=r"4,500 rows to [\d,]+ rows in [\d,]+ classes.*min_size"):
        LabelClustering(2, None).fit(real("corel5k-train"))


@pytest.mark.parametrize(("name", "least"), [("enron", 0.4), ("medical", 0.65), ("corel5k", 0.1)])
@pytest.mark.slow
def test_algl_runs_on_the_fixed_splits(name, least):
    train, test = real(f"{name}-train"), real(f"{name}-test")
    assert accuracy(test.Y, LabelClustering().fit(train).predict(test.X)) > least
