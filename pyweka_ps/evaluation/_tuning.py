"""The nested tuning protocol of Read, Pfahringer and Holmes (2008), section 3.3."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.utils.validation import check_is_fitted

from .._errors import InputError, UnusableSettingError
from .._files import PathLike
from .._settings import Count, Seed, top_count
from .._table import Array, Csr
from ..data import MatrixLike, Rows
from ..learning import Trainer, decide
from ..methods import (
    Method,
    MultiLabelClassifier,
    check_settings,
    fit_with,
    problems_on,
    trainer_for,
    whole_model,
)
from ..model import Model
from ._compared import compared
from ._measures import accuracy_of
from ._splits import Split, cross_validation

_FIRST_THRESHOLD = 0.5
_OVER_BUDGET = "It, or a cheaper candidate, took longer than the time budget."


@dataclass(frozen=True)
class Trial:
    """One candidate that ``TunedCV`` considered.

    Attributes
    ----------
    params : dict
        Its parameters.
    accuracy : float or None
        Its mean accuracy in the inner folds, or None if it was left out.
    seconds : float
        The time that its folds took.
    left_out : str
        Why it was left out, if it was.
    """

    __module__ = "pyweka_ps.evaluation"  # The name that pickles hold.

    params: dict[str, object]
    accuracy: float | None
    seconds: float = 0.0
    left_out: str = ""


def candidates(method: Method, n_labels: int, max_k: int | None) -> list[dict[str, object]]:
    grid = method.tuning_grid(n_labels)
    if not grid or max_k is None:
        return grid
    return [each for each in grid if each.get("k", 0) <= max_k] or [grid[0] | {"k": max_k}]


def tuned_settings(method: Method) -> list[str]:
    searched = list(next(iter(method.tuning_grid(2)), {}))
    return searched + (["threshold"] if _tunes_threshold(method) else [])


def _top_rule(method: Method) -> str | None:
    """A count of labels is a rule of its own and no threshold, so tuning keeps it."""
    threshold = getattr(method, "threshold", None)
    return threshold if top_count(threshold) else None


def _tunes_threshold(method: Method) -> bool:
    return method.tunes_threshold and not _top_rule(method)


def two_stage_threshold(scores: Array, Y: Array, keep_top: bool) -> float:
    """The best threshold to 0.1, then to 0.01 around that. A tie keeps the earlier one."""

    def merit(hundredths: int) -> float:
        return accuracy_of(compared(Y, decide(scores, hundredths / 100, keep_top)))

    coarse = max(range(0, 101, 10), key=merit)
    return max([coarse, *range(max(coarse - 5, 0), min(coarse + 5, 100) + 1)], key=merit) / 100


class InnerFolds:
    """Held-out scores of candidates. Problems that were met before are not trained again."""

    def __init__(self, trainer: Trainer, splits: Sequence[Split]) -> None:
        self.trainer = trainer
        self.splits = splits
        self.n_fits = 0
        self._scores: dict[Hashable, Csr] = {}

    def scores(self, method: Method, fold: int) -> Array:
        train, test = self.splits[fold]
        self.trainer.use(method.learner)
        problems = problems_on(method, self.trainer, train)
        fingerprints = (problem.fingerprint() for problem in problems)
        key = (fold, self.trainer.learner_key, method.combiner, *fingerprints)
        if key not in self._scores:
            scores = self.trainer.scores(method.combiner, self.trainer.learn(problems), test)
            self._scores[key] = sparse.csr_matrix(scores)
            self.n_fits += 1
        return self._scores[key].toarray()

    def trial(self, method: Method, params: dict[str, object], budget: float) -> Trial:
        started = time.perf_counter()
        accuracies = []
        rule = _top_rule(method) or _FIRST_THRESHOLD
        for fold, (_, test) in enumerate(self.splits):
            try:
                predicted = decide(self.scores(method, fold), rule, method.keeps_top_label)
            except UnusableSettingError as fault:
                return Trial(params, None, time.perf_counter() - started, str(fault))
            accuracies.append(
                accuracy_of(compared(self.trainer.examples.labels.take(test).matrix(), predicted))
            )
            if (seconds := time.perf_counter() - started) > budget:
                return Trial(params, None, seconds, _OVER_BUDGET)
        return Trial(params, float(np.mean(accuracies)), seconds)

    def threshold(self, method: Method) -> float:
        keep_top = method.keeps_top_label
        best = [
            two_stage_threshold(
                self.scores(method, fold),
                self.trainer.examples.labels.take(test).matrix(),
                keep_top,
            )
            for fold, (_, test) in enumerate(self.splits)
        ]
        return round(float(np.mean(best)), 10)


class TunedCV(MetaEstimatorMixin, MultiLabelClassifier):
    """Choose a method's parameters, then its threshold, by cross-validation on the training rows.

    Both are chosen by accuracy, as in section 3.3 of the 2008 paper. A ``threshold`` such as
    "top-3" is kept, and any other is replaced.

    Parameters
    ----------
    estimator : Method
        The method to tune. It declares its own candidates.
    cv : int, default=5
        The number of inner folds.
    time_budget : float or None, default=3600
        Seconds for one candidate's folds. The first that takes longer is left out, and so are all
        more expensive ones. The cheapest usable one is always kept. With None, the search is the
        same on any machine.
    max_k : int or None, default=None
        RAkEL's largest k.
    random_state : int, RandomState or None, default=0
        Seeds the inner folds.

    Attributes
    ----------
    best_estimator_ : Method
        The method with the chosen settings, trained on all rows.
    best_params_ : dict
        The chosen settings.
    trials_ : list of Trial
        Every candidate, in order, with its accuracy or the reason why it was left out.
    n_fits_ : int
        The number of models trained in the inner folds. Identical problems share one.
    refit_seconds_ : float
        The time to train ``best_estimator_``.

    Notes
    -----
    These are the candidates, from cheapest to most expensive:

    - PS: ``p`` from 5 to 1, each with A1, A2, A3, B3, B2 and B1 (the strategy, then ``b``).
    - EPS: the same. As in the paper, each is scored on a single PS model.
    - AlgL: the same, each with ``min_size`` 4, 3 and 2.
    - RAkEL: ``k`` from 2 to ``max_k``, scored at threshold 0.5. With more than 14 labels, ``k``
      rises in steps of 2.
    - RM and ECC have only a threshold.

    A tie goes to the cheaper candidate. One that cannot be trained, such as a ``p`` that prunes
    every label set, is skipped. Each fold's threshold is searched in steps of 0.1, and then in
    steps of 0.01 around the best. The folds' thresholds are averaged.

    Examples
    --------
    >>> from pyweka_ps import PrunedSets, TunedCV, load_dataset
    >>> data = load_dataset("sample")
    >>> search = TunedCV(PrunedSets()).fit(data.X, data.Y)
    >>> len(search.trials_), sorted(search.best_params_)
    (30, ['b', 'p', 'strategy'])
    """

    __module__ = "pyweka_ps.evaluation"

    def __init__(
        self,
        estimator: Method,
        *,
        cv: int = 5,
        time_budget: float | None = 3600,
        max_k: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.estimator = estimator
        self.cv = cv
        self.time_budget = time_budget
        self.max_k = max_k
        self.random_state = random_state

    def fit(
        self, X: Rows, y: "MatrixLike | None" = None, sample_weight: ArrayLike | None = None
    ) -> "TunedCV":
        """Tune and train. The arguments are those of the methods' ``fit``."""
        check_tuning(self)
        method = clone(self.estimator)
        trainer = trainer_for(method, X, y, sample_weight)
        grid = candidates(method, trainer.Y.shape[1], self.max_k)
        has_threshold = _tunes_threshold(method)
        folds = InnerFolds(trainer, self._splits(len(trainer.Y)) if grid or has_threshold else [])
        self.trials_ = self._search(clone(method.tuning_stand_in()), grid, folds)
        self.best_params_ = _best(self.trials_)
        if has_threshold:
            self.best_params_ = _best_with_threshold(method, self.trials_, folds)
        self.n_fits_ = folds.n_fits
        started = time.perf_counter()
        self.best_estimator_ = fit_with(method.set_params(**self.best_params_), trainer)
        self.refit_seconds_ = time.perf_counter() - started
        for name in ("classes_", "n_features_in_", "feature_names_in_", "label_names_"):
            self.__dict__.pop(name, None)
            if hasattr(method, name):
                setattr(self, name, getattr(method, name))
        return self

    def _splits(self, n_rows: int) -> Sequence[Split]:
        if n_rows < self.cv:
            raise InputError(
                f"Tuning needs {self.cv} folds, but there are {n_rows} sample(s) to train on. "
                "Use more rows, or do not tune."
            )
        return cross_validation(n_rows, self.cv, self.random_state)

    def _search(
        self, method: Method, grid: list[dict[str, object]], folds: InnerFolds
    ) -> list[Trial]:
        trials: list[Trial] = []
        for params in grid:
            if trials and trials[-1].left_out == _OVER_BUDGET:
                trials.append(Trial(params, None, left_out=_OVER_BUDGET))
                continue
            has_fallback = any(trial.accuracy is not None for trial in trials)
            budget = self.time_budget if has_fallback and self.time_budget is not None else np.inf
            check_settings(method.set_params(**params))
            trials.append(folds.trial(method, params, budget))
        return trials

    @property
    def model_(self) -> Model:
        """The fitted model of ``best_estimator_``."""
        check_is_fitted(self)
        return self.best_estimator_.model_

    def predict(self, X: Rows) -> Array:
        """The labels that ``best_estimator_`` predicts."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    def predict_proba(self, X: Rows) -> Array:
        """The scores of ``best_estimator_``."""
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    def save(self, path: PathLike) -> None:
        """Write the chosen model for ``load_model``."""
        whole_model(self).save(path)


class SharingTunedCV(TunedCV):
    """Reuses the search before it if that was the very same, as PS's and EPS's are on one fold."""

    _last: ClassVar[dict[str, list[Trial]]] = {}

    def __init__(self, estimator: Method, data_key: str, tuning: dict[str, Any]) -> None:
        super().__init__(estimator, **tuning)
        self.data_key = data_key
        self.tuning = tuning

    def _search(
        self, method: Method, grid: list[dict[str, object]], folds: InnerFolds
    ) -> list[Trial]:
        if not grid:
            return []
        fixed = method.get_params() | grid[0] | {"n_jobs": None}
        key = repr((self.data_key, self.tuning, type(method), fixed, grid))
        trials = self._last.get(key) or super()._search(method, grid, folds)
        self._last.clear()
        self._last[key] = trials
        return trials


def check_tuning(search: TunedCV) -> None:
    if not isinstance(search.estimator, Method):
        raise InputError("TunedCV tunes pyweka_ps's methods. For others, use GridSearchCV.")
    check_settings(search.estimator)
    Count("cv", least=2).check(search.cv)
    Count("max_k", least=1, optional=True).check(search.max_k)
    budget = search.time_budget
    if not (budget is None or (isinstance(budget, Real) and float(budget) >= 0)):
        raise InputError(f"time_budget must be a number of seconds, not {budget!r}.")


def _best_with_threshold(
    method: Method, trials: list[Trial], folds: InnerFolds
) -> dict[str, object]:
    """What was best for a stand-in may not work for the method, and then the next best does."""
    while True:
        params = _best(trials)
        try:
            return params | {"threshold": folds.threshold(method.set_params(**params))}
        except UnusableSettingError as fault:
            if not trials:
                raise
            trials = [trial for trial in trials if trial.params != params]
            trials.append(Trial(params, None, 0, str(fault)))


def _best(trials: list[Trial]) -> dict[str, object]:
    """The most accurate candidate; the cheapest on a tie."""
    usable = [trial for trial in trials if trial.accuracy is not None]
    if trials and not usable:
        raise InputError(f"No candidate works on the inner folds. {trials[-1].left_out}")
    return dict(max(usable, key=lambda trial: trial.accuracy or 0).params) if usable else {}
