import csv
from contextlib import nullcontext

import numpy as np
import pytest
from hypothesis import given, strategies as st
from tables import AWKWARD, cells, tables

from pyweka_ps import PywekaError, PywekaWarning, load_csv
from pyweka_ps.data._dataset import features_of

CLEAN = "work,café,size,colour\n1,0,2.7,red\n1,1,1500.5,blue\n0,1,,green\n0,0,-3,red\n"
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def load(write):
    return lambda content, labels=2, **options: load_csv(write(content), labels, **options)


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "thousands": GERMAN.replace("1500", "1.500"),
    "quoted thousands": CLEAN.replace("1500.5", '"1,500.5"'),
    "quoted decimal commas": CLEAN.replace("2.7", '"2,7"').replace("1500.5", '"1500,5"'),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "title": "Notes of 2024\n\n" + CLEAN,
    "padded title": "My notes;;;\n;;;\n" + GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("red\n", "red\n\n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "combining accents": CLEAN.replace("é", "e\u0301"),
    "NA": CLEAN.replace(",,", ",NA,"),
    "words": CLEAN.replace("\n1,", "\nTRUE,").replace("\n0,", "\nno,"),
    "floats": CLEAN.replace("\n1,", "\n1.0,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_sheet(form, load):
    with pytest.warns(match=form) if form == "Windows-1252" else nullcontext():
        data = load(FORMS[form])
    assert (data.label_names, data.Y.tolist()) == (
        ["work", "café"],
        [[1, 0], [1, 1], [0, 1], [0, 0]],
    )
    assert cells(features_of(data)) == {
        "size": [2.7, 1500.5, None, -3],
        "colour": ["red", "blue", "green", "red"],
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("2.7", "2,7"), "line 2: the row has 5 fields"),
        (CLEAN + "Total,4\n", "line 6: the row has 2 fields"),
        (CLEAN.replace("-3", "3 kg"), "line 5: '3 kg' in column 'size' is not a number.*--type"),
        (GERMAN.replace("-3", "3.5"), "line 5: '3.5' in column 'size' is not a number like 1,5"),
        ("a;b;x\n1;0;1,234\n0;1;2,500\n", "line 2: '1,234' .*--decimal"),
        ("a;b;x\n1;0;1.234\n0;1;2.500\n", "line 2: '1.234' .*--decimal"),
        (CLEAN.replace("\n0,0", "\n2,0"), "line 5: '2' in the label column 'work'"),
        (CLEAN.replace("blue", '"blue'), "line 3: a quote is not closed"),
        (CLEAN.replace("size", "work"), "more than one column is named 'work'"),
        (CLEAN.replace("size", ""), "column 3 has no name"),
        (CLEAN + CLEAN, "line 6: the header is repeated"),
        ("1,1,0.5\n0,1,0.7\n", "Add a header row"),
        ("a,b,x\nx,,1\n,x,2\n", "only ticks and empty cells"),
        ("a,b,x\nx,-,1\n-,x,2\n", "'-' could mean off or unknown"),
        ("1.5,2.5,1,0\n2.5,3.5,0,1\n", "Add a header row"),
        ("a,,,b,x\n1,k,1,0,red\n", "column 2 has no name"),
        ("a,b,x\n", "no rows"),
        (b"PK\x03\x04", "workbook"),
    ],
    ids=range(18),
)
def test_faults_and_ambiguities_are_named(content, message, load):
    with pytest.raises(PywekaError, match=f"data.csv: .*{message}"):
        load(content)


def test_options_settle_ambiguities(load):
    content = "a;b;x;zip\n1;0;1,234;007\n0;1;2,500;7\n"
    data = load(content, decimal=",", types={"zip": "nominal"})
    assert cells(features_of(data)) == {"x": [1.234, 2.5], "zip": ["007", "7"]}
    assert load(content, decimal=".").X[:, 0].tolist() == [1234, 2500]


def test_a_column_of_tags(load):
    data = load("x,topics\n1,work; home\n2,\n3,home\n4,?\n", None, tags="topics")
    assert data.label_names == ["home", "work"]
    np.testing.assert_array_equal(data.Y, [[1, 1], [0, 0], [1, 0], [np.nan, np.nan]])


def test_tags_as_pandas_writes_lists(load):
    data = load("""x,t\n1,"['a', 'b c']"\n2,[]\n3,NA\n4,['a']\n""", None, tags="t")
    assert data.label_names == ["a", "b c"]
    np.testing.assert_array_equal(data.Y, [[1, 1], [0, 0], [np.nan, np.nan], [1, 0]])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a;x;y\n1;0.5;1,250\n", {"labels": 1}, "'1,250' in column 'y' is read as thousands"),
        ("Notes, 2024\n" + CLEAN, {}, "Took line 2 for the header"),
        ('x\ta\n"so\t1\nit is 5"\t0\n', {"labels": -1}, "joins lines 2 to 3"),
        ('x,t\n1,"a,b"\n2,a;b\n', {"labels": None, "tags": "t"}, "'a,b' each count as one tag"),
    ],
)
def test_guesses_that_could_be_wrong_get_a_warning(content, options, message, load):
    with pytest.warns(PywekaWarning, match=message):
        load(content, **options)


def test_types_are_guessed(load):
    content = "a,when,other,note\n1,2024-01-02,13/02/2024,call me back today\n"
    content += "0,1970-01-02,3/2/2024,see you at the zoo"
    data = load(content, 1)
    assert [column.kind for column in data.X.header] == ["date", "date", "string"]
    assert data.X[1, 0] == 86_400_000


def test_values_that_differ_only_in_case_get_a_warning(load):
    with pytest.warns(PywekaWarning, match="'colour' holds both 'RED' and 'red'"):
        load(CLEAN.replace("red", "RED", 1))


def test_the_index_that_pandas_writes_is_left_out(load, capsys):
    assert load(",a,x\n0,1,5\n1,0,6\n", 1).X.tolist() == [[5], [6]]
    assert "Left out the first column" in capsys.readouterr().err


TRIMMED = AWKWARD.map(lambda text: f"a{text}b")


@pytest.mark.filterwarnings("ignore:A quote joins")  # A name may look like two rows.
@given(tables(TRIMMED, ("numeric", "nominal")), st.sampled_from(",;\t"), st.sampled_from(".,"))
def test_generated_tables_survive_a_round_trip(tmp_path_factory, table, separator, decimal):
    def text(cell):
        is_number = isinstance(cell, float)
        return repr(float(cell)).replace(".", decimal) if is_number else cell

    path = tmp_path_factory.getbasetemp() / "round.csv"
    labels = [row % 2 for row in range(table.n_rows)]
    columns = {"label": labels} | cells(table)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = zip(*([text(cell) for cell in column] for column in columns.values()), strict=True)
        csv.writer(file, delimiter=separator).writerows([list(columns), *rows])
    types = {column.name: column.kind for column in table.header}
    data = load_csv(path, 1, types=types, separator=separator, decimal=decimal)
    assert (cells(features_of(data)), data.Y[:, 0].tolist()) == (cells(table), labels)


@pytest.mark.parametrize(("separator", "quote"), [("§", '"'), ("；", "«"), (" ", '"')])
def test_any_separator_and_quote(load, separator, quote):
    held = f"a{separator}b\x1c"
    lines = [["a", "b", "x"], ["1", "0", f"{quote}{held}c{quote}"], ["0", "1", "d"]]
    data = load("\n".join(map(separator.join, lines)), separator=separator, quote=quote)
    assert cells(features_of(data)) == {"x": [f"{held}c", "d"]}


def test_a_line_is_named_rightly_below_titles_empty_lines_and_cells_of_several_lines(load):
    content = 'A title\n\na,b,x\n1,0,"one\n\ntwo",,\n\n0,1,"three\nfour"\n1,2,five\n'
    with pytest.raises(PywekaError, match="line 10: '2' in the label column"):
        load(content)


def test_a_note_beside_the_table_is_left_out(load, capsys):
    content = CLEAN.replace("\n", ",,\n").replace("blue,,", "blue,,ask Kim") + ",,,,,later\n"
    assert load(content).X.shape == (4, 2)
    assert "Left out column 6" in capsys.readouterr().err
