"""An estimator from elsewhere: fitting it, and its answers in our form."""

import re
from typing import Any

import numpy as np
from sklearn.base import clone

from .._errors import InputError, warn
from .._table import Array, Values
from ..data import Answers, Columns, Dataset, Examples, read_examples
from ..encoding import Encoder
from ..learning import encoded_for, fit_with_any_seed, form_for, parts_of, weight_parameter
from ..methods import Method, MultiLabelClassifier, WekaFilter, own_predictions, whole_model
from ..model import (
    Estimator,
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
from ._filtered import filters_apart, fit_filters, model_after_filters
from ._single_label import ONE_LABEL_ONLY, copy_for_each_label, has_search, last_step
from ._tuning import TunedCV


class Foreign:
    """Wraps anything with ``fit(X, Y)`` and ``predict(X)``.

    Attributes
    ----------
    wrapper : str or None
        The class that trains a copy of the estimator for each label, if it is a single-label one.
    """

    def __init__(self, estimator: object) -> None:
        check_estimator(estimator)
        self.estimator: Estimator = clone(estimator, safe=False)
        self.wrapper: str | None = None

    def fit(self, data: Dataset, groups: Array | None = None) -> "Foreign":
        form = outside_form(self.estimator)
        prepared = encoded_for(self.estimator, form, read_examples(data, None, None))
        examples = prepared.examples
        ever_on = np.asarray(examples.Y.any(axis=0))
        varies = ever_on & ~examples.Y.all(axis=0)
        with blaming(self.estimator):
            if (wrapped := copy_for_each_label(self.estimator)) is not None:
                self.estimator, self.wrapper = wrapped, type(wrapped).__name__
            labels = self._fit_labels(as_input(examples.table, form), examples, varies, groups)
        self.member = OutsideMember(self.estimator, form, labels, ever_on, varies)
        self.model_ = outside_model(prepared.columns, prepared.encoders, self.member)
        self.label_names_, self.engine_ = self.model_.label_names, self.member.engine
        return self

    def _fit_labels(
        self, X: Input, examples: Examples, varies: Array, groups: Array | None
    ) -> Array:
        """Returns the label of each column that the estimator was given."""
        faults = []
        for labels in self._labels_to_try(varies):
            # scikit-learn takes one column for another kind of problem, so a single label is
            # passed as two equal columns.
            columns = np.resize(labels, max(len(labels), 2))
            Y = examples.Y[:, columns].astype(int, order="C")
            try:
                _fit(self.estimator, X, Y, examples.weights, groups)
                return columns
            except (ValueError, NotImplementedError, TypeError) as fault:
                faults.append(fault)
        if ONE_LABEL_ONLY.search(str(faults[0])):
            cure = (
                "Wrap what it searches in OneVsRestClassifier, or give the study a grid."
                if has_search(self.estimator)
                else "A part of it takes only one label. Replace that part or, for a copy of the "
                "whole for each label, wrap the whole in OneVsRestClassifier."
            )
            raise ValueError(f"{faults[0]} {cure}")
        raise faults[0]

    def _labels_to_try(self, varies: Array) -> list[Array]:
        """All labels, and then only those that vary, since many estimators refuse constant ones."""
        every, varying = np.arange(len(varies)), np.flatnonzero(varies)
        if len(varying) in (0, len(every)):
            return [every]
        # OneVsRestClassifier treats all labels as it does the first, which a constant one misleads.
        if self.wrapper or any(map(_is_one_vs_rest, parts_of(self.estimator))):
            return [varying]
        return [every, varying]

    def answers(self, X: Values) -> Answers:
        """For all rows at once, and with margins as they are."""
        table = self.model_.read(X)
        for encoder in self.model_.encoders:
            table = encoder.encode(table)
        return self.member.answers(table)


def _fit(
    estimator: Estimator, X: Input, Y: Array, weights: Array | None, groups: Array | None
) -> None:
    name = type(estimator).__name__
    takes_groups = groups is not None and "Group" in type(getattr(estimator, "cv", None)).__name__
    extra = {"groups": groups} if takes_groups else {}
    if weights is None or not _fits_with_weights(estimator, X, Y, weights, extra):
        fit_with_any_seed(estimator, X, Y, **extra)
        if weights is not None:
            warn(f"{name} takes no row weights, so it learns without.")
    if np.isnan(getattr(estimator, "best_score_", 0)):
        raise InputError(f"{name} could score no candidate. Check its scoring.")


def _fits_with_weights(
    estimator: Estimator, X: Input, Y: Array, weights: Array, extra: dict[str, Array | None]
) -> bool:
    try:
        if _is_one_vs_rest(estimator):
            return _fits_each_label_with_weights(estimator, X, Y, weights)
        if keyword := weight_parameter(estimator):
            fit_with_any_seed(estimator, X, Y, **{keyword: weights}, **extra)
        return keyword is not None
    except (ValueError, TypeError) as fault:
        if not re.search("sample.weight", str(fault)):
            raise
        return False  # It is a wrapper that takes weights, around an estimator that does not.


def _fits_each_label_with_weights(wrapper: Any, X: Input, Y: Array, weights: Array) -> bool:
    """OneVsRestClassifier passes weights on only under a global setting, so we fit its copies."""
    from sklearn.dummy import DummyClassifier

    inner = wrapper.estimator
    if not (keyword := weight_parameter(inner)):
        return False
    copies = [clone(inner, safe=False) for _ in Y.T]
    for copy, y in zip(copies, Y.T, strict=True):
        fit_with_any_seed(copy, X, y, **{keyword: weights})
    wrapper.set_params(estimator=DummyClassifier()).fit(X, Y)
    wrapper.estimator, wrapper.estimators_ = inner, copies
    return True


def _is_one_vs_rest(estimator: object) -> bool:
    return type(estimator).__name__ == "OneVsRestClassifier"


def trained_model(estimator: Estimator, data: Dataset) -> Model:
    """Train any estimator. Ours is fitted itself, and any other is copied first."""
    filters, estimator = filters_apart(estimator)
    data = fit_filters(filters, data)
    if gives_only_its_models_answers(estimator):
        estimator.fit(data)
        return model_after_filters(filters, whole_model(estimator))
    return model_after_filters(filters, Foreign(estimator).fit(data).model_)


def gives_only_its_models_answers(estimator: object) -> bool:
    method = estimator.estimator if isinstance(estimator, TunedCV) else estimator
    return isinstance(method, Method) and not any(map(own_predictions, (estimator, method)))


def outside_model(columns: Columns, encoders: tuple[Encoder, ...], member: OutsideMember) -> Model:
    recipe = Recipe("", type(member.estimator).__name__, {})
    return Model(columns, encoders, (member,), OwnAnswers(), WinningClass(), recipe)


def outside_form(estimator: object) -> Form:
    is_ours = isinstance(first_step(estimator), MultiLabelClassifier | WekaFilter)
    return "ours" if is_ours else form_for(estimator)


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
    # The last step's class, since a wrapper may show its methods only once it is fitted.
    is_empty = getattr(estimator, "steps", None) == []
    if is_empty or not (
        hasattr(estimator, "fit") and hasattr(type(last_step(estimator)), "predict")
    ):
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
