"""Explanations find a planted cause."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pyweka_ps import BinaryRelevance, CalibratedPrunedSets, EnsemblePrunedSets, PrunedSets, TunedCV

ESTIMATORS = {
    "cps": CalibratedPrunedSets,
    "eps": EnsemblePrunedSets,
    "ps": PrunedSets,
    "trees": lambda: BinaryRelevance(learner="J48"),
    "tuned": lambda: TunedCV(BinaryRelevance()),
}
FILLERS = [f"word{number}" for number in range(200)]


def texts(random, n_rows):
    """A row is urgent if it says so, unless it also says later."""
    now, later, money = (random.rand(n_rows) < share for share in (0.6, 0.3, 0.5))
    cues = np.where([now, later, money], [["NOW"], ["later"], ["refund"]], "").T
    rows = [" ".join(random.permutation([*random.choice(FILLERS, 5), *own])) for own in cues]
    return rows, pd.DataFrame({"urgent": now & ~later, "money": money})


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_planted_word(name):
    random = np.random.RandomState(0)
    model = ESTIMATORS[name]().fit(*texts(random, 400))
    short, long = "word1 Now word2, refund word3", " ".join([*FILLERS[:45], *["refund"] * 20])
    first, second, none = model.explain([short, long, "word1"])
    assert {tag: why.pro[0].value for tag, why in first.items()} == {
        "urgent": "Now",
        "money": "refund",
    }
    assert (second["money"].pro[0].value, none) == ("refund", {})
    assert model.explain([long]) == [second]


def test_a_word_against_and_effects_that_add_up():
    model = CalibratedPrunedSets().fit(*texts(np.random.RandomState(0), 400))
    rows = ["now later refund", ""]
    # So that a tag is predicted though a word speaks strongly against it.
    model._model = replace(model._model, rule=replace(model._model.rule, micro_threshold=0))
    why = model.set_params(objective="f1_micro").explain(rows)[0]["urgent"]
    assert (why.pro[0].value, why.contra[0].value) == ("now", "later")
    whole, empty = model.predict_proba(rows)[:, 0]
    assert sum(reason.effect for reason in why.pro + why.contra) == pytest.approx(
        whole - empty, abs=1e-3
    )


@pytest.mark.parametrize("name", ["cps", "eps", "trees"])
def test_a_planted_number_and_the_commonest_category(name):
    random = np.random.RandomState(0)
    X = pd.DataFrame(random.randn(300, 6), columns=list("abcdef"))
    X["colour"] = pd.Categorical(random.choice(["red", "red", "blue", "green"], 300))
    Y = pd.DataFrame({"high": X["c"] > 0.5, "warm": X["colour"] == "red"})
    model = ESTIMATORS[name]().fit(X, Y)
    found = X[Y.all(axis=1) & model.predict(X).all(axis=1)].nlargest(5, "c")
    assert len(found) == 5
    for row in model.explain(found, top=2):
        assert (row["high"].pro[0].column, row["warm"].pro[0][:2]) == ("c", ("colour", "red"))
        assert len(row["high"].pro) <= 2


@pytest.mark.parametrize("name", ["cps", "ps"])
def test_a_planted_entry_of_sparse_rows(name):
    X = sparse.csr_matrix((np.random.RandomState(0).rand(400, 60) < 0.15).astype(float))
    Y = X[:, [7, 30]].toarray().astype(int)
    rows = ESTIMATORS[name]().fit(X, Y).explain(X[Y[:, 1] == 1][:5])
    assert [row["label1"].pro[0][:2] for row in rows] == [("x30", "1")] * 5
