"""The same rows give the same model and the same answers, wherever they come from."""

import csv
import json
import tempfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import INPUTS, cli
from hypothesis import given, settings, strategies as st

from pyweka_ps import (
    BinaryRelevance,
    CalibratedPrunedSets,
    PywekaError,
    load_csv,
    load_file,
    load_model,
)

WORDS = st.sampled_from(["budget", "family", "dinner", "café", "the", "会议", "it's", "a,b"])
CELLS = {
    "count": st.integers(-1000, 1000),
    "price": st.integers(-8000, 8000).map(lambda eighths: eighths / 8),
    "flag": st.booleans(),
    "answer": st.sampled_from(["yes", "no", "Yes", "NO"]),
    "colour": st.sampled_from(["red", "dark blue", "grün"]),
    "day": st.dates(date(1950, 1, 1), date(9999, 12, 31)),
    "moment": st.datetimes(datetime(1990, 1, 1), datetime(2040, 1, 1)).map(
        lambda moment: moment.replace(microsecond=0)
    ),
    "weight": st.integers(1, 99).map(lambda number: f"{number} kg"),
    "note": st.lists(WORDS, min_size=4, max_size=7).map(" ".join),
}
N_ROWS = 12
Y = np.array([[1, 0], [0, 1], [1, 1]] * 4)


@st.composite
def tables(draw):
    """As a list of dicts. The first row has no gap, and a running number keeps each row filled."""
    names = draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=4, unique=True))
    rows = [{name: draw(CELLS[name]) for name in names}]
    rows += [{name: draw(CELLS[name] | st.none()) for name in names} for _ in range(N_ROWS - 1)]
    return [row | {"place": number % 5} for number, row in enumerate(rows)]


def write_csv(rows, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def write_json_lines(rows, path):
    path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))


def write_workbook(rows, path):
    book = openpyxl.Workbook()
    for cells in [rows[0], *(row.values() for row in rows)]:
        book.active.append(list(cells))
    book.save(path)


FILES = {"csv": write_csv, "jsonl": write_json_lines, "xlsx": write_workbook}
IN_MEMORY = {
    "dicts": list,
    "pandas": pd.DataFrame,
    "pandas, nullable": lambda rows: pd.DataFrame(rows).convert_dtypes(),
    "pandas on Arrow": lambda rows: pa.Table.from_pylist(rows).to_pandas(
        types_mapper=pd.ArrowDtype
    ),
    "Polars": pl.DataFrame,
    "Arrow": pa.Table.from_pylist,
}


def answers_from_file(model_path, path):
    printed = cli("predict", model_path, path, "--scores").stdout.splitlines()
    return np.loadtxt(printed[1:], delimiter=",")[:, 2:]


@pytest.mark.filterwarnings("ignore::pyweka_ps.PywekaWarning")
@settings(max_examples=30)
@given(tables())
@pytest.mark.slow
def test_a_table_gives_the_same_model_and_answers_from_every_source(rows):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for ending, write in FILES.items():
            write(rows, folder / f"rows.{ending}")
        in_memory = {name: make(rows) for name, make in IN_MEMORY.items()}
        loaded = {ending: load_file(folder / f"rows.{ending}", labels=0).X for ending in FILES}
        first = BinaryRelevance(learner="SMO -M").fit(rows, Y)
        expected = first.predict_proba(rows)
        for source, X in (in_memory | loaded).items():
            model = BinaryRelevance(learner="SMO -M").fit(X, Y)
            kinds = [[c.kind for c in each.model_.columns.features] for each in (model, first)]
            assert kinds[0] == kinds[1], source
            for other, new in in_memory.items():
                assert (model.predict_proba(new) == expected).all(), (source, other)
        first.save(folder / "model")
        for ending in FILES:
            found = answers_from_file(folder / "model", folder / f"rows.{ending}")
            np.testing.assert_allclose(found, expected, atol=1e-4, err_msg=ending)


@pytest.mark.parametrize("make", IN_MEMORY.values(), ids=IN_MEMORY)
class TestInMemory:
    def test_columns_and_labels_go_by_name(self, make):
        rows = [{"a": n % 2, "b": n // 2 % 2} for n in range(12)]
        labels = make([{"first": row["a"], "second": row["b"]} for row in rows])
        model = BinaryRelevance().fit(make(rows), labels)
        assert model.label_names_ == ["first", "second"]
        assert model.predict(make([{"other": 5, "b": 1, "a": 0}])).tolist() == [[0, 1]]
        assert (
            model.score(make(rows), make([{"second": r["b"], "first": r["a"]} for r in rows])) == 1
        )
        with pytest.raises(PywekaError, match="trained with 'b', but there is no such column"):
            model.predict(make([{"a": 1, "c": 0}]))

    def test_decimals_beside_gaps_are_numbers(self, make):
        rows = [{"price": Decimal(n) / 4 if n else None} for n in range(40)]
        model = BinaryRelevance().fit(make(rows), [[n < 20, n >= 20] for n in range(40)])
        new = make([{"price": Decimal("0.30")}, {"price": Decimal("9.10")}])
        assert model.predict(new).tolist() == [[1, 0], [0, 1]]

    def test_the_last_day_of_the_calendar_is_a_date(self, make):
        rows = [{"until": date(9999, 12, 31) if n % 2 else date(2024, 1, n + 1)} for n in range(12)]
        model = BinaryRelevance().fit(make(rows), [[n % 2, 1 - n % 2] for n in range(12)])
        assert model.model_.columns.features[0].kind == "date"
        assert model.predict(make(rows[:2])).tolist() == [[0, 1], [1, 0]]


def test_numbers_beside_pandas_missing_value_are_numbers():
    X = pd.DataFrame({"size": pd.Series([pd.NA, *range(1, 40)], dtype=object)})
    model = BinaryRelevance().fit(X, [[n < 20, n >= 20] for n in range(40)])
    assert model.predict(pd.DataFrame({"size": [2.5, 37.5]})).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("spelling", [(True, False), ("TRUE", "false"), ("yes", "no"), (1, 0)])
def test_true_and_false_of_a_file_are_known_in_any_spelling(spelling, tmp_path):
    path = INPUTS / "models" / "true-false.csv"
    CalibratedPrunedSets().fit(load_csv(path, tags="tags")).save(tmp_path / "model")
    new = pd.DataFrame({"x": 0.5, "vip": spelling})
    assert load_model(tmp_path / "model").predict(new).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("X", "said"),
    [
        ("one text", r"X is one text.*\[text\]"),
        ([], "X has no rows"),
        (np.array(None), "no dimensions"),
        ({"text": "a"}, "X is one dict"),
        ([{"text": "a"}, "b"], "Row 2 is no dict"),
        (["a", ["b"]], "differ in form or length, as at row 2"),
        (pl.LazyFrame({"text": ["a"]}), "lazy frame"),
    ],
)
def test_what_is_no_list_of_rows_is_refused(X, said):
    model = BinaryRelevance().fit(["the budget", "a dinner"], [[1, 0], [0, 1]])
    with pytest.raises(PywekaError, match=said):
        model.predict(X)


def test_the_order_of_a_dicts_keys_makes_no_difference():
    model = BinaryRelevance().fit(np.eye(2), np.eye(2))
    assert model.predict([{1: 0, 0: 1}]).tolist() == [[1, 0]]


@pytest.mark.parametrize(("ordered", "expected"), [(True, "low high"), (False, "high low")])
def test_categories_of_arrow(ordered, expected):
    column = pa.DictionaryArray.from_arrays([1, 0, 1, 0], ["low", "high"], ordered=ordered)
    table = pa.table({"size": column})
    for X in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        model = BinaryRelevance().fit(X, [[1, 0], [0, 1]] * 2).model_
        assert model.columns.features[0].values == tuple(expected.split())
