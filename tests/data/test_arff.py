import bz2
import gzip
import pickle
from contextlib import nullcontext

import arff
import numpy as np
import pytest
from helpers import INPUTS, data_file
from hypothesis import given, strategies as st
from scipy import sparse
from tables import cells, tables

from pyweka_ps import PrunedSets, PywekaError, PywekaWarning, load_arff
from pyweka_ps._read_options import ReadOptions
from pyweka_ps.data import open_source
from pyweka_ps.data._dataset import features_of
from pyweka_ps.io import write_arff
from pyweka_ps.io.formats import _decoding

CLEAN = (INPUTS / "clean.arff").read_text(encoding="utf-8")
OUTCOMES = [line.split("\t") for line in (INPUTS / "expected.tsv").read_text().splitlines()[1:]]


def assert_is_clean(data):
    assert data.label_names == ["work", "home", "café"]
    assert data.Y.T.tolist() == [
        [1, 1, 0, 1, 1, 0, 1, 0],
        [0, 1, 0, 0, 1, 0, 1, 0],
        [0, 0, 1, 0, 0, 1, 1, 0],
    ]
    assert cells(features_of(data)) == {
        "size": [2.7, 1.5, 0, 3.25, 1, 0.5, 2, 0],
        "colour": ["red", "blue", "green", "red", "blue", "green", "blue", "red"],
    }
    assert data.weights is None


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, *args, **options):
        path = tmp_path / "data.arff"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_arff(path, *args, **options)

    return write_and_load


@pytest.mark.parametrize(("name", "outcome"), OUTCOMES)
def test_files_as_people_save_them(name, outcome):
    if outcome == "same":
        with pytest.warns(match="Windows-1252") if name == "latin1.arff" else nullcontext():
            assert_is_clean(load_arff(INPUTS / name))
    else:
        with pytest.raises(PywekaError, match=f"{name}: .*{outcome.removeprefix('error: ')}"):
            load_arff(INPUTS / name)


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(CLEAN.encode()),
        f"\ufeff{CLEAN}".encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("{0,1}", "numeric"),
        CLEAN.rstrip(),
        CLEAN.replace("2.7,red", "2.7,red % a,,b"),
    ],
    ids=range(7),
)
def test_more_forms_of_the_clean_file(content, load):
    assert_is_clean(load(content))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3.25,red", "3.25", "line 11: the row has 4 values for 5 columns"),
        ("3.25,red", ",3.25,red", "line 11: a field is empty"),
        ("3.25,red", "3,25,red", "line 11: '25' in column 'colour'"),
        ("3.25,red", "big,red", "line 11: 'big' in column 'size' is not a number"),
        ("3.25,red", "3.25,red,{heavy}", "line 11: a row's weight"),
        ("3.25,red", "3.25,red,{-1}", "line 11: a row's weight"),
        ("1,0,0,3.25,red", "{0 1,9 2}", "line 11: index out of bounds"),
        ("1,0,0,3.25,red", "{0 1,1 1,2 1,3 1,4 red,5 1}", "line 11: index out of bounds"),
        ("1,0,0,3.25,red", "{3 1,0 1}", "line 11: indices have to be ordered"),
        ("1,0,0,3.25,red", "{0 1,4 pink}", "line 11: 'pink' in column 'colour'"),
        ("1,0,0,3.25,red", "{0 1", "line 11: the row ends too early"),
        ("@attribute size", "@atribute size", "line 5: .*'@atribute'"),
        ("@attribute size", "@attribute work", "not unique.*work"),
        ("-C 3", "-C 5", "leave no features"),
    ],
)
def test_faults_are_located(old, new, message, load):
    with pytest.raises(PywekaError, match=f"data.arff: .*{message}"):
        load(CLEAN.replace(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (CLEAN[: CLEAN.index(" {red")], "line 6"),
        (CLEAN[: CLEAN.index("\n@attribute colour")], "end of the file"),
        (CLEAN[: CLEAN.index("1,0,0,2.7")], "no rows"),
        (gzip.compress(CLEAN.encode())[:-20], "cut or damaged"),
        (b"\x89PNG\x00\x00\x01", "not a text file"),
    ],
    ids=range(6),
)
def test_broken_files(content, message, load):
    with pytest.raises(PywekaError, match=message):
        load(content)


def test_limits(load, monkeypatch):
    with pytest.raises(PywekaError, match="1000 times its size"):
        load(bz2.compress(b" " * 2**24) * 100)
    monkeypatch.setattr(_decoding, "MAX_BYTES", 200)
    for content in (CLEAN, gzip.compress(CLEAN.encode())):
        with pytest.raises(PywekaError, match=r"limit of .* of text"):
            load(content)


def test_labels_can_be_named_in_any_way(load, tmp_path):
    xml = tmp_path / "other.xml"
    xml.write_text('<labels><label name="home"><label name="work"/></label></labels>')
    for labels in (2, ["home", "work"], "home, work", xml, str(xml)):
        data = load(CLEAN, labels, ignore=["café"])
        assert (data.label_names, data.feature_names) == (["work", "home"], ["size", "colour"])
    assert load(CLEAN, ["café", "work"]).feature_names == ["home", "size", "colour"]
    with pytest.raises(PywekaError, match=r"'hom'.*Did you mean 'home'"):
        load(CLEAN, ["hom"])


def test_an_omitted_sparse_label_is_its_first_declared_value(load):
    data = load(
        "@relation 'r: -C 1'\n@attribute a {true,false}\n@attribute x real\n@data\n{}\n{0 false}"
    )
    assert data.Y.tolist() == [[1], [0]]
    assert sparse.issparse(data.X)


def test_an_omitted_sparse_string_is_refused(load):
    header = "@relation 'r: -C 1'\n@attribute a {0,1}\n@attribute x string\n@data\n"
    with pytest.raises(PywekaError, match=r"line 6: .* string column 'x'"):
        load(header + "{1 hello}\n{0 1}")


def test_rows_with_missing_labels_are_kept_but_not_learned(load):
    data = load(CLEAN.replace("1,1,1,2", "1,?,1,2"))
    with pytest.warns(PywekaWarning, match=r"1 of 8 rows.* loses 20% of the positives"):
        model = PrunedSets(p=0).fit(data.X, data.Y)
    assert model.members_[0].n_rows == 7
    assert model.predict(data.X).shape == (8, 3)


def test_mulans_medical_needs_its_xml(load):
    path = data_file("medical-train.arff")
    assert load_arff(path).label_names[0].startswith("Class-0")
    with pytest.warns(PywekaWarning, match="Weka filters were applied"):
        load(path.read_bytes())


@pytest.mark.parametrize("name", ["clean.arff", "sparse.arff"])
def test_columns_follow_rows_and_nothing_else(name):
    X = load_arff(INPUTS / name).X
    for picked in (X[1:3], X[[0, 2]], X[[0, 2], :], X[np.arange(8) > 3], X.copy()):
        assert pickle.loads(pickle.dumps(picked)).header == X.header
    for changed in (X[:, ::-1], X[:, [1, 0]], X * 2, X.T):
        assert getattr(changed, "header", None) is None


@given(tables(), st.booleans())
def test_generated_tables_survive_a_round_trip(tmp_path_factory, table, as_sparse):
    path = tmp_path_factory.getbasetemp() / "round.arff"
    weights = np.arange(1, table.n_rows + 1) / 3
    stored = type(table)(sparse.csr_matrix(table.values), table.header) if as_sparse else table
    write_arff(path, "it's: a % test", stored, weights)
    source = open_source(str(path), ReadOptions())
    read, read_weights, relation = source.table, source.weights, source.relation
    assert (cells(read), relation) == (cells(table), "it's: a % test")
    assert read_weights.tolist() == weights.tolist()


def test_another_reader_agrees_on_a_real_file():
    path = data_file("Music.arff")
    theirs = np.array(arff.loads(path.read_text())["data"], dtype=float)
    np.testing.assert_array_equal(np.c_[load_arff(path).Y, load_arff(path).X], theirs)


@pytest.mark.parametrize(
    "relation", ["svm -C 1 run: -C 2", "a: -c 1 -C 2", "a:-C 2", "a -C 2", "a: -c 2"]
)
def test_the_count_of_labels_is_found_where_meka_finds_it(relation, write):
    columns = "@attribute a {0,1}\n@attribute b {0,1}\n@attribute x real\n"
    path = write(f"@relation '{relation}'\n{columns}@data\n1,0,3\n", "d.arff")
    assert load_arff(path).label_names == ["a", "b"]


def test_a_relational_column_can_be_ignored_and_a_weight_is_missed_aloud(write):
    bag = "@attribute bag relational\n@attribute v real\n@end bag\n"
    text = f"@relation r\n@attribute a {{0,1}}\n{bag}@attribute x real\n@data\n1,'1\\n2',3\n"
    xml = write('<labels><label name="a"/></labels>', "h.XML")
    assert load_arff(write(text, "d.arff"), str(xml), ignore=["bag"]).X.tolist() == [[3]]
    with pytest.raises(PywekaError, match=r"'bag' is relational.*--ignore"):
        load_arff(write(text, "h.arff"))
    with pytest.warns(PywekaWarning, match="attribute weights of 'x'"):
        load_arff(write(text.replace("x real", "x real {2}"), "d.arff"), 1, ignore=["bag"])
