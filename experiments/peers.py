"""What someone with a file to tag could use instead: tuned scikit-learn models, and LightGBM.

Parameters, the threshold and whether to keep the top label are chosen by 3-fold cross-validation on
the training rows, for each objective apart. The labels' models train on two threads.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, clone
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
Scorer = Callable[[Any], Array]  # A trained peer: it gives rows a score for each label.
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
    spread = np.array([len(column.values) > 2 for column in header])
    if spread.any() and not is_bag(X):
        codes = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(X[:, spread])
        X, X_test = (
            np.c_[each[:, ~spread], codes.transform(each[:, spread])] for each in (X, X_test)
        )
    scale = fit_scaling(X)
    return scale(X), scale(X_test)


def is_bag(X: Any) -> bool:
    return bool((X != 0).sum() < 0.2 * np.prod(X.shape))


def fit_scaling(X: Any) -> Callable[[Any], Any]:
    """TF-IDF for sparse features, and standardisation for dense ones."""
    if is_bag(X):
        X = sparse.csr_matrix(X)
        weighting = TfidfTransformer(use_idf=bool((X.data % 1 == 0).all())).fit(X)
        return lambda rows: weighting.transform(sparse.csr_matrix(rows))
    scaler = StandardScaler().fit(X)
    return lambda rows: scaler.transform(rows).clip(-4, 4) / np.sqrt(rows.shape[1])


def on_threads(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    with threadpool_limits(1):
        return Parallel(THREADS, prefer="threads")(map(delayed(work), items))


def one_a_label(estimator: Any, X: Any, Y: Array, margins: bool) -> Scorer:
    if sparse.issparse(X):
        X = X.sorted_indices()  # Or else each thread would sort the shared rows in place.

    def fit(y: Array) -> Scorer:
        if y.all() or not y.any():
            return lambda rows: np.full(rows.shape[0], 2.0 if y[0] else -2.0)
        fitted = clone(estimator).fit(X, y)
        if margins:
            return fitted.decision_function
        return lambda rows: fitted.predict_proba(rows)[:, 1]

    scorers = on_threads(fit, Y.T)
    return lambda rows: np.column_stack(on_threads(lambda scorer: scorer(rows), scorers))


def logistic(X: Any, Y: Array, C: float) -> Scorer:
    return one_a_label(LogisticRegression(C=C, solver="liblinear"), X, Y, False)


def linear_svm(X: Any, Y: Array, C: float) -> Scorer:
    return one_a_label(LinearSVC(C=C, random_state=0), X, Y, True)


def rbf_svm(X: Any, Y: Array, C: float, gamma: float) -> Scorer:
    """The labels share one Gram matrix, which makes this peer several times faster."""
    scorer = one_a_label(SVC(C=C, kernel="precomputed"), rbf_kernel(X, gamma=gamma), Y, True)
    return lambda rows: scorer(rbf_kernel(rows, X, gamma=gamma))


def extra_trees(X: Any, Y: Array, features: str | float) -> Scorer:
    forest = ExtraTreesClassifier(200, max_features=features, n_jobs=THREADS, random_state=0)
    forest.fit(X, Y)

    def scorer(rows: Any) -> Array:
        votes = forest.predict_proba(rows)
        return np.column_stack([v @ c for v, c in zip(votes, forest.classes_, strict=True)])

    return scorer


def lightgbm(X: Any, Y: Array, leaves: int) -> Scorer:
    from lightgbm import LGBMClassifier

    booster = LGBMClassifier(num_leaves=leaves, min_child_samples=5, n_jobs=1, verbose=-1)
    return one_a_label(booster.set_params(colsample_bytree=0.3), X, Y, False)


@dataclass(frozen=True)
class Peer:
    fit: Callable[..., Scorer]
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


class Trial(NamedTuple):
    measures: dict[str, float]  # Of the held-out rows.
    params: tuple[Any, ...]
    threshold: float
    keep_top: bool


def trials_of(peer: Peer, X: Any, Y: Array) -> list[Trial]:
    warnings.simplefilter("ignore")  # Rare labels do not converge.
    trials = []
    for params in peer.grid:
        held_out = np.empty(Y.shape)
        for inner, outer in KFold(3, shuffle=True, random_state=0).split(Y):
            held_out[outer] = peer.fit(X[inner], Y[inner], *params)(X[outer])
        for rule in product(peer.thresholds, (False, True)):
            trials.append(Trial(measures(Y, decide(held_out, *rule)), params, *rule))
    return trials


def tuned_peer(
    name: str, X: Any, Y: Array, X_test: Any, Y_test: Array, objectives: Sequence[str]
) -> dict[str, float]:
    """Each objective's test score, when tuned for it."""
    peer, Y = PEERS[name], np.asarray(Y) == 1
    trials = trials_of(peer, X, Y)
    result, scores = {}, {}
    for objective in objectives:
        best = max(trials, key=lambda trial: trial.measures[objective])
        if best.params not in scores:
            scores[best.params] = peer.fit(X, Y, *best.params)(X_test)
        predicted = decide(scores[best.params], best.threshold, best.keep_top)
        result[objective] = measures(Y_test, predicted)[objective]
    return result


class TunedPeer(BaseEstimator):
    """A peer as an estimator, for studies. It is tuned for accuracy."""

    def __init__(self, name: str) -> None:
        self.name = name

    def fit(self, X: Array, Y: Array) -> "TunedPeer":
        peer, self.scale_ = PEERS[self.name], fit_scaling(X)
        X, Y = self.scale_(X), Y == 1
        self.best_ = max(trials_of(peer, X, Y), key=lambda trial: trial.measures["accuracy"])
        self.scorer_ = peer.fit(X, Y, *self.best_.params)
        return self

    def decision_function(self, X: Array) -> Array:
        return self.scorer_(self.scale_(X))

    def predict(self, X: Array) -> Array:
        scores = self.decision_function(X)
        return decide(scores, self.best_.threshold, self.best_.keep_top).astype(int)
