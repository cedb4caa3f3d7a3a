"""An empty cell among the tags or labels may mean "no", or that nobody has said."""

import json

import numpy as np
import pytest
from helpers import cli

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
        ([1, 1, 1, 1, 1, 1, 1, 1, 0] * 11, "empty in 11 of 99 rows"),
        ([1] * 400 + [0] * 30, "all 30 rows from line 402 to line 431"),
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


@pytest.mark.parametrize("is_tagged", [[1, 1, 0] * 10, ([1] * 9 + [0]) * 50])
def test_a_few_scattered_rows_have_no_tags_and_are_counted(is_tagged, write, capsys):
    Y = load_csv(write(sheet(is_tagged)), tags="tags").Y
    assert Y.sum(axis=1).tolist() == is_tagged
    said = f"empty in {is_tagged.count(0)} of {len(is_tagged)} rows"
    assert capsys.readouterr().err.count(said) == 1


def test_an_empty_list_among_typed_tags_means_no_tags(write):
    for blank in (None, "unknown"):
        Y = load_csv(write("x,tags\n" + "1,[]\n" * 30 + "2,a\n"), tags="tags", blank=blank).Y
        assert Y.tolist() == [[0]] * 30 + [[1]]


@pytest.mark.parametrize(("on", "off"), [("TRUE", "FALSE"), ("1", "0")])
def test_a_block_of_unticked_checkboxes_is_asked_about(on, off, write):
    tagged, unticked = f"{on},{off},1\n{off},{off},2\n{off},{on},3\n" * 20, f"{off},{off},4\n"
    assert load_csv(write("a,b,size\n" + tagged), 2).Y.sum() == 40
    path = write("a,b,size\n" + tagged + unticked * 30)
    with pytest.raises(PywekaError, match=r"off in all 30 rows from line 62 to line 91.*--blank"):
        load_csv(path, 2)
    assert not np.isnan(load_csv(path, 2, blank="no").Y).any()
    unknown = np.isnan(load_csv(path, 2, blank="unknown").Y).all(axis=1)
    assert unknown.tolist() == [False] * 60 + [True] * 30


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
