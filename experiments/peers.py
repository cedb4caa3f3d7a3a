"""What someone with a file to tag could use instead: tuned scikit-learn models, and LightGBM.

Parameters, the threshold and whether to keep the top label are chosen by 3-fold cross-validation on
the training rows, for each objective apart. The labels' models train on two threads.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold
from sklearn.pipeline import make_union
from sklearn.preprocessing import OneHotEncoder, StandardScaler, normalize
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from pyweka_ps import Dataset
from pyweka_ps.data import plain
from pyweka_ps.evaluation import measures

Array = NDArray[Any]
OBJECTIVES = ("accuracy", "f1_micro", "exact_match")
THREADS = 2
MARGINS, CHANCES = np.linspace(-1, 0.3, 27), np.linspace(0.05, 0.7, 27)


def prepare(train: Dataset, test: Dataset) -> tuple[Any, Any]:
    header = train.X.header
    X, X_test = plain(train.X), plain(test.X)
    if header[0].kind == "string":
        texts = [[d.X.header[0].values[int(code)] for code in d.X[:, 0]] for d in (train, test)]
        words = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True)
        letters = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(2, 5), min_df=2, sublinear_tf=True
        )
        both = make_union(words, letters)
        return normalize(both.fit_transform(texts[0])), normalize(both.transform(texts[1]))
    if (X != 0).sum() < 0.2 * np.prod(X.shape):
        X, X_test = sparse.csr_matrix(X), sparse.csr_matrix(X_test)
        weighting = TfidfTransformer(use_idf=bool((X.data % 1 == 0).all())).fit(X)
        return weighting.transform(X), weighting.transform(X_test)
    spread = np.array([len(column.values) > 2 for column in header])
    if spread.any():
        codes = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(X[:, spread])
        X, X_test = (
            np.c_[each[:, ~spread], codes.transform(each[:, spread])] for each in (X, X_test)
        )
    scaler = StandardScaler().fit(X)
    X, X_test = (scaler.transform(each).clip(-4, 4) / np.sqrt(X.shape[1]) for each in (X, X_test))
    return X, X_test


def one_a_label(estimator: Any, X: Any, Y: Array, X_test: Any, margins: bool) -> Array:
    if sparse.issparse(X):
        X = X.sorted_indices()  # Or else each thread would sort the shared rows in place.

    def scores(y: Array) -> Array:
        if y.all() or not y.any():
            return np.full(X_test.shape[0], 2.0 if y[0] else -2.0)
        fitted = clone(estimator).fit(X, y)
        return fitted.decision_function(X_test) if margins else fitted.predict_proba(X_test)[:, 1]

    with threadpool_limits(1):
        return np.column_stack(Parallel(THREADS, prefer="threads")(map(delayed(scores), Y.T)))


def logistic(X: Any, Y: Array, X_test: Any, C: float) -> Array:
    return one_a_label(LogisticRegression(C=C, solver="liblinear"), X, Y, X_test, False)


def linear_svm(X: Any, Y: Array, X_test: Any, C: float) -> Array:
    return one_a_label(LinearSVC(C=C, random_state=0), X, Y, X_test, True)


def rbf_svm(X: Any, Y: Array, X_test: Any, C: float, gamma: float) -> Array:
    """The labels share one Gram matrix, which makes this peer several times faster."""
    gram, test_gram = rbf_kernel(X, gamma=gamma), rbf_kernel(X_test, X, gamma=gamma)
    return one_a_label(SVC(C=C, kernel="precomputed"), gram, Y, test_gram, True)


def extra_trees(X: Any, Y: Array, X_test: Any, features: str | float) -> Array:
    forest = ExtraTreesClassifier(200, max_features=features, n_jobs=THREADS, random_state=0)
    votes = forest.fit(X, Y).predict_proba(X_test)
    return np.column_stack([v @ c for v, c in zip(votes, forest.classes_, strict=True)])


def lightgbm(X: Any, Y: Array, X_test: Any, leaves: int) -> Array:
    from lightgbm import LGBMClassifier

    booster = LGBMClassifier(num_leaves=leaves, min_child_samples=5, n_jobs=1, verbose=-1)
    return one_a_label(booster.set_params(colsample_bytree=0.3), X, Y, X_test, False)


@dataclass(frozen=True)
class Peer:
    scores: Callable[..., Array]
    grid: list[tuple[Any, ...]]
    thresholds: Array


PEERS = {
    "Logistic": Peer(logistic, [(1,), (10,), (100,)], CHANCES),
    "Linear SVM": Peer(linear_svm, [(0.1,), (0.3,), (1,), (3,)], MARGINS),
    "RBF SVM": Peer(rbf_svm, list(product((1, 3, 10), (0.5, 1, 2))), MARGINS),
    "Extra trees": Peer(extra_trees, [("sqrt",)], CHANCES),
    "LightGBM": Peer(lightgbm, [(15,)], CHANCES),
}


def decide(scores: Array, threshold: float, keep_top: bool) -> Array:
    return (scores > threshold) | (keep_top & (scores == scores.max(axis=1, keepdims=True)))


def run_peer(
    name: str, train: Dataset, test: Dataset, objectives: Sequence[str] = OBJECTIVES
) -> dict[str, float]:
    X, X_test = prepare(train, test)
    return tuned_peer(name, X, train.Y, X_test, test.Y, objectives)


def tuned_peer(
    name: str, X: Any, Y: Array, X_test: Any, Y_test: Array, objectives: Sequence[str]
) -> dict[str, float]:
    """Each objective's test score, when tuned for it."""
    warnings.simplefilter("ignore")  # Rare labels do not converge.
    peer, Y = PEERS[name], np.asarray(Y) == 1
    trials = []
    for params in peer.grid:
        held_out = np.empty(Y.shape)
        for inner, outer in KFold(3, shuffle=True, random_state=0).split(Y):
            held_out[outer] = peer.scores(X[inner], Y[inner], X[outer], *params)
        for rule in product(peer.thresholds, (False, True)):
            trials.append((measures(Y, decide(held_out, *rule)), params, rule))
    result, final = {}, {}
    for objective in objectives:
        _, params, rule = max(trials, key=lambda trial: trial[0][objective])
        if params not in final:
            final[params] = peer.scores(X, Y, X_test, *params)
        result[objective] = measures(Y_test, decide(final[params], *rule))[objective]
    return result
