"""An empty cell among the tags or labels may mean "no", or that nobody has said."""

import json

import numpy as np
import pytest
from helpers import cli, data_file

from pyweka_ps import PywekaError, load_csv
from pyweka_ps.study import run_study

NAN = np.nan


def sheet(is_tagged):
    return "x,tags\n" + "".join(f"{n},{'ab'[n % 2] * on}\n" for n, on in enumerate(is_tagged))


@pytest.mark.parametrize(
    ("is_tagged", "said"),
    [
        ([1] * 150 + [0] * 1850, "empty in 1,850 of 2,000 rows"),
        ([1, 0, 0] * 50, "empty in 100 of 150 rows"),
        ([1] * 200 + [0] * 30, "all 30 rows from line 202 to line 231"),
        ([1, 1, 1, 0] * 50 + [1] + [0] * 40 + [1] * 50, "all 40 rows from line 203"),
    ],
)
def test_rows_that_may_be_untagged_are_asked_about(is_tagged, said, write):
    path, n_tagged = write(sheet(is_tagged)), sum(is_tagged)
    with pytest.raises(PywekaError, match=f"{said}.*--blank"):
        load_csv(path, tags="tags")
    assert load_csv(path, tags="tags", blank="no").Y.sum() == n_tagged
    unknown = load_csv(path, tags="tags", blank="unknown").Y
    assert np.isnan(unknown).all(axis=1).tolist() == [not on for on in is_tagged]


def test_scattered_rows_have_no_tags(write):
    is_tagged = np.random.RandomState(0).rand(5000) < 0.55
    Y = load_csv(write(sheet(is_tagged.tolist())), tags="tags").Y
    assert Y.sum(axis=1).tolist() == is_tagged.tolist()
    chinese = load_csv(data_file("feelings-chinese.csv"), tags="tags").Y
    assert (chinese.sum(axis=1) == 0).sum() > 100


def test_an_empty_list_is_a_blank_only_if_no_cell_is_empty(write):
    with pytest.raises(PywekaError, match="empty in 2 of 3 rows"):
        load_csv(write("x,tags\n1,[]\n2,[]\n4,['a']\n"), tags="tags")
    Y = load_csv(write("x,tags\n1,[]\n2,[]\n3,\n4,['a']\n"), tags="tags", blank="unknown").Y
    np.testing.assert_array_equal(Y, [[0], [0], [NAN], [1]])


def test_ticks_and_blanks_are_asked_about(write):
    path = write("a,b,size\nx,,1\n,x,2\n,,3\n?,x,4\n")
    with pytest.raises(PywekaError, match=r"'a' holds only ticks and empty cells.*--blank"):
        load_csv(path, 2)
    np.testing.assert_array_equal(
        load_csv(path, 2, blank="no").Y, [[1, 0], [0, 1], [0, 0], [NAN, 1]]
    )
    untagged = load_csv(path, 2, blank="unknown").Y
    np.testing.assert_array_equal(untagged, [[1, 0], [0, 1], [NAN, NAN], [NAN, 1]])


def test_a_stray_zero_among_ticks_changes_nothing(write):
    path = write("a,b,size\n1,0,1\n0,1,1\n" + "1,,2\n,1,3\n" * 9 + ",,4\n")
    with pytest.raises(PywekaError, match="almost only ticks"):
        load_csv(path, 2)
    Y = load_csv(path, 2, blank="unknown").Y
    np.testing.assert_array_equal(Y, [[1, 0], [0, 1]] * 10 + [[NAN, NAN]])


def test_beside_yes_and_no_a_blank_is_unknown(write):
    path = write("a,b,size\n1,,1\n0,1,2\n,0,3\n")
    for blank in (None, "unknown"):
        np.testing.assert_array_equal(
            load_csv(path, 2, blank=blank).Y, [[1, NAN], [0, 1], [NAN, 0]]
        )
    assert load_csv(path, 2, blank="no").Y.tolist() == [[1, 0], [0, 1], [0, 0]]
    with pytest.raises(PywekaError, match="Give no or unknown"):
        load_csv(path, 2, blank="maybe")


@pytest.mark.filterwarnings("ignore:Left out 80 of 100 rows")
def test_commands_and_studies_take_the_option(write, tmp_path):
    path = write(sheet([1] * 20 + [0] * 80))
    args = "evaluate", path, "--tags", "tags", "--method", "bm", "--cv", 2, "--json"
    assert "--blank" in cli(*args, ok=False).stderr
    assert json.loads(cli(*args, "--blank", "unknown").stdout)["test_rows"] == 20
    data = {"data": str(path), "tags": "tags", "blank": "unknown"}
    study = {"cv": 2, "datasets": {"d": data}, "methods": {"CM": {}}}
    assert [row["rows_made"] for row in run_study(study, tmp_path / "out").rows] == [10, 10]
