import numpy as np
import pytest

from pyweka_ps._table import binary_column
from pyweka_ps.labels import Labels

Y = np.array([[1, 0], [np.nan, 1], [np.nan, np.nan]])


def test_a_matrix_comes_back_as_it_was():
    labels = Labels.of(Y)
    np.testing.assert_array_equal(labels.matrix(), Y)
    assert labels.is_whole.tolist() == [True, False, False]
    assert labels.is_tagged.tolist() == [True, True, False]
    assert labels.off.tolist() == [[False, True], [False, False], [False, False]]


def test_rows_with_no_unknown_cell_are_integers_again():
    first = Labels.of(Y).take(np.array([0]))
    assert first.are_all_known and first.matrix().dtype == int


@pytest.mark.parametrize("rows", [slice(None), slice(1)])
def test_a_new_label_is_off_only_in_rows_that_are_wholly_known(rows):
    header = tuple(map(binary_column, ("label1", "new", "label0")))
    expected = np.array([[0, 0, 1], [1, np.nan, np.nan], [np.nan] * 3])
    np.testing.assert_array_equal(Labels.of(Y[rows]).under(header).matrix(), expected[rows])
