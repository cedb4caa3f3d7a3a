import pickle

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import TESTS
from samples import SUBJECTS, tickets
from scipy.stats import beta

import pyweka_ps as ps
from pyweka_ps.evaluation import accuracy, doubts
from pyweka_ps.labels import Labels
from pyweka_ps.model import CUTS, precision_bounds

_, TEXTS, TAGS = map(list, zip(*tickets(), strict=True))
PARTLY = [*TAGS[:40], *[None] * 20]


@pytest.mark.parametrize(
    "form",
    [
        list,
        lambda rows: [row if row is None else set(row) for row in rows],
        lambda rows: pd.Series(rows, index=range(100, 160)),
        lambda rows: pa.array(rows).to_pandas(),
        pl.Series,
        pa.array,
    ],
    ids=["lists", "sets", "pandas", "arrays", "polars", "arrow"],
)
def test_y_may_be_tag_names(form):
    with pytest.warns(ps.PywekaWarning, match="Left out 20 of 60"):
        model = ps.BinaryRelevance().fit(TEXTS, form(PARTLY))
    assert model.label_names_ == sorted(SUBJECTS)
    assert model.predict_tags(TEXTS) == TAGS and model.score(TEXTS, form(TAGS)) == 1
    assert model.score(TEXTS[:2], form([*TAGS[:1], [*TAGS[1], "unseen"], *TAGS[2:]])[:2]) == 0.5


def test_lists_of_tags_are_measured_and_make_a_data_set():
    assert accuracy([["a", "b"], [], ["c"]], [{"a"}, set(), {"d"}]) == 0.5
    assert ps.Dataset("d", TEXTS, TAGS).take([0, 1]).label_names == sorted(SUBJECTS)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([["a"], "b"], "Row 2 of y is 'b'"),
        ([["0", "1"], ["1", "1"]], "as strings"),
        ([set()] * 2, "No row"),
    ],
)
def test_unclear_lists_are_refused(y, message):
    with pytest.raises(ps.PywekaError, match=message):
        ps.BinaryRelevance().fit(TEXTS[:2], y)


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_fill_tags_returns_the_same_kind_of_frame(library, capsys):
    frame = library({"text": TEXTS, "tags": PARTLY})
    filled = ps.fill_tags(frame, "tags")
    assert type(filled) is type(frame) and "filled 20" in capsys.readouterr().out
    for each in (filled, ps.fill_tags(filled, "tags", verbose=False)):
        columns = pa.table(each).to_pydict()
        assert (columns["text"], columns["tags"]) == (TEXTS, TAGS)
        assert [cell is None for cell in columns["tags_filled_by_model"]] == [
            *map(bool, range(-40, 0)),
            *[False] * 20,
        ]
    assert pa.table(frame)["tags"].to_pylist() == PARTLY


def test_fill_tags_keeps_a_frames_index_and_types(tmp_path):
    truth = pd.DataFrame({name: [name in tags for tags in TAGS] for name in SUBJECTS})
    truth = truth.astype({"card": "boolean", "refund": "Int8", "login": float})
    truth = truth.assign(text=TEXTS, id=range(60)).set_axis([7] * 60)
    frame = truth.copy()
    frame.iloc[40:, :3] = frame.iloc[0, 1] = None
    filled = ps.fill_tags(frame, labels=list(SUBJECTS), ignore="id", report=tmp_path / "r.html")
    pd.testing.assert_frame_equal(filled[truth.columns], truth)
    assert filled["labels_confidence"].notna().sum() == 21 and (tmp_path / "r.html").exists()


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_the_confidence_is_a_number_after_a_first_round_that_had_none(library):
    options = {"codebook": [{"tag": tag} for tag in SUBJECTS], "verbose": False}
    first = ps.fill_tags(library({"text": TEXTS, "tags": [""] * len(TEXTS)}), "tags", **options)
    table = nw.from_native(first)
    typed = [";".join(tags or ()) for tags in PARTLY]
    table = table.with_columns(nw.new_series("tags", typed, backend=table.implementation))
    second = ps.fill_tags(table.to_native(), "tags", **options)
    assert nw.from_native(second).schema["tags_confidence"].is_float()


def test_fill_tags_keeps_the_types_of_polars():
    codes = [1 + ("card" in tags) for tags in TAGS]
    for kind, cells in ((pl.Int8, codes), (pl.Categorical, [*map(str, codes)])):
        frame = pl.DataFrame(
            {"text": TEXTS, "tags": pl.Series([*cells[:40], *[None] * 20], dtype=kind)}
        )
        filled = ps.fill_tags(frame, "tags", verbose=False)["tags"]
        assert filled.dtype == kind and filled.to_list() == cells


def test_a_precision_holds_on_new_rows_and_survives_saving(tmp_path):
    random = np.random.RandomState(0)
    X = random.randn(3300, 4)
    Y = X + 0.8 * random.randn(*X.shape) > 0.5
    model = ps.CalibratedPrunedSets().fit(X[:300], Y[:300])
    plain, precise = model.predict(X[300:]), model.predict(X[300:], precision=0.8)
    assert Y[300:][plain].mean() < 0.8 <= Y[300:][precise].mean() and (precise <= plain).all()
    assert precise.sum() > plain.sum() / 10
    model.save(tmp_path / "m")
    for loaded in (ps.load_model(tmp_path / "m"), pickle.loads(pickle.dumps(model))):
        assert loaded.predict_tags(X[300:], precision=0.8) == model.predict_tags(
            X[300:], precision=0.8
        )


def test_the_bound_on_precision_is_clopper_and_pearsons():
    chances, Y = np.array([[0.9] * 20 + [0.3] * 10]), Labels.of([[1] * 20 + [0] * 10])
    bounds = dict(zip(CUTS.tolist(), precision_bounds(chances, Y, np.ones(len(Y))), strict=True))
    assert [bounds[0.3], bounds[0.31], bounds[0.9], bounds[0.91]] == pytest.approx(
        [beta.ppf(0.002, 20, 11), 0.002 ** (1 / 20), 0.002 ** (1 / 20), 0], abs=1e-4
    )


def test_a_model_with_no_bounds_refuses_a_precision():
    old = ps.load_model(TESTS / "stored" / "format-2" / "PyCPS.pyweka")
    with pytest.raises(ps.PywekaError, match="Train one"):
        old.predict([[0]], precision=0.9)


def test_review_doubts_a_slip_and_not_a_rare_tag():
    Y = np.tile([[1, 0, 0], [0, 1, 0]], (50, 1))
    chances = np.where(Y == 1, 0.9, 0.01)
    Y[0, 2] = Y[2, 1] = 1
    chances[2, 1], chances[3, 0] = 0.005, 0.98
    found = doubts(Y, np.arange(100), chances)
    assert dict(zip(found.rows, (found.missing * 1 - found.wrong).tolist(), strict=True)) == {
        2: [0, -1, 0],
        3: [1, 0, 0],
    }
