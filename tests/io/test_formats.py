"""Each format gives the same data, and one that cannot be read is named."""

import csv
import datetime
import gzip
import io
import json
import lzma
import pickle
import shlex
import tarfile
import zipfile

import numpy as np
import openpyxl
import pytest
from helpers import INPUTS, cli, python
from sklearn.datasets import dump_svmlight_file
from tables import cells

from pyweka_ps import PywekaError, PywekaWarning, load_arff, load_csv, load_file
from pyweka_ps.data._dataset import features_of
from pyweka_ps.study import run_study

SHEETS = INPUTS / "sheets"
with (SHEETS / "expected.tsv").open(encoding="utf-8") as file:
    CASES = [tuple(row.values()) for row in csv.DictReader(file, delimiter="\t")]


@pytest.mark.parametrize(("name", "options", "outcome"), CASES)
def test_files_as_people_save_them(name, options, outcome):
    kind, _, word = outcome.partition(": ")
    result = cli("info", SHEETS / name, *shlex.split(options), "--json", ok=kind != "error")
    if kind in ("error", "warning"):
        assert result.stderr.startswith(kind.title())
        assert word in result.stderr.replace(name, "")
        return
    assert result.stderr == ""
    if word:
        facts = json.loads(result.stdout)
        counts = " ".join(map(str, sorted(facts["label_counts"])))
        assert f"{facts['rows']} rows: {counts}" == outcome


def content(data):
    return data.label_names, data.Y.tolist(), cells(features_of(data))


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Page {number}")
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


CLEAN = "id,size,when,urgent,tags\n007,1.234,2024-03-04,TRUE,a;b\nx8,2,2024-03-05 10:30,FALSE,\n"
RECORDS = [
    {"id": "007", "size": 1.234, "when": "2024-03-04", "urgent": "TRUE", "tags": ["a", "b"]},
    {"tags": [], "id": "x8", "size": 2, "when": "2024-03-05T10:30:00Z", "urgent": "FALSE"},
]
GRID = [
    ["id", "size", "when", "urgent", "tags"],
    ["007", 1.234, datetime.date(2024, 3, 4), True, "a;b"],
    ["x8", 2, datetime.datetime(2024, 3, 5, 10, 30), False, None],
]
JSON_LINES = "\n\n".join(map(json.dumps, RECORDS))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", JSON_LINES),
        ("a.txt", JSON_LINES),
        ("a.jsonl.gz", gzip.compress(JSON_LINES.encode())),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.xlsx", workbook(GRID)),
        ("a.csv", workbook(GRID)),
        ("a.XLSX", workbook([], [["My title"], [], *([None, *row] for row in GRID)])),
        ("a.dat", CLEAN),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_formats_of_one_table(write, name, data):
    clean = load_csv(write(CLEAN), tags="tags")
    assert content(load_file(write(data, name), tags="tags")) == content(clean)


def test_a_workbook_of_several_sheets(write, capsys):
    path = write(workbook([["a", "x"], [1, 5]], GRID), "a.xlsx")
    assert load_file(path, 1).X.tolist() == [[5]]
    assert "'Page 0', and not 'Page 1'. Choose one with --sheet" in capsys.readouterr().err
    assert load_file(path, tags="tags", sheet="page 1").label_names == ["a", "b"]
    with pytest.raises(PywekaError, match="no sheet 'Other'"):
        load_file(path, 1, sheet="Other")


def test_a_stray_cell_far_out_in_a_workbook_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(PywekaError, match="column XFD and row 1,048,576, past the limit"):
        load_file(tmp_path / "a.xlsx", 1)


@pytest.mark.parametrize("cell", ["#N/A", "=A2"])
def test_a_cell_that_reads_as_empty_gets_a_warning(write, cell):
    with pytest.warns(PywekaWarning, match="cell B2"):
        load_file(write(workbook([["x", "tags"], [1, cell], [2, "a"]]), "a.xlsx"), tags="tags")


def test_a_missing_json_value_is_unknown(write):
    data = load_file(
        write('{"x": 1, "t": ["a"]}\n{"x": null, "t": null}\n{"x": 2}', "a.jsonl"), tags="t"
    )
    np.testing.assert_array_equal(np.c_[data.X, data.Y], [[1, 1], [np.nan] * 2, [2, np.nan]])


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_as_scikit_learn_writes_it(sample, tmp_path, zero_based):
    X, Y = np.asarray(sample.X).round(3), np.asarray(sample.Y) * (np.arange(400) > 0)[:, None]
    dump_svmlight_file(
        X, Y, str(tmp_path / "a"), zero_based=zero_based, comment="c", multilabel=True
    )
    data = load_file(tmp_path / "a")
    np.testing.assert_array_equal(np.c_[data.X.toarray(), data.Y], np.c_[X, Y])
    assert data.feature_names[0] == ("f0" if zero_based else "f1")


def test_sparse_files_need_not_mention_the_same_features(write, tmp_path):
    train = write("10 0:1\n10 0:1\n2 3:1\n2 3:1\n", "a.txt")
    cli("train", train, "--method", "cm", "-o", tmp_path / "m")
    assert cli("predict", tmp_path / "m", write("0:1\n", "b.txt")).stdout == "2,10\n0,1\n"
    result = cli("predict", tmp_path / "m", write("3:1 9:1\n", "b.txt"))
    assert (result.stdout, "'f9'" in result.stderr) == ("2,10\n1,0\n", True)


def test_extreme_classification_text_has_the_sizes_that_it_declares(write):
    data = load_file(write("2 5 4\n0,2 1:1.5\n 2:1\n", "a.txt"))
    assert (data.X.toarray().tolist(), data.Y.tolist()) == (
        [[0, 1.5, 0, 0, 0], [0, 0, 1, 0, 0]],
        [[1, 0, 1, 0], [0, 0, 0, 0]],
    )


def test_fasttext_labels_stand_anywhere_and_new_texts_need_none(write, tmp_path):
    train = write(
        '__label__a-1 birds, sing\nno tag, "here\n\nit rains __label__b __label__a-1\n', "a.txt"
    )
    assert content(load_file(train)) == (
        ["a-1", "b"],
        [[1, 0], [0, 0], [1, 1]],
        {"text": ["birds, sing", 'no tag, "here', "it rains"]},
    )
    cli("train", train, "--method", "cm", "-o", tmp_path / "m")
    new, options = write('"birds, sing\nit rains\n', "b.txt"), ("--as-tags", "--keep", "1")
    for more, warned in ([], True), (["--no-header"], False):
        result = cli("predict", tmp_path / "m", new, *options, *more)
        assert result.stdout == '1,tags\n"""birds, sing",a-1\nit rains,a-1;b\n'
        assert ("--no-header" in result.stderr) == warned


def test_a_sheet_that_mentions_fasttext_is_a_sheet(write):
    data = load_file(
        write("text,__label__a,__label__b\nwhat is __label__x,1,0\nok,0,1\n", "a.txt"), -2
    )
    assert data.Y.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("label\ttext\n__label__a\tso\n__label__b\tno", "line 1 has no label"),
        ("__label__a,so it is\n__label__b,no", "Line 1 has the label 'a,so'"),
    ],
)
def test_fasttext_that_is_half_a_sheet_gets_a_warning(write, text, message):
    with pytest.warns(PywekaWarning, match=message):
        load_file(write(text, "a.txt"))


ARFF = "@relation 'r: -C 2'\n@attribute a {}\n@attribute b {}\n@attribute x real\n@data\n"


@pytest.mark.parametrize("kind", ["{-1,1}", "{1,-1}", "numeric", "{-1,0,1}"])
def test_labels_of_minus_one_in_arff(write, kind):
    data = load_arff(write(ARFF.format(kind, kind) + "1,-1,5\n-1,1,6", "a.arff"))
    assert data.Y.tolist() == [[1, 0], [0, 1]]


def test_escaped_quotes_in_unquoted_arff_words(write):
    text = r"""@relation it\'s % it's
        @attribute o\'clock {0,1}
        @attribute 'rock \'n roll' {it\'s,\"no\"}
        @data
        1,it\'s
        0,\"no\" """
    assert content(load_arff(write(text, "a.arff"), 1)) == (
        ["o'clock"],
        [[1], [0]],
        {"rock 'n roll": ["it's", '"no"']},
    )


def packed(write_into):
    stream = io.BytesIO()
    write_into(stream)
    return stream.getvalue()


def zipped(stream):
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("a.csv", CLEAN)


def tarred(stream):
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (packed(zipped), "zip archive"),
        (packed(tarred), "not a text file"),
        (packed(lambda stream: np.savez(stream, X=[1])), "zip archive"),
        (lzma.compress(CLEAN.encode()), "not a text file"),
        (pickle.dumps([1]), "not a text file"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"MATLAB 5.0 MAT-file\0\1IM", "not a text file"),
        ((INPUTS.parent / "stored" / "v1-linear.pyweka").read_bytes(), "a model file"),
        ((INPUTS.parent / "stored" / "v1-linear.model").read_bytes(), "not a text file"),
        (workbook(GRID)[:-300], "workbook"),
        (workbook(GRID)[:60] + workbook(GRID)[600:], "workbook is damaged"),
        ('<?xml version="1.0"?>\n<dataset name="a">', "no features"),
        ("<!DOCTYPE html>\n<html>", "no features"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "line 2 looks like more of the header"),
        ("1,2 | a:1 b:2\n3 | a:2\n", "no features"),
        ("@relation r\n@attribute a real\n@inputs a\n@data\n1", "line 3: .*KEEL"),
        ('{"a": 1}\n{"a": }', "line 2 is not valid JSON"),
        ('{"a": 1}\n[1]', "line 2 is not a JSON object"),
        ('{"data": [{"a": 1}, {"a": 2}]}', "one JSON document"),
        ("1 1:2\n1 1:2\n0 3:1 2:1\n", "line 3: .*rising index"),
        ("1 1:2\n1 1:2\n0.5 3:1\n", "line 3: .*whole number"),
        ("1,0,1 1:2\n0,1,0 1:2\n", "line 1: .*vector"),
        ("3 4 2\n0 1:2\n1 1:2\n", "promises 3 rows"),
        ("1 2000000000:1\n", "limit of 1,000,000 columns"),
        (
            ARFF.format("real", "real") + "1,-1,5\n0,1,6",
            "-1 in column 'b' could mean off or unknown",
        ),
        ("a,b,x\n1,-1,5\n0,1,6", "line 2: '-1' in column 'b' could mean off or unknown"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_cannot_be_read_is_refused(write, data, message):
    with pytest.raises(PywekaError, match=f"a.txt: .*{message}"):
        load_file(write(data, "a.txt"), 2)


@pytest.mark.parametrize("encoding", ["gbk", "shift_jis", "utf-8-sig"])
def test_a_named_encoding(write, encoding):
    assert load_csv(write("雨,x\n1,5".encode(encoding)), 1, encoding=encoding).label_names == ["雨"]
    arff = (ARFF.format("real", "real").replace(" a ", " 雨 ") + "1,0,5").encode(encoding)
    assert load_arff(write(arff, "a.arff"), encoding=encoding).label_names == ["雨", "b"]


def test_a_wrong_encoding_is_refused(write):
    path = write("a,x\n1,5\n0,é".encode("cp1252"))
    for encoding, message in (
        ("utf-8", "line 3 is not in"),
        ("klingon", "no text"),
        ("hex", "no text"),
    ):
        with pytest.raises(PywekaError, match=message):
            load_csv(path, 1, encoding=encoding)


def test_a_study_has_the_reading_options(write, tmp_path):
    write('雨/b\t"x\t03/04/2024\nb\ty"\t05/04/2024\n'.encode("gbk") * 4, "a.tsv")
    study = """cv = 2
        copies = "apart"
        methods.CM = {}
        [datasets.a]
        data = "a.tsv"
        header = false
        tags = 1
        tag_separator = "/"
        encoding = "gbk"
        quote = "none"
        date_order = "mdy"
    """
    rows = run_study(write(study, "study.toml"), tmp_path / "out").rows
    assert [row["accuracy"] for row in rows] == [1, 1]


TIMES = """
import sys
import pyarrow as pa
from pyarrow import parquet
from pyweka_ps import load_file
from pyweka_ps.cli import main

folder, counts = sys.argv[1], pa.array([10**9 * n + 1 for n in range(12)])
nanoseconds = counts.cast(pa.timestamp("ns", "UTC"))
table = pa.table({
    "at": nanoseconds,
    "took": counts.cast(pa.duration("ns")),
    "log": pa.ListArray.from_arrays(range(13), nanoseconds),
    "until": pa.array([3_000_000, *range(11)], "int32").cast(pa.date32()),
    "text": ["my card", "a refund"] * 6,
    "tags": ["card", "refund"] * 5 + [None] * 2,
})
parquet.write_table(table, f"{folder}/a.parquet")
print(load_file(f"{folder}/a.parquet", tags="tags", ignore="took,log").X[:2, :2].tolist())
for ending in ("csv", "xlsx", "jsonl", "parquet"):
    words = "tag", f"{folder}/a.parquet", "--tags", "tags", "--ignore", "at,took,log,until"
    main([*words, "-o", f"{folder}/out.{ending}"], standalone_mode=False)
assert parquet.read_table(f"{folder}/out.parquet").select(range(5)) == table.select(range(5))
"""


def test_parquets_times_that_python_cannot_hold(tmp_path):
    (tmp_path / "pandas.py").write_text("raise ImportError")  # With it, Arrow gives nanoseconds.
    done = python(TIMES, tmp_path, cwd=tmp_path)
    assert done.stdout.startswith("[[0.0, nan], [1000.0, 0.0]]")
    assert "'10183-09-21' in column 'until' is not a date" in done.stderr
    written = (tmp_path / "out.csv").read_text()
    assert "10183-09-21" in written and "00:00:01.000000001" in written
