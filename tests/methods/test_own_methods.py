"""Methods and subclasses that users write."""

import pickle
import re

import numpy as np
import pytest
from helpers import ROOT, cli, python
from samples import messages

from pyweka_ps import ClassifierChain, PrunedSets, PywekaError, TunedCV, load_model
from pyweka_ps.evaluation import accuracy, evaluate_fold
from pyweka_ps.learning import Problem
from pyweka_ps.methods import Method
from pyweka_ps.model import Chains, SoftVote, Vote
from pyweka_ps.study import run_study


@pytest.fixture(scope="module")
def own_method():
    page = (ROOT / "docs" / "guide" / "own-methods.md").read_text("utf-8")
    names = {"__name__": "manual"}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    return names["LabelBlocks"]


def test_the_manuals_method_fits_tunes_saves_and_loads(own_method, sample, tmp_path):
    assert [m.labels.tolist() for m in own_method(4).fit(sample).members_] == [[0, 1, 2, 3], [4, 5]]
    with pytest.raises(PywekaError, match="size must be a whole number of 1 or more"):
        own_method(0).fit(sample)
    search = TunedCV(own_method(learner="SMO -C 2")).fit(sample)
    assert len({trial.accuracy for trial in search.trials_}) == 6
    search.save(tmp_path / "m")
    loaded = load_model(tmp_path / "m")
    assert type(loaded) is own_method
    assert loaded.get_params() == {"learner": "SMO -C 2"} | search.best_params_
    np.testing.assert_array_equal(loaded.predict(sample.X), search.predict(sample.X))


def test_its_model_predicts_where_its_class_is_unknown(own_method, sample, tmp_path):
    model = own_method().fit(sample)
    model.save(tmp_path / "m")
    code = """
        import pyweka_ps as ps
        model, data = ps.load_model("m"), ps.load_dataset("sample")
        print(model.predict(data.X).tolist(), flush=True)
        model.fit(data)
    """
    done = python(code, cwd=tmp_path, ok=False)
    assert done.stdout == f"{model.predict(sample.X).tolist()}\n"
    assert "import its class before load_model" in done.stderr
    assert len(cli("predict", tmp_path / "m", "sample").stdout.splitlines()) == 401


def test_it_runs_in_a_study_by_its_short_name(own_method, tmp_path):
    text = "split = 0.5\n[datasets.sample]\n[methods]\nPS = {}\nBlocks = { tune = true }"
    (tmp_path / "s.toml").write_text(text)
    ps, own = run_study(tmp_path / "s.toml", tmp_path).rows
    assert (ps["size"], own["p"]) == (None, None)
    assert f"| Blocks | size={own['size']} |" in (tmp_path / "report.md").read_text("utf-8")


def test_a_short_name_of_ours_is_refused():
    with pytest.raises(PywekaError, match="'eps' is taken"):
        type("Mine", (Method,), {"short_name": "Eps"})


@pytest.mark.parametrize(
    "problem",
    [
        Problem([0, 1], [0], [[1]], [0]),
        Problem([0, 400], [0, 1], [[0], [1]], [0]),
        Problem([0, 1], [0, 2], [[0], [1], [1]], [0]),
        Problem([0, 1], [0, 1], [[0], [1]], [6]),
        Problem([0, 1], [0, 1], [[0, 1], [1, 0]], [2, 2]),
        Problem([], [], [[1]], [0]),
    ],
)
def test_an_unsound_problem_never_reaches_java(problem, sample):
    method = type("Mine", (Method,), {"make_problems": lambda self, Y, random: [problem]})
    with pytest.raises(PywekaError, match="A Problem needs"):
        method().fit(sample)


class Contrary(PrunedSets):
    def predict(self, X):
        return 1 - super().predict(X)


class Timid(PrunedSets):
    def predict_proba(self, X):
        return super().predict_proba(X) / 2


class ContrarySearch(TunedCV):
    predict = lambda self, X: 1 - self.best_estimator_.predict(X)  # noqa: E731


@pytest.mark.parametrize(
    "estimator", [Contrary(), Timid(), TunedCV(Timid(), cv=2), ContrarySearch(PrunedSets(), cv=2)]
)
def test_a_subclass_with_other_answers_is_not_saved_as_its_parent(estimator, sample, tmp_path):
    with pytest.raises(PywekaError, match=r"has its own predict.*pickle"):
        estimator.fit(sample.take(slice(60))).save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_such_a_subclass_is_pickled_and_measured_by_its_own_answers(sample):
    expected = 1 - PrunedSets().fit(sample).predict(sample.X)
    fold = evaluate_fold(Contrary(), sample, sample)
    assert fold.metrics["accuracy"] == accuracy(sample.Y, expected)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(fold.model)).predict(sample.X), expected
    )


def test_a_subclass_with_the_same_answers_loads_as_its_parent(sample, tmp_path):
    class Deep(PrunedSets):
        def __init__(self, depth):
            super().__init__(p=depth)

    Deep(3).fit(sample).save(tmp_path / "m")
    assert repr(load_model(tmp_path / "m")) == "PrunedSets(p=3)"


@pytest.mark.parametrize("combiner", [Vote, "vote", None, Chains()])
@pytest.mark.parametrize("wrap", [lambda method: method, TunedCV])
def test_a_wrong_combiner_is_refused_in_fit(own_method, combiner, wrap, sample):
    method = type("Mine", (own_method,), {"combiner": combiner})()
    with pytest.raises(PywekaError, match="Mine's combiner is"):
        wrap(method).fit(sample)


def test_a_chain_needs_the_combiner_for_chains(sample):
    with pytest.raises(PywekaError, match="SoftVote, which does not suit its problems"):
        type("Mine", (ClassifierChain,), {"combiner": SoftVote()})().fit(sample)


def test_make_problems_gets_the_features_of_its_own_rows_alone(sample):
    seen = []

    class Asking(PrunedSets):
        def make_problems(self, Y, random, X):
            seen.append((X.copy(), Y))
            X[:] = 0
            return super().make_problems(Y, random)

        def tuning_grid(self, n_labels):
            return [{"p": 1}]

    search = TunedCV(Asking(), cv=2).fit(sample)
    labels_of = {row.tobytes(): labels for row, labels in zip(sample.X, sample.Y, strict=True)}
    assert [len(X) for X, _ in seen] == [200, 200, 400]
    for X, Y in seen:
        np.testing.assert_array_equal([labels_of[row.tobytes()] for row in X], Y)
    expected = PrunedSets().fit(sample).predict(sample.X)
    np.testing.assert_array_equal(search.predict(sample.X), expected)
    Asking().fit(*messages())  # Text, dates, categories and gaps all come as numbers.
    assert np.isfinite(seen[-1][0]).all() and seen[-1][0].shape[1] > 20


def test_a_grid_may_hold_learners(own_method, sample):
    grid = [{"learner": "ZeroR"}, {"learner": "NaiveBayes"}]
    method = type("Mine", (own_method,), {"tuning_grid": lambda self, n_labels: grid})
    search = TunedCV(method(), cv=2).fit(sample)
    assert search.best_params_ == grid[1]
    expected = own_method(learner="NaiveBayes").fit(sample).predict(sample.X)
    np.testing.assert_array_equal(search.predict(sample.X), expected)
