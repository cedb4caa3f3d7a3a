"""A scikit-learn classifier as a method's learner."""

import warnings
from collections.abc import Sequence
from numbers import Integral

from sklearn.base import BaseEstimator, clone, is_regressor

from .._errors import InputError
from .._settings import Seed
from ..data import Examples
from ..encoding import with_rare_categories_withheld
from ..model import ProblemMember, PythonMember, PythonRows, blaming
from ._estimators import (
    encoded_for,
    fit_with_any_seed,
    form_for,
    input_tag,
    parts_of,
    set_unset_seeds,
    weight_parameter,
)
from ._problem import Problem


def is_python_learner(learner: object) -> bool:
    return hasattr(learner, "fit")


def check_python_learner(learner: object) -> None:
    if isinstance(learner, type):
        raise InputError(f"The learner is a class. Give {learner.__name__}() instead.")
    last = learner.steps[-1][1] if hasattr(learner, "steps") else learner
    has_tags = hasattr(last, "__sklearn_tags__")
    if not hasattr(type(last), "predict") or (has_tags and is_regressor(last)):
        raise InputError(f"The learner {type(last).__name__} is no classifier. Give one.")


class PythonLearner:
    """It trains one problem after another: LIBSVM and LIBLINEAR share a generator among threads."""

    def __init__(self, examples: Examples, learner: BaseEstimator, seed: Seed) -> None:
        check_python_learner(learner)
        with blaming(learner):
            self._template = clone(learner, safe=False)
        if isinstance(seed, Integral):
            set_unset_seeds(self._template, int(seed))
        self._name, self._form = type(learner).__name__, form_for(learner)
        self._Y, weights = examples.Y, examples.weights
        self._weights = None if weights is None or (weights == 1).all() else weights
        if self._weights is not None and not weight_parameter(learner):
            raise InputError(
                f"The learner {self._name} cannot use row weights. Remove them, or choose a "
                "learner whose fit takes sample_weight."
            )
        takes_gaps = any(input_tag(part, "allow_nan", False) for part in parts_of(learner))
        examples = with_rare_categories_withheld(examples)
        self.encoding = encoded_for(learner, self._form, examples, fills_numbers=not takes_gaps)
        self.rows = PythonRows(self.encoding.table, self._form)

    def train(self, problems: Sequence[Problem]) -> list[ProblemMember]:
        if self._form == "texts" and problems[0].parents is not None:
            raise InputError(
                f"A chain adds labels to the features, and its learner {self._name} takes only "
                "texts. Put the vectoriser before the chain, or leave it out."
            )
        return [
            PythonMember(p.labels, p.table, len(p.rows), self._fitted(p), self._form, p.parents)
            for p in problems
        ]

    def _fitted(self, problem: Problem) -> BaseEstimator | None:
        if len(problem.table) == 1:
            return None
        parents = problem.parents
        rows = self.rows if parents is None else self.rows.with_labels(self._Y[:, parents])
        classifier = clone(self._template, safe=False)
        weighted = {}
        if self._weights is not None:
            weighted[str(weight_parameter(classifier))] = self._weights[problem.rows]
        with blaming(classifier), warnings.catch_warnings():
            # Label sets are often that many, and scikit-learn then suspects a regression.
            warnings.filterwarnings("ignore", "The number of unique classes")
            fit_with_any_seed(classifier, rows.take(problem.rows), problem.classes, **weighted)
        return classifier
