"""What all methods share: a declaration goes in, and fitting gives a model."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .. import bridge
from .._errors import InputError
from .._files import PathLike
from .._settings import (
    COMMON,
    LEARNED_THRESHOLDS,
    SMO,
    Candidates,
    LearnerLike,
    Seed,
    Setting,
    generator,
)
from .._table import Array
from ..data import MatrixLike, Rows, read_examples
from ..learning import (
    Problem,
    Trainer,
    check_python_learner,
    fit_tag_rules,
    is_python_learner,
    learn_threshold,
)
from ..model import (
    Chains,
    EachLabel,
    Model,
    ProblemMember,
    Recipe,
    SoftVote,
    Vote,
    WinningClass,
    as_input,
    engine_of,
    threshold_rule,
)
from ._classifier import MultiLabelClassifier
from ._migrations import register_moved_classes, upgrade_unpickled

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

M = TypeVar("M", bound="Method")

_PACKAGE = "pyweka_ps.methods"
BY_SHORT_NAME: dict[str, type["Method"]] = {}

register_moved_classes()


class Method(MultiLabelClassifier):
    """The base of every method. A subclass stores its parameters and makes the problems.

    In ``__init__``, take any of ``threshold``, ``learner``, ``engine``, ``n_jobs`` and
    ``random_state``, which mean the same as in ``EnsemblePrunedSets``. Those that you leave out
    keep their defaults, which for ``threshold`` is 0.5.

    Attributes
    ----------
    short_name : str
        Its name in commands, studies and model files, in any letter case. ``run_study`` knows it
        once the class is imported. A subclass with none of its own is saved as its parent.
    settings : tuple of Count, Number and Choice
        The allowed values of its own parameters.
    combiner : Vote, VoteShare or SoftVote, default=Vote()
        How the members' predictions become scores. Anything else is refused in ``fit``.
    keeps_top_label : bool, default=False
        Whether each row's best label is predicted whatever the threshold.
    tunes_threshold : bool, default=False
        Whether ``TunedCV`` chooses its ``threshold``.
    needs_whole_sets : bool, default=True
        If false, a row with unknown labels is kept. ``make_problems`` sees those as off, and each
        problem is then trained on the rows whose cells for its labels are known.
    draws_labels : bool, default=False
        Whether its seed chooses subsets or orders of the labels. One draw then serves all folds,
        so a study tests it only under ``repeats``.
    version : str, default="1"
        Change it when the results change, so that studies do not reuse their folds.
    """

    short_name: ClassVar[str] = ""
    settings: ClassVar[Sequence[Setting]] = ()
    combiner: ClassVar[Vote] = Vote()
    keeps_top_label: ClassVar[bool] = False
    tunes_threshold: ClassVar[bool] = False
    needs_whole_sets: ClassVar[bool] = True
    draws_labels: ClassVar[bool] = False
    version: ClassVar[str] = "1"

    learner: LearnerLike = SMO
    engine: str = "fast"
    n_jobs: int | None = -1
    random_state: Seed = 0

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith(f"{_PACKAGE}."):
            cls.__module__ = _PACKAGE  # Pickles hold this name, so it must not be a private one.
        if name := vars(cls).get("short_name", "").lower():
            if name in BY_SHORT_NAME and BY_SHORT_NAME[name].__module__ == _PACKAGE:
                raise InputError(f"The short name '{name}' is taken. Give {cls.__name__} another.")
            BY_SHORT_NAME[name] = cls

    def make_problems(self, Y: Array, random: np.random.RandomState) -> list[Problem]:
        """Return a list of ``Problem`` for a boolean Y of shape (n_rows, n_labels).

        Take all random numbers from ``random``. Add a parameter named ``X`` to get the same rows'
        features too, as numbers.
        """
        raise NotImplementedError

    def tuning_grid(self, n_labels: int) -> Candidates:
        """The dicts of parameters that ``TunedCV`` tries, from cheapest to most expensive."""
        return []

    def tuning_stand_in(self) -> "Method":
        """The method on which the grid is searched, if a cheaper one will do."""
        return self

    def check_label_count(self, n_labels: int) -> None:
        """Refuse parameters that cannot work with so many labels. A study asks before it starts."""

    def fit(
        self: M, X: Rows, y: "MatrixLike | None" = None, sample_weight: "ArrayLike | None" = None
    ) -> M:
        """Train the model.

        Parameters
        ----------
        X : array, sparse matrix, DataFrame, Dataset or Instances of shape (n_rows, n_features)
            A DataFrame may be of pandas or Polars. An Arrow table, a list of dicts or a list of
            texts will do too. Columns are read as a file's are. NaN and None are missing. Every
            method that takes ``X`` takes these forms.
        y : array, sparse matrix, DataFrame or list of dicts, of shape (n_rows, n_labels)
            0 and 1, or NaN for unknown. CPS and BM learn from every known cell, and the other
            methods from the rows with no NaN. It may instead be each row's list or set of tag
            names, with None for an untagged row, or one binary column as in scikit-learn. It is not
            needed when X is a ``Dataset`` or ``Instances`` with labels.
        sample_weight : array of shape (n_rows,), optional
            Weka's row weights. Rows of weight 0 are left out. ``fit(data)`` uses the weights of
            its file, but ``fit(data.X, data.Y)`` does not.
        """
        check_settings(self)
        if "_model" in vars(self) and self._model.filters:
            raise InputError(
                f"This model holds the filter '{self._model.filters[0].command}', which a new fit "
                "would lose. Fit a pipeline of WekaFilter and a clone of this estimator."
            )
        return fit_with(self, trainer_for(self, X, y, sample_weight))

    def _learn(self, trainer: Trainer) -> Model:
        """Transform, learn, and then choose the threshold."""
        problems = problems_on(self, trainer)
        members = trainer.learn(problems)
        threshold = getattr(self, "threshold", 0.5)
        if threshold in LEARNED_THRESHOLDS:
            held_out = trainer.out_of_bag_scores(self.combiner, members, problems)
            rows, scores = held_out or trainer.cross_validated_scores(
                self.combiner, members, partial(problems_on, self, trainer), self.random_state
            )
            # A score of 0 is neither a hit nor a false alarm.
            scores = scores * trainer.examples.labels.known[rows]
            cardinality = trainer.Y.sum(axis=1).mean()
            threshold = learn_threshold(
                str(threshold), scores, trainer.Y[rows], cardinality, self.keeps_top_label
            )
        data = trainer.encoding
        rule = threshold_rule(threshold, self.keeps_top_label)
        parts = data.encoders, tuple(members), self.combiner, rule
        tag_rules = fit_tag_rules(trainer.examples.labels, learns_alone=False)
        model = Model(data.columns, *parts, self._recipe(), tag_rules=tag_rules)
        if self._leaves_labels_to_learner(members, trainer.Y.shape[1]):
            return replace(model, combiner=EachLabel(), rule=WinningClass())
        return model

    def _leaves_labels_to_learner(self, members: Sequence[ProblemMember], n_labels: int) -> bool:
        """So BM and CC give the answers of scikit-learn's own wrappers."""
        return (
            is_python_learner(self.learner)
            and getattr(self, "threshold", 0.5) == 0.5
            and type(self.combiner) in (SoftVote, Chains)
            and not self.keeps_top_label
            and sorted(each.labels.tolist() for each in members) == [[j] for j in range(n_labels)]
        )

    def _versions(self, texts: Sequence[str]) -> dict[str, str]:
        """Of what else decides its results, by name. A study stores them with each fold."""
        return {}

    def _recipe(self) -> Recipe:
        # A subclass with no short name of its own is saved as the method that it extends.
        kind = next((c for c in type(self).__mro__ if vars(c).get("short_name")), type(self))
        settings = {name: getattr(self, name) for name in kind._get_param_names()}  # type: ignore[attr-defined]
        if "learner" in settings and not is_python_learner(self.learner):
            settings["learner"] = bridge.command_line(self.learner)
        return Recipe(self.short_name.lower(), type(self).__name__, settings)

    def _adopt(self: M, model: Model) -> M:
        self._model = model
        self.engine_ = engine_of(model)
        self._remember(model.columns)
        return self

    @property
    def model_(self) -> Model:
        """The fitted model."""
        check_is_fitted(self)
        return replace(self._model, recipe=self._recipe())

    @property
    def members_(self) -> list[Any]:
        return list(self.model_.members)

    @property
    def threshold_(self) -> float | str:
        if isinstance(self.model_.combiner, EachLabel):
            return 0.5
        if not hasattr(rule := self.model_.rule, "setting"):
            raise AttributeError(f"{type(self).__name__} has no threshold.")
        return rule.setting

    def predict_proba(self, X: Rows) -> Array:
        """Scores from 0 to 1, of shape (n_rows, n_labels). They are votes, not probabilities."""
        return self.model_.predict_proba(X, self.n_jobs)

    def predict(self, X: Rows) -> Array:
        """The predicted labels: 0 and 1, of shape (n_rows, n_labels)."""
        return self.model_.predict(X, self.n_jobs)

    def save(self, path: PathLike) -> None:
        """Write a model file for ``load_model``."""
        whole_model(self).save(path)

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """In a notebook, a fitted method shows its model, in place of scikit-learn's diagram."""
        if "_model" not in vars(self):
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self.model_._repr_html_()}

    def __getstate__(self) -> dict[str, object]:
        return super().__getstate__() | ({"_model": self.model_} if "_model" in vars(self) else {})

    def __setstate__(self, state: dict[str, object]) -> None:
        super().__setstate__(state)
        upgrade_unpickled(self)


def check_settings(method: Method) -> None:
    for setting in (*COMMON, *method.settings):
        if hasattr(method, setting.name):
            setting.check(getattr(method, setting.name))
    if is_python_learner(method.learner):
        check_python_learner(method.learner)
    if not isinstance(method.combiner, Vote):
        raise InputError(
            f"{type(method).__name__}'s combiner is {method.combiner!r}. Give Vote(), VoteShare() "
            "or SoftVote() from pyweka_ps.model, with the parentheses."
        )


def trainer_for(
    method: Method, X: Rows, y: "MatrixLike | None", sample_weight: "ArrayLike | None"
) -> Trainer:
    examples = read_examples(X, y, sample_weight, method.needs_whole_sets)
    return Trainer(examples, method.learner, method.engine, method.n_jobs, method.random_state)


def fit_with(method: M, trainer: Trainer) -> M:
    trainer.use(method.learner)
    return method._adopt(method._learn(trainer))


def problems_on(method: Method, trainer: Trainer, rows: Array | None = None) -> list[Problem]:
    """The problems of all training rows, or those of some in terms of all."""
    chosen, features = slice(None) if rows is None else rows, {}
    if "X" in inspect.signature(method.make_problems).parameters:
        # A copy, since a method may scale it in place.
        features["X"] = as_input(trainer.numbers.take(np.arange(len(trainer.Y))[chosen]), "dense")
    random = generator(method.random_state)
    problems = method.make_problems(trainer.Y[chosen], random, **features)
    is_chain = isinstance(method.combiner, Chains)
    if any((problem.parents is not None) != is_chain for problem in problems):
        raise InputError(
            f"{type(method).__name__}'s combiner is {type(method.combiner).__name__}, which does "
            "not suit its problems. Chains is for the links of chains, and only it can ask those."
        )
    return problems if rows is None else [each.on(rows) for each in problems]


def own_predictions(estimator: object) -> list[str]:
    """The ways of predicting in which a user's subclass departs from its model."""
    return [
        name
        for name in ("predict", "predict_proba")
        if not getattr(getattr(estimator, name), "__module__", "").startswith("pyweka_ps.")
    ]


def whole_model(estimator: BaseEstimator) -> Model:
    """The model, if it gives all the estimator's answers and so can stand for it in a file."""
    model = estimator.model_
    for each in (estimator, getattr(estimator, "best_estimator_", estimator)):
        if own := own_predictions(each):
            raise InputError(
                f"{type(each).__name__} has its own {own[0]}, which a model file cannot hold, so "
                "it would load with other answers. Save it with pickle or joblib."
            )
    return model
