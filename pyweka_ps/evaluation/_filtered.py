"""Weka filters at the start of a pipeline. They are fitted apart, so that a model can hold them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from .._errors import InputError
from ..data import Dataset, with_header
from ..learning import parts_of
from ..methods import CalibratedPrunedSets, WekaFilter
from ..model import Estimator, Model


def after_filters(filters: Sequence[WekaFilter], estimator: Estimator) -> Estimator:
    if not filters:
        return estimator
    from sklearn.pipeline import make_pipeline  # Slow to import, and seldom needed.

    return make_pipeline(*filters, estimator)


def filters_apart(estimator: Any) -> tuple[list[WekaFilter], Estimator]:
    """It undoes ``after_filters``."""
    if type(estimator).__module__ != "sklearn.pipeline":
        return [], estimator
    steps = (step for _, step in estimator.steps[:-1])
    filters = list(takewhile(lambda step: type(step) is WekaFilter, steps))
    rest = estimator[len(filters) :] if filters else estimator
    last = rest[0] if filters and len(rest) == 1 else rest
    if any(map(learns_from_labels, filters)) and any(
        isinstance(part, CalibratedPrunedSets) for part in parts_of(last)
    ):
        raise InputError(
            "cps calibrates on rows that it holds out, and a supervised filter would have seen "
            "their labels. It weighs its features itself, so leave that filter out, or use eps."
        )
    return filters, last


def learns_from_labels(step: WekaFilter) -> bool:
    return bool(step._class())


def fit_filters(filters: Sequence[WekaFilter], data: Dataset) -> Dataset:
    """Returns the training rows as they come out."""
    for each in filters:
        table = each._fit(data, None, None)
        data = replace(data, X=with_header(table.values, table.header))
    return data


def filtered(filters: Sequence[WekaFilter], data: Dataset) -> Dataset:
    for each in filters:
        table = each._apply(data)
        data = replace(data, X=with_header(table.values, table.header))
    return data


def model_after_filters(filters: Sequence[WekaFilter], model: Model) -> Model:
    """``model`` has learned from what the fitted filters make."""
    if not filters:
        return model
    *first, last = (each._encoder for each in filters)
    last = last.making_only(model.columns.features) if model.columns.named else last
    given = filters[0]._columns
    columns = replace(model.columns, features=given.features, named=given.named)
    return replace(model, columns=columns, encoders=(*first, last, *model.encoders))


def filters_like(model: Model) -> list[WekaFilter]:
    """Unfitted ones, with the settings of those that the model holds."""
    return [WekaFilter(f.command, by=f.by or None, combine=f.combine) for f in model.filters]
