import numpy as np
import pytest
from helpers import cli, halves, real
from meka_helpers import library

from pyweka_ps import (
    BinaryRelevance,
    ClassifierChain,
    EnsembleClassifierChains,
    LabelClustering,
    LabelPowerset,
    MekaClassifier,
    PrunedSets,
    load_arff,
    load_model,
)
from pyweka_ps.learning import Trainer


@pytest.mark.parametrize(
    ("name", "learner"),
    [("flags", "SMO"), ("flags", "J48"), ("music", "NaiveBayes"), ("medical", "SMO")],
)
@pytest.mark.slow
def test_a_chain_gives_the_answers_of_mekas(name, learner):
    library()
    train, test = halves(real(name), 240)
    ours = ClassifierChain(learner=learner).fit(train).predict(test.X)
    np.testing.assert_array_equal(
        ours, MekaClassifier(f"CC -W {learner}").fit(train).predict(test.X)
    )
    assert (ours != BinaryRelevance(learner=learner).fit(train).predict(test.X)).any()


@pytest.mark.parametrize("learner", ["SMO", 'SMO -M -K "RBFKernel -G 1"'])
def test_the_engines_and_the_threads_agree(learner):
    train, test = halves(real("flags"))
    fast, stock = (
        EnsembleClassifierChains(3, learner=learner, engine=engine, n_jobs=jobs).fit(train)
        for engine, jobs in (("fast", 2), ("stock", 1))
    )
    assert (fast.engine_, stock.engine_, fast.threshold_) == ("fast", "stock", stock.threshold_)
    np.testing.assert_array_equal(fast.predict_proba(test.X), stock.predict_proba(test.X))


def test_a_link_learns_what_only_the_labels_before_it_tell():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 10)
    Y = np.c_[X.all(axis=1), X.any(axis=1), X.sum(axis=1) == 1]  # No line cuts off the last.
    model = ClassifierChain(learner="SMO -C 10").fit(X, Y)
    assert model.score(X, Y) == 1 > BinaryRelevance(learner="SMO -C 10").fit(X, Y).score(X, Y)
    assert "* label0" in str(model.members_[2].classifier)


def test_each_chain_has_its_own_order_and_sample(sample):
    problems = EnsembleClassifierChains(4).make_problems(sample.Y == 1, np.random.RandomState(0))
    chains = [problems[start : start + 6] for start in range(0, 24, 6)]
    assert len({tuple(link.labels[0] for link in chain) for chain in chains}) == 4
    assert len({chain[0].rows.tobytes() for chain in chains}) == 4
    for chain in chains:
        for place, link in enumerate(chain):
            assert link.parents.tolist() == [each.labels[0] for each in chain[:place]]
            assert len(link.rows) == round(0.67 * 400)


def test_out_of_bag_scores_are_shares_of_the_chains_that_voted(sample, monkeypatch):
    seen, usual = [], Trainer.out_of_bag_scores
    monkeypatch.setattr(
        Trainer, "out_of_bag_scores", lambda *given: seen.append(usual(*given)) or seen[0]
    )
    EnsembleClassifierChains().fit(sample)
    rows, scores = seen[0]
    assert scores[sample.Y[rows] == 1].mean() > 0.8


def test_transform_writes_the_labels_before_a_link(sample, tmp_path):
    cli("transform", "sample", "--method", "cc", "-o", tmp_path / "t.arff")
    link = load_arff(tmp_path / "t-3.arff", labels=2)
    assert link.label_names == sample.label_names[:2]
    np.testing.assert_array_equal(link.Y, sample.Y[:, :2])
    assert link.X.header[-1].values == ("none", sample.label_names[2])


@pytest.mark.parametrize("kind", [PrunedSets, LabelPowerset, LabelClustering])
@pytest.mark.parametrize("learner", ["NaiveBayes", "SMO -M"])
def test_the_distribution_changes_the_scores_and_not_the_labels(kind, learner, sample, tmp_path):
    train, test = halves(sample, 120)
    usual = kind(learner=learner).fit(train)
    kind(learner=learner, scores_from="distribution").fit(train).save(tmp_path / "m")
    graded = load_model(tmp_path / "m")
    np.testing.assert_array_equal(graded.predict(test.X), usual.predict(test.X))
    assert len(np.unique(graded.predict_proba(test.X))) > 50
    assert len(np.unique(usual.predict_proba(test.X))) == 2
