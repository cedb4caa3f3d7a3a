"""One table of a study that stands for several methods, and training sets of several sizes."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from .._errors import InputError, listed
from ..evaluation import Folds, spelled
from ._schema import SweepKeys, checked

_MOST_POINTS = 1000


class Point(NamedTuple):
    """One method of a sweep."""

    values: dict[str, object]
    table: object  # As if the study had given it alone.


def points_of(name: str, table: object) -> dict[str, Point]:
    """By the names that the reports give them. A table with no sweep is one, with no values."""
    if not (isinstance(table, Mapping) and "sweep" in table):
        return {name: Point({}, table)}
    sweep = checked(SweepKeys, {"sweep": table["sweep"]}).sweep
    rest = {key: value for key, value in table.items() if key != "sweep"}
    overrides = rest["on"].values() if isinstance(rest.get("on"), Mapping) else ()
    places = rest, rest.get("params"), rest.get("grid"), *overrides
    given = {key for place in places if isinstance(place, Mapping) for key in place}
    if twice := sorted(given & sweep.keys()):
        raise InputError(f"{listed(twice)} is given, and in the sweep too. Keep one.")
    if math.prod(map(len, sweep.values())) > _MOST_POINTS:
        raise InputError(f"the sweep has over {_MOST_POINTS} points. Give fewer values.")
    points: dict[str, Point] = {}
    for combination in product(*sweep.values()):
        values = dict(zip(sweep, combination, strict=True))
        title = f"{name} {settings_text(values)}"
        if title in points:
            raise InputError(f"the sweep has {settings_text(values)} twice. Keep one.")
        points[title] = Point(values, rest | values)
    return points


def settings_text(values: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={spelled(value)}" for key, value in values.items())


def with_train_size(folds: Folds, share: float, seed: int) -> Folds:
    """Each fold trains on a random share of its rows, which holds those of any smaller share.

    The rows keep their order.
    """
    if share == 1:
        return folds
    splits = []
    for number, (train, test) in enumerate(folds.splits):
        order = np.random.RandomState([seed, number]).permutation(len(train))
        if (n_rows := round(share * len(train))) < 2:
            raise InputError(
                f"train_sizes has {share:g}, which is under two of {len(train):,} rows. Give more."
            )
        splits.append((train[np.sort(order[:n_rows])], test))
    return replace(folds, splits=splits)
