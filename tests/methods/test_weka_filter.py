"""Weka's filters as a step, beside its own FilteredClassifier and Mulan's selection."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import cli, data_file, error_of, halves, python, real
from meka_helpers import PACKAGE, java, meka_scores, write_for_meka
from samples import messages
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import pyweka_ps as ps
from pyweka_ps import PywekaError, WekaFilter, load_model
from pyweka_ps.evaluation import evaluate_fold, trained_model
from pyweka_ps.meka import export_model, import_model
from pyweka_ps.methods import estimator_of

UNSUPERVISED, SUPERVISED = (f"weka.filters.{un}supervised.attribute." for un in ("un", ""))
GAIN = 'AttributeSelection -E InfoGainAttributeEval -S "Ranker -N 10"'
pytestmark = pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")


def inside(command, learner):
    quoted = command.replace('"', '\\"')
    return f'FilteredClassifier -F "{quoted}" -W {learner}'


@pytest.mark.parametrize(
    ("name", "command", "learner"),
    [
        ("flags", UNSUPERVISED + "Discretize -B 4", "NaiveBayes"),
        ("flags", UNSUPERVISED + "NominalToBinary", "Logistic"),
        ("flags", UNSUPERVISED + "Remove -R 1-3", "J48"),
        ("music", UNSUPERVISED + "PrincipalComponents -R 0.8", "NaiveBayes"),
        ("music", UNSUPERVISED + "Discretize -F -B 3", "SMO"),
        ("medical", UNSUPERVISED + "RemoveUseless", "NaiveBayes"),
    ],
)
def test_an_unsupervised_filter_equals_filtered_classifier(name, command, learner):
    train, test = halves(real(name), 190)
    ours = make_pipeline(WekaFilter(command), ps.BinaryRelevance(learner=learner))
    wekas = ps.BinaryRelevance(learner=inside(command, learner))
    scores = [each.fit(train.X, train.Y).predict_proba(test.X) for each in (ours, wekas)]
    np.testing.assert_array_equal(*scores)
    assert scores[0].std() > 0.05


@pytest.mark.parametrize("command", ["Discretize", GAIN, "AttributeSelection"])
def test_a_supervised_filter_equals_filtered_classifier_by_label_set_and_on_one_label(command):
    train, test = halves(real("music"), 400)
    command = SUPERVISED + command
    for by, method, Y in [
        ("label_set", ps.LabelPowerset(scores_from="distribution"), train.Y),
        ("label", ps.BinaryRelevance(), train.Y[:, :1]),
    ]:
        ours = make_pipeline(WekaFilter(command, by=by), method.set_params(learner="NaiveBayes"))
        wekas = clone(method).set_params(learner=inside(command, "NaiveBayes"))
        scores = [each.fit(train.X, Y).predict_proba(test.X) for each in (ours, wekas)]
        np.testing.assert_array_equal(*scores)


def test_words_equal_filtered_classifier_and_the_model_holds_no_text():
    (X, Y), new = messages(), messages(30, seed=1)[0]
    X, new = X[["text", "size"]], new[["text", "size"]]
    ours = make_pipeline(WekaFilter("StringToWordVector", by="label_set"), ps.LabelPowerset())
    wekas = ps.LabelPowerset(learner=inside("StringToWordVector", "SMO"))
    np.testing.assert_array_equal(*(each.fit(X, Y).predict_proba(new) for each in (ours, wekas)))
    passing = make_pipeline(WekaFilter("Standardize"), ps.BinaryRelevance())
    model = trained_model(passing, ps.Dataset("d", X, Y))
    model.predict(new)
    for text in (*X["text"].dropna()[:20], *new["text"].dropna()):
        assert text.encode() not in model.to_bytes()


@pytest.mark.slow
def test_columns_are_ranked_as_mulan_ranks_them():
    files = data_file("emotions-train.arff"), data_file("emotions.xml")
    lines = (line.split(" ", 1) for line in java("RankInMulan", *files).stdout.splitlines())
    mulans = {words[0]: json.loads(words[1]) for words in lines if words[-1].startswith("[")}
    data = ps.load_arff(files[0])
    ways = {"max": {}, "avg": {"combine": "mean"}, "min": {"combine": "min"}}
    for name, settings in (ways | {"sets": {"by": "label_set"}}).items():
        kept = WekaFilter(GAIN, **{"by": "label"} | settings).fit(data).get_feature_names_out()
        scores = dict(zip(data.feature_names, mulans[name], strict=True))
        assert [scores[each] for each in kept] == sorted(scores.values(), reverse=True)[:10]


def test_by_label_keeps_each_distinct_column():
    data = real("music")
    for command in ("AttributeSelection", "supervised.attribute.Discretize -R 1-2"):
        alone = [
            WekaFilter(command, by="label").fit_transform(data.X, data.Y[:, [j]]) for j in range(6)
        ]
        distinct = {(c.name, c.values) for each in alone for c in each.header}
        joined = WekaFilter(command, by="label").fit_transform(data.X, data.Y)
        assert {(c.name.partition(" for ")[0], c.values) for c in joined.header} == distinct
        assert len({c.name for c in joined.header}) == len(distinct) > alone[0].shape[1]


def test_an_unknown_label_is_a_missing_class(sample):
    Y = np.array(sample.Y, dtype=float)
    Y[::3] = np.nan
    for by in ("label", "label_set"):
        partly = WekaFilter(GAIN, by=by)
        assert partly.fit_transform(sample.X, Y).shape == (400, 10)
        known = ~np.isnan(Y[:, 0])
        whole = WekaFilter(GAIN, by=by).fit(sample.X[known], Y[known])
        assert set(partly.get_feature_names_out()[:3]) == set(whole.get_feature_names_out()[:3])


def test_it_has_scikit_learns_habits(sample):
    from weka.filters import Filter

    frame = sample.to_frame(labels=False)
    step = WekaFilter("Discretize -B 4").fit(frame)
    wrapped = WekaFilter(Filter(classname=UNSUPERVISED + "Discretize", options=["-B", "4"]))
    expected = step.transform(frame[frame.columns[::-1]])
    assert [(c.name, c.kind) for c in expected.header] == [(n, "nominal") for n in frame.columns]
    for other in (clone(wrapped).fit(frame), pickle.loads(pickle.dumps(wrapped.fit(frame)))):
        np.testing.assert_array_equal(other.transform(frame), expected)
    shown = step.set_output(transform="pandas").transform(frame)
    assert all(isinstance(kind, pd.CategoricalDtype) for kind in shown.dtypes)
    assert sparse.issparse(WekaFilter("NonSparseToSparse").fit_transform(sample.X))
    classes = np.array(["a", "b", "c"])[sample.Y[:, 0] + sample.Y[:, 1]]
    single = make_pipeline(WekaFilter(GAIN), LogisticRegression()).fit(sample.X, classes)
    assert single.score(sample.X, classes) > 0.6
    grid = {"wekafilter__filter": ["Remove -R 2-last", "Standardize"]}
    search = GridSearchCV(make_pipeline(WekaFilter(""), ps.PrunedSets()), grid, cv=2)
    assert search.fit(sample.X, sample.Y).best_params_ == {"wekafilter__filter": "Standardize"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("Magic", "cannot be made"),
        ("Discretize -B many", "not a number"),
        ("Discretize -Z", "Illegal options: -Z"),
        ("Resample", "changes the rows"),
        ("MultiFilter -F weka.filters.unsupervised.instance.Randomize", "changes the rows"),
        ("Remove -R first-last", "leaves no column"),
        ("AddID", "order of the rows"),
        ("Remove -R 99", "The filter 'Remove -R 99'"),
    ],
)
def test_a_bad_filter_gets_one_line(command, message):
    assert message in error_of(cli("evaluate", "sample", "--filter", command, "--cv", 2, ok=False))


def test_a_fold_fits_the_filter_on_its_training_rows_alone():
    """Among noise, columns that were chosen on all rows would predict far better than chance."""
    random = np.random.RandomState(0)
    train, test = halves(ps.Dataset("d", random.rand(120, 1500), random.rand(120, 2) < 0.5))
    best = WekaFilter('AttributeSelection -E CorrelationAttributeEval -S "Ranker -N 40"')
    method = ps.BinaryRelevance(learner="NaiveBayes")
    result = evaluate_fold(make_pipeline(best, method), train, test)
    np.testing.assert_array_equal(result.model.predict(test.X), result.predicted)
    leaky = clone(best).fit(np.r_[train.X, test.X], np.r_[train.Y, test.Y])
    leaked = method.fit(leaky.transform(train.X), train.Y).predict(leaky.transform(test.X))
    assert result.metrics["hamming_loss"] > 0.4 > 0.3 > (leaked != test.Y).mean()


@pytest.mark.slow
@pytest.mark.parametrize(
    "method",
    [
        ("--method", "ps", "--learner", "NaiveBayes"),
        ("--method", "rakel"),
        ("--estimator", "sklearn.linear_model.LogisticRegression"),
    ],
)
def test_a_saved_model_holds_its_filters_in_meka_too(method, tmp_path):
    train, test = halves(real("flags"))
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    filters = "--filter", "Discretize -B 4", "--filter", GAIN
    said = cli("train", files[0], *method, *filters, "-o", tmp_path / "m").stdout
    assert f"Filter:    {GAIN}, by label set" in said
    model = load_model(tmp_path / "m")
    args = *method, *filters, "--test", files[1], "--json"
    figures = [
        cli("evaluate", *each).stdout
        for each in [(files[0], *args), (tmp_path / "m", files[1], "--json")]
    ]
    assert len({json.loads(each)["metrics"]["accuracy"] for each in figures}) == 1
    assert model.explain(test.X[:1])
    with pytest.raises(PywekaError, match="a new fit would lose"):
        model.fit(train)
    export_model(model, tmp_path / "m.model")
    alone = {} if "--estimator" in method else {"PYWEKA_PS_PYTHON": "/no/python"}
    (scores,) = meka_scores("", files[1], tmp_path / "m.model", **alone)
    np.testing.assert_array_equal(scores > 0.5, model.predict(test.X))
    np.testing.assert_array_equal(import_model(tmp_path / "m.model").predict(test.X), scores > 0.5)


@pytest.mark.slow
def test_meka_trains_a_pipeline_of_a_filter_and_a_method(sample, tmp_path):
    path = write_for_meka(tmp_path / "d.arff", sample)
    steps = (
        '[{estimator="pyweka_ps.WekaFilter", filter="Discretize"}, {estimator="pyweka_ps.RAkEL"}]'
    )
    command = f"{PACKAGE}PyEstimator -estimator sklearn.pipeline.Pipeline -param "
    command += json.dumps(f"steps={steps}")
    (scores,) = meka_scores(path, path, command)
    expected = make_pipeline(WekaFilter("Discretize"), ps.RAkEL()).fit(sample.X, sample.Y)
    np.testing.assert_array_equal(scores > 0.5, expected.predict(sample.X))


@pytest.mark.filterwarnings("default::pyweka_ps.PywekaWarning")
def test_a_filter_that_runs_expressions_opens_only_if_it_is_allowed(tmp_path):
    args = "--method", "bm", "--filter", "MathExpression -E A*2", "-o", tmp_path / "m"
    assert "will not open as it is" in cli("train", "sample", *args).stderr
    with pytest.raises(PywekaError, match="MathExpression, which is not on the allow-list"):
        load_model(tmp_path / "m")
    assert load_model(tmp_path / "m", allow=["weka.**"]).predict(ps.load_dataset("sample")).any()


def test_cps_takes_no_filter_that_has_seen_the_labels_of_its_held_out_rows():
    args = "evaluate", "sample", "--cv", 2, "--json", "--filter", "Remove -R last", "--filter"
    for command, method in ((GAIN, "eps"), ("Standardize", "cps")):
        result = json.loads(cli(*args, command).stdout)
        assert (result["method"], result["filters"]) == (method, ["Remove -R last", command])
    assert "calibrates on rows" in error_of(cli(*args, GAIN, "--method", "cps", ok=False))
    assert cli(*args, GAIN, "--filter-by", "label").stdout  # The class is not for Remove.


@pytest.mark.parametrize("command", ["Remove -R last", "Copy -R last"])
def test_the_class_is_never_taken_for_a_feature(command, sample):
    with pytest.raises(PywekaError, match="in place of 'last'"):
        WekaFilter(command, by="label_set").fit(sample)


def test_a_frame_keeps_its_index_and_a_class_may_be_missing(sample):
    frame = sample.to_frame(labels=False).iloc[::-3]
    classes = pd.Series(np.where(sample.Y[::-3, 0], "a", "b"), dtype=object).mask(
        lambda y: y.index < 5
    )
    step = WekaFilter(GAIN).set_output(transform="pandas")
    for output in (step.fit_transform(frame, classes), step.transform(frame)):
        pd.testing.assert_frame_equal(output, frame[output.columns])
    with pytest.raises(PywekaError, match="y has fractions"):
        step.fit(frame, np.linspace(0, 1, len(frame)))


def test_a_model_of_texts_is_explained_through_its_filter():
    data, new = ps.Dataset("d", *messages()), messages(2, seed=1)[0]
    plain = ps.BinaryRelevance(learner="NaiveBayes")
    model = trained_model(make_pipeline(WekaFilter("AllFilter"), clone(plain)), data)
    assert estimator_of(model).explain(new) == plain.fit(data).explain(new)


@pytest.mark.slow
def test_dates_pass_unchanged_in_any_time_zone():
    code = """
    import pandas as pd, pyweka_ps as ps
    X = pd.DataFrame({"at": pd.to_datetime(["2024-01-01 00:00", "2024-03-10 02:30"])})
    for by in (None, "label_set"):
        step = ps.WekaFilter("AllFilter", by=by).set_output(transform="pandas")
        print(step.fit(X, [[0], [1]]).transform(X)["at"].tolist() == X["at"].tolist())
    """
    assert python(code, TZ="America/New_York").stdout.split() == ["True", "True"]
