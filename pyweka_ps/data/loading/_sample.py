"""A small synthetic data set, so that the first run needs no network."""

import numpy as np

from ..._table import Column, Table, binary_column
from ...labels import Labels
from .._dataset import Dataset, make_dataset

_LABELS = ("work", "home", "travel", "money", "health", "urgent")
_THEMES = ((0,), (1,), (0, 5), (0, 2), (0, 2, 3), (1, 3), (1, 4), (2,))
_ROWS = 400
_FEATURES = 20


def make_sample() -> Dataset:
    """A few common label sets with rare variations; each label shifts the features its own way."""
    random = np.random.RandomState(0)
    Y = np.zeros((_ROWS, len(_LABELS)), dtype=bool)
    for row, theme in enumerate(random.randint(len(_THEMES), size=_ROWS)):
        Y[row, list(_THEMES[theme])] = True
    Y |= random.uniform(size=Y.shape) < 0.05
    X = random.normal(scale=1.5, size=(_ROWS, _FEATURES))
    for label in range(len(_LABELS)):
        X[Y[:, label]] += random.normal(size=_FEATURES)
    header = tuple(Column(f"x{number}") for number in range(_FEATURES))
    labels = tuple(map(binary_column, _LABELS))
    return make_dataset("sample (synthetic)", Table(X.round(3), header), Labels(labels, Y))
