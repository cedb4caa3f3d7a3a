"""The fast engine against stock SMO. Every comparison is exact."""

import pickle
from contextlib import contextmanager

import numpy as np
import pytest
from helpers import halves, real
from hypothesis import given, settings, strategies as st
from samples import messages
from scipy import sparse

from pyweka_ps import BinaryRelevance, EnsemblePrunedSets, LabelPowerset, PrunedSets, RAkEL, bridge
from pyweka_ps._table import Column
from pyweka_ps.bridge._jvm import java_class
from pyweka_ps.bridge._transfer import to_numpy
from pyweka_ps.data import read_for_prediction, with_header
from pyweka_ps.model import rows_held

KERNELS = [
    '-K "PolyKernel -E 2"',
    '-K "PolyKernel -E 1 -L"',
    '-K "PolyKernel -E 3 -L -C -1"',
    '-K "RBFKernel -G 0.5"',
    '-K "RBFKernel -G 2 -C 7"',
    '-K "RBFKernel -G 2 -C 101"',  # Its buckets overflow, but few enough to be tracked.
    '-K "RBFKernel -G 1 -C 0"',
    '-K "RBFKernel -G 1 -C -1"',
]


def weights_of(smo, but=None):
    return [
        {i: w for i, w in zip(to_numpy(indices), to_numpy(weights), strict=True) if i != but}
        for row in zip(smo.sparseIndices(), smo.sparseWeights(), strict=True)
        for indices, weights in zip(*row, strict=True)
        if indices is not None
    ]


def hidden(java, name):
    field = java.getClass().getDeclaredField(name)
    field.setAccessible(True)
    return field.get(java)


def our_coefficients(smo):
    return [list(hidden(pair, "coefficients")) for pair in hidden(hidden(smo, "member"), "pairs")]


def stock_coefficients(smo):
    """Each pair's signed multipliers, in the order in which it sums its support vectors."""
    pairs = []
    for machine in (each for row in hidden(smo, "m_classifiers") for each in row if each):
        supports, signs, alphas = (
            hidden(machine, name) for name in ("m_supportVectors", "m_class", "m_alpha")
        )
        pairs.append([])
        index = supports.getNext(-1)
        while index != -1:
            pairs[-1].append(signs[index] * alphas[index])
            index = supports.getNext(index)
    return pairs


def assert_same_machines(ours, theirs):
    assert theirs.getClass().getName() == "weka.classifiers.functions.SMO"
    assert [list(row) for row in ours.bias()] == [list(row) for row in theirs.bias()]
    # Stock SMO also sums a weight for the class attribute, which it never uses.
    if weights := weights_of(theirs, but=hidden(theirs, "m_classIndex")):
        assert weights_of(ours) == weights
    else:
        assert our_coefficients(ours) == stock_coefficients(theirs) != []


def answers(model, X):
    table = bridge.JavaTable(read_for_prediction(X, model.model_.columns, "model"))
    members = [member._trained for member in model.members_]
    rows = [np.arange(table.n_rows)] * len(members)
    return [
        [answer.tolist() for answer in bridge.predict(members, table, rows, soft, 2)]
        for soft in (False, True)
    ]


def assert_same(method, settings, X, Y, X_test, weights=None, n_jobs=2):
    fast = method(**settings, n_jobs=n_jobs).fit(X, Y, weights)
    stock = method(**settings, engine="stock").fit(X, Y, weights)
    assert (fast.engine_, stock.engine_) == ("fast", "stock")
    for ours, theirs in zip(fast.members_, stock.members_, strict=True):
        if len(ours.table) > 1:
            assert_same_machines(ours.classifier.jobject, theirs.classifier.jobject)
    assert answers(fast, X_test) == answers(stock, X_test)
    np.testing.assert_array_equal(fast.predict_proba(X_test), stock.predict_proba(X_test))


@pytest.mark.parametrize(
    ("name", "rows", "p"),
    [
        ("scene", 600, 2),
        ("yeast", 700, 3),
        ("medical", None, 5),
        ("enron", 900, 3),
        ("reuters", 1500, 8),
        ("flags", None, 0),
    ],
)
def test_real_data(name, rows, p):
    train, test = halves(real(name), rows)
    assert_same(PrunedSets, {"p": p}, train.X, train.Y, test.X)


@pytest.mark.parametrize("options", [*KERNELS, "-M", "-M -V 3", '-M -K "RBFKernel -G 1"', "-N 1"])
@pytest.mark.parametrize("name", ["music", "flags"])
def test_kernels_and_calibration_on_real_data(name, options):
    train, test = halves(real(name))
    assert_same(PrunedSets, {"p": 5, "learner": f"SMO {options}"}, train.X, train.Y, test.X)


def test_the_rbf_cache_evicts_as_wekas_does():
    train, test = real("yeast").take(slice(1300)), real("yeast").take(slice(1300, 1400))
    learner = 'SMO -K "RBFKernel -G 0.5"'
    assert_same(BinaryRelevance, {"learner": learner}, train.X, train.Y[:, :1], test.X)


@pytest.mark.parametrize("method", [EnsemblePrunedSets, BinaryRelevance, RAkEL])
def test_ensembles(method):
    train, test = halves(real("flags"))
    settings = {} if method is BinaryRelevance else {"n_estimators": 3}
    assert_same(method, settings, train.X, train.Y, test.X)


def awkward_data(seed):
    """Missing values, duplicate rows, constant columns, nominals and weights, in random mixes."""
    random = np.random.RandomState(seed)
    n, d = random.randint(6, 50), random.randint(1, 40)
    X = random.normal(size=(n + 15, d)).round(random.choice([0, 1, 12]))
    if random.rand() < 0.5:
        X = abs(X)
    X *= random.rand(*X.shape) < random.choice([0.1, 0.4, 1])
    header = [Column(f"c{j}") for j in range(d)]
    for j in np.flatnonzero(random.rand(d) < random.choice([0, 0.3, 1])):
        count = random.randint(1, 5)
        header[j] = Column(f"c{j}", "nominal", tuple("abcd"[:count]))
        X[:, j] = random.randint(count, size=len(X))
    X[:n, random.rand(d) < 0.15] = 0
    if header[-1].kind == "numeric" and random.rand() < 0.3:
        X[:n, -1] = 2.5
    X[random.rand(*X.shape) < random.choice([0, 0.1, 0.6])] = np.nan
    X[random.randint(n, size=4)] = X[random.randint(n, size=4)]
    Y = random.randint(2, size=(n, random.randint(1, 4)))
    Y[:2, 0] = 0, 1
    weights = [None, random.uniform(0.01, 3, n), random.choice([0, 0.1, 0.3, 2], n)][seed % 3]
    if weights is not None:
        weights[:2] = 0.1
    X = with_header(sparse.csr_matrix(X) if random.rand() < 0.5 else X, tuple(header))
    return X[:n], Y, X, weights


@settings(max_examples=250)
@given(
    st.integers(0, 10**6),
    st.sampled_from([0.01, 1, 30]),
    st.integers(0, 2),
    st.sampled_from(["", "-W 7", "-L 0.05 -P 1e-6"]),
    st.integers(1, 9),
)
def test_awkward_data(seed, c, scaling, more, threads):
    learner = f"SMO -C {c} -N {scaling} {more}"
    assert_same(LabelPowerset, {"learner": learner}, *awkward_data(seed), n_jobs=threads)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6), st.sampled_from(["", *KERNELS]), st.sampled_from(["", "-M", "-M -V 2"])
)
def test_awkward_data_with_kernels_and_calibration(seed, kernel, calibration):
    *data, weights = awkward_data(seed)
    if calibration and weights is not None:
        weights = 100 * weights  # Weka's Logistic refuses a total below 1.
    assert_same(LabelPowerset, {"learner": f"SMO {kernel} {calibration}"}, *data, weights)


@contextmanager
def java_property(name, value):
    system = java_class("java.lang.System")
    system.setProperty(f"pywekaps.{name}", str(value))
    try:
        yield
    finally:
        system.clearProperty(f"pywekaps.{name}")


def forms_of_pairs(model):
    pairs = hidden(hidden(model.members_[0].classifier.jobject, "member"), "pairs")
    return {pairs[at].getClass().getSimpleName() for at in (0, len(pairs) - 1)}


@settings(max_examples=120)
@given(st.integers(0, 10**6), st.sampled_from([0.01, 1, 30]), st.integers(0, 2))
@pytest.mark.slow
def test_pairs_kept_as_support_vectors_on_awkward_data(seed, c, scaling):
    *data, weights = awkward_data(seed)
    chosen = {"learner": f"SMO -C {c} -N {scaling}"}
    with java_property("alwaysDual", True):
        assert_same(LabelPowerset, chosen, *data, weights)
        model = LabelPowerset(**chosen).fit(*data[:2], weights)
    loaded = pickle.loads(pickle.dumps(model))
    assert forms_of_pairs(model) == forms_of_pairs(loaded) == {"DualPair"}
    assert answers(model, data[2]) == answers(loaded, data[2])


def test_pairs_kept_as_support_vectors_settle_ties_as_weka_does():
    """Between classes of a row or two, whole numbers of words give many outputs of 0."""
    train, test = halves(real("enron"), 160)
    with java_property("alwaysDual", True):
        assert_same(LabelPowerset, {}, train.X, train.Y, test.X)


def test_a_model_of_many_classes_is_saved_as_its_support_vectors():
    data = real("enron")
    model = LabelPowerset().fit(data.take(slice(800)))
    loaded = pickle.loads(pickle.dumps(model))
    assert forms_of_pairs(model) == forms_of_pairs(loaded) == {"DualPair"}
    assert answers(model, data.X[-60:]) == answers(loaded, data.X[-60:])
    assert loaded.model_.to_bytes() == model.model_.to_bytes()
    assert rows_held(model.model_) == rows_held(loaded.model_) != "it holds no training row"


def test_but_a_model_of_texts_as_its_weights():
    X, Y = messages(60)
    with java_property("alwaysDual", True):
        model = LabelPowerset().fit(X, Y)
    loaded = pickle.loads(pickle.dumps(model))
    assert (forms_of_pairs(model), forms_of_pairs(loaded)) == ({"DualPair"}, {"LinearPair"})
    assert answers(model, X) == answers(loaded, X)
    assert rows_held(loaded.model_) == "it holds no training row"


@pytest.mark.parametrize("size", [0, 50_000])
@pytest.mark.parametrize("name", ["music", "medical"])
def test_a_small_cache_changes_nothing(name, size):
    train, test = halves(real(name), 500)
    with java_property("cacheBytes", size):
        assert_same(PrunedSets, {"p": 5}, train.X, train.Y, test.X)


@pytest.mark.parametrize(
    "learner", ["J48", "SMO -K Puk", "SMO -K NormalizedPolyKernel", "SMO -no-checks"]
)
def test_what_is_not_covered_runs_on_stock_weka(sample, learner):
    model = PrunedSets(p=20, learner=learner).fit(sample.X, sample.Y)
    assert model.engine_ == "stock"
    assert model.score(sample.X, sample.Y) > 0.4


def test_the_number_of_threads_changes_nothing(sample):
    one, *others = (
        EnsemblePrunedSets(n_jobs=n).fit(sample).predict_proba(sample.X)
        for n in (1, 2, 7, -1, None)
    )
    for other in others:
        np.testing.assert_array_equal(one, other)
    assert (EnsemblePrunedSets(random_state=1).fit(sample).predict_proba(sample.X) != one).any()
