"""scikit-learn's classifiers as learners."""

import io
import json
import pickle
import zipfile
from types import ModuleType

import numpy as np
import pytest
from helpers import METHODS, cli, halves, python, real
from samples import bags, messages
from scipy import sparse
from sklearn import multioutput
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    VotingClassifier,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

import pyweka_ps as ps
from pyweka_ps.evaluation import accuracy, evaluate_fold
from pyweka_ps.methods import make_method
from pyweka_ps.model._tree_checks import check_trees
from pyweka_ps.study import run_study

LEARNERS = [
    LogisticRegression(max_iter=2000),
    RandomForestClassifier(8, random_state=3),
    KNeighborsClassifier(4),  # It ties at 0.5.
    LinearSVC(random_state=0),
    FixedThresholdClassifier(GaussianNB(), threshold=0.9),
]


def splits():
    train, test = halves(ps.load_dataset("sample"), 240)
    yield np.asarray(train.X), np.asarray(train.Y).astype(int), np.asarray(test.X)
    X, Y = bags()
    X.data = np.log1p(np.nan_to_num(X.data)) / 3
    X.eliminate_zeros()
    yield X[:100], np.asarray(Y[:100]).astype(int), X[100:]


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda each: type(each).__name__)
def test_bm_and_cc_equal_scikit_learns_wrappers(learner):
    takes_sparse = not isinstance(learner, FixedThresholdClassifier)
    for X, Y, new in list(splits())[: 1 + takes_sparse]:
        shuffled = ps.ClassifierChain("random", learner=learner).fit(X, Y)
        order = [int(link.labels[0]) for link in shuffled.members_]
        pairs = [
            (
                ps.BinaryRelevance(learner=learner).fit(X, Y),
                multioutput.MultiOutputClassifier(learner),
            ),
            (ps.ClassifierChain(learner=learner).fit(X, Y), multioutput.ClassifierChain(learner)),
            (shuffled, multioutput.ClassifierChain(learner, order=order)),
        ]
        for ours, theirs in pairs:
            np.testing.assert_array_equal(ours.predict(new), theirs.fit(X, Y).predict(new))
            if hasattr(learner, "predict_proba"):
                scores = theirs.predict_proba(new)
                scores = np.array(scores)[:, :, 1].T if isinstance(scores, list) else scores
                np.testing.assert_allclose(ours.predict_proba(new), scores, atol=1e-12)


def test_weights_and_margins_are_used_as_scikit_learn_uses_them(sample):
    X, Y, weights = np.asarray(sample.X), np.asarray(sample.Y), np.linspace(0.1, 3, 400)
    ours = ps.BinaryRelevance(learner=LogisticRegression()).fit(X, Y, weights)
    theirs = multioutput.MultiOutputClassifier(LogisticRegression()).fit(X, Y, weights)
    np.testing.assert_allclose(ours.predict_proba(X), np.array(theirs.predict_proba(X))[:, :, 1].T)
    margins = OneVsRestClassifier(LinearSVC(random_state=0)).fit(X, Y).decision_function(X)
    scores = ps.BinaryRelevance(learner=LinearSVC()).fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(scores, 1 / (1 + np.exp(-margins)))
    with pytest.raises(ps.PywekaError, match="KNeighborsClassifier cannot use row weights"):
        ps.BinaryRelevance(learner=KNeighborsClassifier()).fit(X, Y, weights)


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"cps"}))
def test_every_method_tunes_saves_and_pickles(name, sample, tmp_path):
    train, test = halves(sample)
    method = make_method(name, {"learner": GaussianNB()})
    search = ps.TunedCV(method, cv=2, max_k=3).fit(train)
    scores = search.predict_proba(test.X)
    assert accuracy(test.Y, search.predict(test.X)) > 0.4
    search.save(tmp_path / "m")
    loaded = ps.load_model(tmp_path / "m")
    assert type(loaded.learner) is GaussianNB and loaded.engine_ == "sklearn"
    for model in (loaded, pickle.loads(pickle.dumps(search))):
        np.testing.assert_array_equal(model.predict_proba(test.X), scores)


def test_the_seed_reaches_a_learner_that_has_none(sample):
    learner = RandomForestClassifier(3)
    one, same, other = (
        ps.PrunedSets(learner=learner, random_state=seed).fit(sample).members_[0].classifier
        for seed in (1, 1, 2)
    )
    assert (one.random_state, same.random_state, other.random_state) == (1, 1, 2)
    assert learner.random_state is None


def test_grid_search_reaches_the_learners_parameters(sample):
    search = GridSearchCV(ps.PrunedSets(learner=LinearSVC()), {"learner__C": [1e-6, 0.1]}, cv=2)
    assert search.fit(sample.X, sample.Y).best_params_ == {"learner__C": 0.1}


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
def test_texts_categories_dates_and_gaps(tmp_path):
    (X, Y), (new, truth) = messages(), messages(60, seed=1)
    text = next(name for name in X if X[name].map(str).str.len().mean() > 30)
    words = make_pipeline(TfidfVectorizer(), LinearSVC())
    by_column = make_pipeline(make_column_transformer((TfidfVectorizer(), text)), LinearSVC())
    scaled = make_pipeline(StandardScaler(with_mean=False), DecisionTreeClassifier())
    for method, columns in (
        (ps.BinaryRelevance(learner=LinearSVC()), list(X)),
        (ps.ClassifierChain(learner=scaled), list(X)),
        (ps.ClassifierChain(learner=by_column), list(X)),
        (ps.BinaryRelevance(learner=words), [text]),
    ):
        method.fit(X[columns], Y).save(tmp_path / "m")
        assert accuracy(truth, ps.load_model(tmp_path / "m").predict(new[columns])) > 0.55, method
    with pytest.raises(ps.PywekaError, match="takes only texts"):
        ps.ClassifierChain(learner=words).fit(X[[text]], Y)


def test_a_gap_is_the_training_mean_unless_the_learner_takes_gaps():
    X, Y = np.array([[0.0], [1], [np.nan], [5], [6]]), [[0, 1], [0, 1], [0, 1], [1, 1], [1, 1]]
    filled = ps.BinaryRelevance(learner=LogisticRegression()).fit(X, Y)
    assert filled.predict_proba([[np.nan]]).tolist() == filled.predict_proba([[3]]).tolist()
    assert filled.members_[1].classifier is None
    X[2:4] = [[np.nan], [np.nan]]
    kept = ps.BinaryRelevance(learner=DecisionTreeClassifier()).fit(X, [[0], [0], [1], [1], [0]])
    assert kept.predict([[np.nan], [7 / 3]]).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (LogisticRegression, r"Give LogisticRegression\(\) instead"),
        (LinearRegression(), "LinearRegression is no classifier"),
        (StandardScaler(), "StandardScaler is no classifier"),
        (LogisticRegression(C=-1), "LogisticRegression stopped with InvalidParameterError"),
        ("sklearn.svm.SVC", "Give the classifier itself"),
    ],
)
def test_a_wrong_learner_is_refused(learner, message, sample):
    with pytest.raises(ps.PywekaError, match=message):
        ps.PrunedSets(learner=learner).fit(sample)


@pytest.mark.slow
def test_no_java_starts(tmp_path):
    rows = "".join(f"{n},{n % 7},{'low' if n < 20 else 'high'};any\n" for n in range(40))
    (tmp_path / "d.csv").write_text("x,y,tags\n" + rows)
    (tmp_path / "s.toml").write_text(
        'cv = 2\n[datasets.d]\ndata = "d.csv"\ntags = "tags"\n'
        '[methods.EPS]\nlearner = "sklearn.naive_bayes.GaussianNB"'
    )
    code = """
    import jpype
    from pyweka_ps.cli import main
    learner = "--tags tags --learner sklearn.tree.DecisionTreeClassifier --param max_depth=2"
    for command in (
        f"train d.csv -o m --method ecc --tune {learner}", "predict m d.csv", "info m --json",
        f"evaluate d.csv --cv 2 {learner}", "run s.toml --out out", "explain m d.csv",
    ):
        main(command.split(), standalone_mode=False)
    print(jpype.isJVMStarted())
    """
    printed = python(code, cwd=tmp_path).stdout
    assert printed.endswith("False\n")
    assert '"learner": "DecisionTreeClassifier(max_depth=2)"' in printed


def test_a_study_and_the_command_line_give_pythons_answers(tmp_path):
    (tmp_path / "s.toml").write_text(
        """
        split = 0.5
        [datasets.flags]
        [methods.Table]
        method = "cc"
        learner = { estimator = "sklearn.tree.DecisionTreeClassifier", max_depth = 2 }
        [methods.Grid]
        method = "cc"
        learner = "sklearn.tree.DecisionTreeClassifier"
        grid = { learner__max_depth = [2] }
        """
    )
    method = ps.ClassifierChain(learner=DecisionTreeClassifier(max_depth=2))
    expected = evaluate_fold(method, *halves(real("flags"))).metrics["accuracy"]
    table, grid = run_study(tmp_path / "s.toml", tmp_path).rows
    assert table["accuracy"] == grid["accuracy"] == expected
    assert table["learner"] == "DecisionTreeClassifier(max_depth=2)" and table["weka"] is None
    learner = "--learner", "sklearn.tree.DecisionTreeClassifier", "--param", "max_depth=2"
    printed = cli("evaluate", "flags", "--split", 0.5, "--method", "cc", *learner, "--json").stdout
    assert json.loads(printed)["metrics"]["accuracy"] == expected
    assert (
        "--param needs"
        in cli("evaluate", "flags", "--learner", "J48", *learner[2:], ok=False).stderr
    )


@pytest.mark.parametrize(
    "learner",
    [
        RandomForestClassifier(3),
        HistGradientBoostingClassifier(max_iter=3),
        KNeighborsClassifier(algorithm="kd_tree"),
        KNeighborsClassifier(algorithm="ball_tree"),
        CalibratedClassifierCV(LinearSVC(), cv=2),
        GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1]}, cv=2, scoring="f1"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_file_holds_no_pickle_and_loads_by_default(learner, sample, tmp_path, monkeypatch):
    model = ps.BinaryRelevance(learner=learner).fit(sample.X, sample.Y[:, :2])
    model.save(tmp_path / "m")
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.setattr(pickle, name, None)
    loaded = ps.load_model(tmp_path / "m")
    np.testing.assert_array_equal(loaded.predict_proba(sample.X), model.predict_proba(sample.X))


def rewritten(path, change):
    """The model file, with its first estimator's entries passed through ``change``."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    inner, old = io.BytesIO(), zipfile.ZipFile(io.BytesIO(entries["estimators/0"]))
    with old, zipfile.ZipFile(inner, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (entries | {"estimators/0": inner.getvalue()}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("learner", "field", "value"),
    [
        (RandomForestClassifier(2), "left_child", 10**6),
        (RandomForestClassifier(2), "right_child", 0),
        (RandomForestClassifier(2), "feature", 20),
        (HistGradientBoostingClassifier(max_iter=2), "left", 10**6),
        (HistGradientBoostingClassifier(max_iter=2), "feature_idx", 20),
        (KNeighborsClassifier(algorithm="kd_tree"), "idx_end", 10**6),
    ],
)
def test_a_tree_that_points_outside_itself_is_refused(learner, field, value, sample, tmp_path):
    def change(name, data):
        if name.endswith(".npy") and field in (
            (nodes := np.load(io.BytesIO(data))).dtype.names or ()
        ):
            nodes[field][0] = value
            np.save(file := io.BytesIO(), nodes)
            return file.getvalue()
        return data

    ps.PrunedSets(p=9, learner=learner).fit(sample).save(tmp_path / "m")
    with pytest.raises(ps.PywekaError, match=r"damaged.*tree's nodes"):
        ps.load_model(rewritten(tmp_path / "m", change))


@pytest.mark.parametrize("name", ["os.system", "sklearn.metrics._scorer.partial"])
def test_other_code_is_refused(name, sample, tmp_path):
    def change(entry, data):
        if entry != "schema.json":
            return data
        module, _, last = name.rpartition(".")
        return json.dumps(json.loads(data) | {"__module__": module, "__class__": last})

    ps.PrunedSets(learner=GaussianNB()).fit(sample).save(tmp_path / "m")
    with pytest.raises(ps.PywekaError, match=f"{name}, which is not on the allow-list"):
        ps.load_model(rewritten(tmp_path / "m", change))


class Mine(GaussianNB):
    pass


def test_a_learner_of_ones_own_loads_once_it_is_allowed(sample, tmp_path):
    model = ps.PrunedSets(learner=Mine()).fit(sample)
    with pytest.warns(ps.PywekaWarning, match="Mine', which loading does not trust"):
        model.save(tmp_path / "m")
    with pytest.raises(ps.PywekaError, match="Mine, which is not on the allow-list"):
        ps.load_model(tmp_path / "m")
    loaded = ps.load_model(tmp_path / "m", allow=[f"{__name__}.*"])
    np.testing.assert_array_equal(loaded.predict(sample.X), model.predict(sample.X))


def test_what_could_not_be_loaded_is_not_saved(sample, tmp_path):
    learner = make_pipeline(FunctionTransformer(lambda X: X), GaussianNB())
    with pytest.raises(ps.PywekaError, match="Pipeline cannot be written to a model file"):
        ps.PrunedSets(learner=learner).fit(sample).save(tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_imputers_and_voters_load_by_default(sample, tmp_path):
    voters = VotingClassifier(
        [("a", GaussianNB()), ("b", GaussianNB(var_smoothing=1))], voting="soft"
    )
    model = ps.BinaryRelevance(learner=make_pipeline(SimpleImputer(), voters)).fit(sample)
    model.save(tmp_path / "m")
    np.testing.assert_array_equal(
        ps.load_model(tmp_path / "m").predict(sample.X), model.predict(sample.X)
    )


@pytest.mark.parametrize("learner", [SVC(), KNeighborsClassifier()], ids=["SVC", "neighbours"])
def test_a_learner_that_keeps_sparse_rows_loads_and_is_checked(learner, tmp_path):
    def change(name, data):
        if not name.endswith(".npz"):
            return data
        matrix = sparse.load_npz(io.BytesIO(data))
        matrix.indices[:] = 10**8
        sparse.save_npz(file := io.BytesIO(), matrix)
        return file.getvalue()

    X, Y = messages(60)
    model = ps.BinaryRelevance(learner=learner).fit(X, Y)
    model.save(tmp_path / "m")
    np.testing.assert_array_equal(ps.load_model(tmp_path / "m").predict(X), model.predict(X))
    with pytest.raises(ps.PywekaError, match="damaged"):
        ps.load_model(rewritten(tmp_path / "m", change))


def test_the_check_of_trees_stays_out_of_modules():
    """A spline of SciPy 1.18 holds NumPy's module, which leads to every other."""
    module = ModuleType("holds_a_bad_matrix")
    module.matrix = sparse.csr_matrix(([1.0], [7], [0, 1]), (1, 1))
    check_trees([module])
    with pytest.raises(ValueError, match=r"indices|index values"):
        check_trees([module.matrix])
