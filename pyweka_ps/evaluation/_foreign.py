"""An estimator from elsewhere: fitting it, and its answers in our form."""

from collections.abc import Iterator

import numpy as np
from sklearn.base import clone

from .._errors import InputError, warn
from .._estimator import Estimator
from .._table import Array, Values
from ..data import Answers, Columns, Dataset, Examples, read_examples
from ..learning import encoded_for, form_for, parts_of, weight_parameter
from ..methods import Method, MultiLabelClassifier, own_predictions, whole_model
from ..model import (
    Encoder,
    Form,
    Input,
    Model,
    OutsideMember,
    OwnAnswers,
    Recipe,
    WinningClass,
    as_input,
    blaming,
)
from ._tuning import TunedCV


class Foreign:
    """Wraps anything with ``fit(X, Y)`` and ``predict(X)``."""

    def __init__(self, estimator: object) -> None:
        check_estimator(estimator)
        self.estimator: Estimator = clone(estimator, safe=False)

    def fit(self, data: Dataset, groups: Array | None = None) -> "Foreign":
        form = outside_form(self.estimator)
        examples, encoders = encoded_for(self.estimator, form, read_examples(data, None, None))
        ever_on = np.asarray(examples.Y.any(axis=0))
        self._varies = ever_on & ~examples.Y.all(axis=0)
        with blaming(self.estimator):
            labels = self._fit_some_way(as_input(examples.table, form), examples, groups)
        self.member = OutsideMember(self.estimator, form, labels, ever_on, self._varies)
        self.model_ = outside_model(examples.columns, encoders, self.member)
        self.label_names_, self.engine_ = self.model_.label_names, self.member.engine
        return self

    def _fit_some_way(self, X: Input, examples: Examples, groups: Array | None) -> Array:
        """Returns the label of each column that the estimator was given."""
        given, faults = self.estimator, []
        for estimator, labels in self._ways():
            self.estimator = estimator
            # scikit-learn takes one column for another kind of problem, so a single label is
            # passed as two equal columns.
            columns = np.resize(labels, max(len(labels), 2))
            try:
                self._fit(X, examples, columns, groups)
                return columns
            except (ValueError, NotImplementedError, TypeError) as fault:
                faults.append(fault)
        if _searches(given) and "1d array" in str(faults[0]):
            cure = "Wrap what it searches in OneVsRestClassifier, or give the study a grid."
            raise ValueError(f"{faults[0]} {cure}")
        raise faults[0]

    def _ways(self) -> Iterator[tuple[Estimator, Array]]:
        """The estimators and labels to try in turn.

        First the given estimator gets all labels. Then constant labels are left out of its
        training. Last, a copy of it is trained for each label.
        """
        given, varying = self.estimator, np.flatnonzero(self._varies)
        yield given, np.arange(len(self._varies))
        if 0 < len(varying) < len(self._varies):
            yield given, varying
        # A search for each label would score its candidates by another measure.
        if len(varying) and not _searches(given) and hasattr(given, "__sklearn_tags__"):
            from sklearn.multiclass import OneVsRestClassifier

            yield OneVsRestClassifier(given), varying

    def _fit(self, X: Input, examples: Examples, labels: Array, groups: Array | None) -> None:
        estimator, name = self.estimator, type(self.estimator).__name__
        keyword = None if examples.weights is None else weight_parameter(estimator)
        extra: dict[str, Array | None] = {keyword: examples.weights} if keyword else {}
        if groups is not None and "Group" in type(getattr(estimator, "cv", None)).__name__:
            extra["groups"] = groups
        estimator.fit(X, examples.Y[:, labels].astype(int, order="C"), **extra)
        if np.isnan(getattr(estimator, "best_score_", 0)):
            raise InputError(f"{name} could score no candidate. Check its scoring.")
        if examples.weights is not None and keyword is None:
            warn(f"{name} takes no row weights, so it learns without.")

    def answers(self, X: Values) -> Answers:
        """For all rows at once, and with margins as they are."""
        table = self.model_.read(X)
        for encoder in self.model_.encoders:
            table = encoder.encode(table)
        return self.member.answers(table)


def trained_model(estimator: Estimator, data: Dataset) -> Model:
    """Train any estimator. Ours is fitted itself, and any other is copied first."""
    if gives_only_its_models_answers(estimator):
        estimator.fit(data)
        return whole_model(estimator)
    return Foreign(estimator).fit(data).model_


def gives_only_its_models_answers(estimator: object) -> bool:
    method = estimator.estimator if isinstance(estimator, TunedCV) else estimator
    return isinstance(method, Method) and not any(map(own_predictions, (estimator, method)))


def outside_model(columns: Columns, encoders: tuple[Encoder, ...], member: OutsideMember) -> Model:
    recipe = Recipe("", type(member.estimator).__name__, {})
    return Model(columns, encoders, (member,), OwnAnswers(), WinningClass(), recipe)


def outside_form(estimator: object) -> Form:
    return (
        "ours" if isinstance(first_step(estimator), MultiLabelClassifier) else form_for(estimator)
    )


def first_step(estimator: object) -> object:
    """What sees the rows first, inside pipelines, searches and other wrappers."""
    if isinstance(estimator, MultiLabelClassifier):
        return estimator
    inner = estimator.steps[0][1] if hasattr(estimator, "steps") else None
    inner = getattr(estimator, "estimator", inner)
    return first_step(inner) if hasattr(inner, "fit") else estimator


def check_estimator(estimator: object) -> None:
    if isinstance(estimator, type):
        raise InputError(f"{estimator.__name__} is a class. Give {estimator.__name__}() instead.")
    if not (hasattr(estimator, "fit") and hasattr(_last_step(estimator), "predict")):
        raise InputError(
            f"This {type(estimator).__name__} is no classifier. Give one with fit and predict."
        )
    try:
        clone(estimator, safe=False)
    except Exception as fault:
        raise InputError(
            f"{type(estimator).__name__} cannot be copied ({fault}). Its __init__ must store each "
            "parameter unchanged, under its own name."
        ) from fault


def _searches(estimator: object) -> bool:
    grids = "param_grid", "param_distributions"
    return any(hasattr(part, name) for part in parts_of(estimator) for name in grids)


def _last_step(estimator: object) -> type | None:
    """Its class, since a wrapper may show its methods only once it is fitted."""
    steps = getattr(estimator, "steps", None)
    if steps is None:
        return type(estimator)
    return _last_step(steps[-1][1]) if steps else None
