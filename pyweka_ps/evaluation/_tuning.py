"""The nested tuning protocol of Read, Pfahringer and Holmes (2008), section 3.3."""

import time
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils.validation import check_is_fitted

from .._errors import InputError, UnusableSettingError
from .._files import PathLike
from .._table import Array
from ..methods import EnsemblePrunedSets, LabelClustering, LabelRanking, PrunedSets, RAkEL
from ..methods._base import Method, MultiLabelClassifier
from ..methods._checks import check_count
from ..methods._thresholds import decide
from ..methods._training import Trainer
from ._folds import Split, cross_validation
from ._measures import accuracy

_P_VALUES = (5, 4, 3, 2, 1)
_STRATEGIES = (("A", 1), ("A", 2), ("A", 3), ("B", 3), ("B", 2), ("B", 1))
_MIN_SIZES = (4, 3, 2)
_FEW_LABELS = 14
_FIRST_THRESHOLD = 0.5
_THRESHOLDED = (EnsemblePrunedSets, LabelRanking, RAkEL)
_OVER_BUDGET = "It, or a cheaper candidate, took longer than the time budget."

Settings = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One candidate: its mean inner accuracy, or None and the reason why it was left out."""

    params: Settings
    accuracy: float | None
    seconds: float = 0.0
    left_out: str = ""


def candidates(method: Method, n_labels: int, max_k: int | None) -> list[Settings]:
    """The paper's grid, from cheap to dear."""
    pruning = [{"p": p, "strategy": s, "b": b} for p in _P_VALUES for s, b in _STRATEGIES]
    if isinstance(method, PrunedSets | EnsemblePrunedSets):
        return pruning
    if isinstance(method, LabelClustering):
        return [{"min_size": size} | each for each in pruning for size in _MIN_SIZES]
    if isinstance(method, RAkEL):
        most = min(n_labels, max_k or n_labels)
        return [{"k": k} for k in range(min(2, most), most + 1, 2 if n_labels > _FEW_LABELS else 1)]
    return []


def tuned_settings(method: Method) -> list[str]:
    searched = list(next(iter(candidates(method, 2, None)), {}))
    return searched + (["threshold"] if isinstance(method, _THRESHOLDED) else [])


def two_stage_threshold(scores: Array, Y: Array, keep_top: bool) -> float:
    """The best threshold to 0.1, then to 0.01 around that. A tie keeps the earlier one."""

    def merit(hundredths: int) -> float:
        return accuracy(Y, decide(scores, hundredths / 100, keep_top))

    coarse = max(range(0, 101, 10), key=merit)
    return max([coarse, *range(max(coarse - 5, 0), min(coarse + 5, 100) + 1)], key=merit) / 100


class InnerFolds:
    """Held-out scores of candidates. Problems that were met before are not trained again."""

    def __init__(self, trainer: Trainer, splits: list[Split]) -> None:
        self.trainer = trainer
        self.splits = splits
        self.n_fits = 0
        self._scores: dict[tuple[Any, ...], Any] = {}

    def scores(self, method: Method, fold: int) -> Array:
        train, test = self.splits[fold]
        problems = method._problems_on(self.trainer.Y, train)
        key = (fold, method._vote, *(problem.fingerprint() for problem in problems))
        if key not in self._scores:
            scores = self.trainer.scores(method._vote, self.trainer.learn(problems), test)
            self._scores[key] = sparse.csr_matrix(scores)
            self.n_fits += 1
        return self._scores[key].toarray()

    def trial(self, method: Method, params: Settings, budget: float) -> Trial:
        started = time.perf_counter()
        accuracies = []
        for fold, (_, test) in enumerate(self.splits):
            try:
                predicted = decide(self.scores(method, fold), _FIRST_THRESHOLD)
            except UnusableSettingError as fault:
                return Trial(params, None, time.perf_counter() - started, str(fault))
            accuracies.append(accuracy(self.trainer.Y[test], predicted))
            if (seconds := time.perf_counter() - started) > budget:
                return Trial(params, None, seconds, _OVER_BUDGET)
        return Trial(params, float(np.mean(accuracies)), seconds)

    def threshold(self, method: Method) -> float:
        keep_top = method._vote.keep_top
        best = [
            two_stage_threshold(self.scores(method, fold), self.trainer.Y[test], keep_top)
            for fold, (_, test) in enumerate(self.splits)
        ]
        return round(float(np.mean(best)), 10)


class TunedCV(MetaEstimatorMixin, MultiLabelClassifier):
    """Choose a method's parameters, then its threshold, by cross-validation on the training rows.

    PS, EPS, AlgL, RM and RAkEL get the papers' grids. CM and BM have nothing to tune.

    Parameters
    ----------
    estimator : one of this package's methods
    cv : int, default=5
    time_budget : float or None, default=3600
        Seconds for one candidate's folds. The first that takes longer is left out, with all dearer
        ones; the cheapest usable one is always kept. None makes the search repeatable anywhere.
    max_k : int or None, default=None
        RAkEL's largest k.
    random_state : int, RandomState or None, default=0
        Seeds the inner folds.

    Attributes
    ----------
    best_estimator_ : the method with the chosen settings, trained on all rows
    best_params_ : dict
    trials_ : list of Trial
        Every candidate, in order, with its accuracy or the reason why it was left out.
    n_fits_ : int
        Models trained in the inner folds.
    refit_seconds_ : float

    Examples
    --------
    >>> from pyweka_ps import load_dataset
    >>> data = load_dataset("sample")
    >>> search = TunedCV(PrunedSets()).fit(data.X, data.Y)
    >>> len(search.trials_), sorted(search.best_params_)
    (30, ['b', 'p', 'strategy'])
    """

    def __init__(
        self,
        estimator: Method,
        *,
        cv: int = 5,
        time_budget: float | None = 3600,
        max_k: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.cv = cv
        self.time_budget = time_budget
        self.max_k = max_k
        self.random_state = random_state

    def _check_settings(self) -> None:
        if not isinstance(self.estimator, Method):
            raise InputError("TunedCV tunes pyweka_ps's methods. For others, use GridSearchCV.")
        self.estimator._check_settings()
        check_count("cv", self.cv, least=2)
        if self.max_k is not None:
            check_count("max_k", self.max_k, least=1)
        budget = self.time_budget
        if not (budget is None or (isinstance(budget, Real) and float(budget) >= 0)):
            raise InputError(f"time_budget must be a number of seconds, not {budget!r}.")

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> "TunedCV":
        """Tune and train. The arguments are those of the methods' ``fit``."""
        self._check_settings()
        method = clone(self.estimator)
        trainer = method._trainer(X, y, sample_weight)
        grid = candidates(method, trainer.Y.shape[1], self.max_k)
        has_threshold = isinstance(method, _THRESHOLDED)
        folds = InnerFolds(trainer, self._splits(len(trainer.Y)) if grid or has_threshold else [])
        self.trials_ = self._search(_stand_in(method), grid, folds)
        self.best_params_ = _best(self.trials_)
        if has_threshold:
            self.best_params_["threshold"] = folds.threshold(method.set_params(**self.best_params_))
        self.n_fits_ = folds.n_fits
        started = time.perf_counter()
        self.best_estimator_ = method.set_params(**self.best_params_)._fit(trainer)
        self.refit_seconds_ = time.perf_counter() - started
        for name in ("classes_", "n_features_in_", "feature_names_in_", "label_names_"):
            self.__dict__.pop(name, None)
            if hasattr(method, name):
                setattr(self, name, getattr(method, name))
        return self

    def _splits(self, n_rows: int) -> list[Split]:
        if n_rows < self.cv:
            raise InputError(
                f"Tuning needs {self.cv} folds, but there are {n_rows} sample(s) to train on. "
                "Use more rows, or do not tune."
            )
        return cross_validation(n_rows, self.cv, self.random_state)

    def _search(self, method: Method, grid: list[Settings], folds: InnerFolds) -> list[Trial]:
        trials: list[Trial] = []
        for params in grid:
            if trials and trials[-1].left_out == _OVER_BUDGET:
                trials.append(Trial(params, None, left_out=_OVER_BUDGET))
                continue
            has_fallback = any(trial.accuracy is not None for trial in trials)
            budget = self.time_budget if has_fallback and self.time_budget is not None else np.inf
            trials.append(folds.trial(method.set_params(**params), params, budget))
        return trials

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    def save(self, path: PathLike) -> None:
        """Write the chosen model for ``load_model``."""
        check_is_fitted(self)
        self.best_estimator_.save(path)


def _stand_in(method: Method) -> Method:
    """The method whose parameters are searched. EPS takes those that suit a single PS."""
    if isinstance(method, EnsemblePrunedSets):
        return PrunedSets(learner=method.learner, engine=method.engine)
    return clone(method)


def _best(trials: list[Trial]) -> Settings:
    """The most accurate candidate; the cheapest on a tie."""
    usable = [trial for trial in trials if trial.accuracy is not None]
    if trials and not usable:
        raise InputError(f"No candidate works on the inner folds. {trials[-1].left_out}")
    return dict(max(usable, key=lambda trial: trial.accuracy or 0).params) if usable else {}
