"""What a Python estimator takes: the form of its rows, their weights and a seed."""

import re
from contextlib import suppress
from functools import partial

from sklearn.base import BaseEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from .._errors import InputError
from .._table import Array
from ..data import Examples
from ..encoding import DateEncoder, Encoded, Indicators, TextEncoder, encoded
from ..model import Form, Input

_LARGEST_SEED = 2**31 - 1


def parts_of(estimator: object) -> list[object]:
    nested = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [
        estimator,
        *(each for each in nested if hasattr(each, "fit") and not isinstance(each, type)),
    ]


def form_for(estimator: object) -> Form:
    from sklearn.compose import ColumnTransformer

    parts = parts_of(estimator)
    if any(isinstance(part, ColumnTransformer) for part in parts):
        return "frame"
    if not all(input_tag(part, "two_d_array", True) for part in parts):
        return "texts"
    return "sparse" if input_tag(estimator, "sparse", False) else "dense"


def input_tag(estimator: object, name: str, default: bool) -> bool:
    with suppress(AttributeError):  # Something in it has no tags.
        if hasattr(estimator, "__sklearn_tags__"):
            estimator.__sklearn_tags__()  # Where this raises, get_tags may only warn.
            return getattr(get_tags(estimator).input_tags, name)
    return default


def encoded_for(
    estimator: object, form: Form, examples: Examples, fills_numbers: bool = False
) -> Encoded:
    """The examples as ``as_input`` needs them for this form."""
    header = examples.table.header
    if form == "texts" and [column.kind for column in header] != ["string"]:
        raise InputError(
            f"{type(estimator).__name__} takes one column of text, and the data has "
            f"{len(header)} column(s), from '{header[0].name}'. Ignore all but the text, or start "
            "with a ColumnTransformer."
        )
    return as_numbers(examples, fills_numbers) if form in ("dense", "sparse") else encoded(examples)


def as_numbers(examples: Examples, fills_numbers: bool) -> Encoded:
    indicators = partial(Indicators.fit, fills_numbers=fills_numbers)
    return encoded(examples, TextEncoder.fit, DateEncoder.fit, indicators)


def weight_parameter(estimator: object) -> str | None:
    """The keyword by which its ``fit`` takes row weights."""
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        return (name := weight_parameter(last)) and f"{step}__{name}"
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # A search passes it on.
        return weight_parameter(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def set_unset_seeds(estimator: object, seed: int) -> None:
    if hasattr(estimator, "get_params") and hasattr(estimator, "set_params"):
        unset = (name for name, value in estimator.get_params().items() if value is None)
        estimator.set_params(**{n: seed for n in unset if n.split("__")[-1] == "random_state"})


def fit_with_any_seed(estimator: BaseEstimator, X: Input, y: Array, **more: Array | None) -> None:
    """Some libraries count their seeds from 1. They get the largest in place of our default, 0."""
    try:
        estimator.fit(X, y, **more)
    except ValueError as fault:
        given = estimator.get_params() if hasattr(estimator, "get_params") else {}
        zeros = [n for n, value in given.items() if n.endswith("random_state") and value == 0]
        if not (zeros and re.search("random.?state|seed", str(fault), re.IGNORECASE)):
            raise
        estimator.set_params(**dict.fromkeys(zeros, _LARGEST_SEED)).fit(X, y, **more)
