"""What the tables and tests must know of a study, whether we ran it or MEKA's Experimenter did."""

from dataclasses import dataclass
from typing import NamedTuple

from ._measures import Measure


class Splits(NamedTuple):
    """Those of one data set."""

    n_folds: int
    test_train_ratio: float


class Seeds(NamedTuple):
    """Those of one method on one data set. Each is run on every fold."""

    n_seeds: int = 1
    draws_labels: bool = False  # Then a lucky seed is lucky on every fold.


@dataclass(frozen=True, eq=False)
class Design:
    title: str
    protocol: str
    names: list[str]  # Of the data sets that the main tables show.
    splits: dict[str, Splits]  # Of those, and of their smaller training sets.
    methods: list[str]
    seeds: dict[tuple[str, str], Seeds]  # By data set and method.
    measures: dict[str, Measure]  # Those that the report shows.
    baselines: list[str]
    corrected: bool
    published: dict[tuple[str, str, str], float]  # By data set, method and measure.
