import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, METHODS, cli
from hypothesis import example, given, settings, strategies as st
from samples import messages
from sklearn.feature_extraction.text import TfidfVectorizer
from twins import twin_answers

from pyweka_ps import (
    BinaryRelevance,
    CalibratedPrunedSets,
    Dataset,
    LabelPowerset,
    PrunedSets,
    PywekaWarning,
    load_arff,
    load_csv,
)
from pyweka_ps.data import read_examples
from pyweka_ps.encoding import DateEncoder, TextEncoder, encoded
from pyweka_ps.evaluation import accuracy
from pyweka_ps.methods import make_method

TEXTS = ["budget meeting today", "dinner with my family", "the family budget", "notes of a meeting"]
TAGS = [[1, 0], [0, 1], [1, 1], [1, 0]]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_learns_from_a_mix_on_the_fast_engine(name):
    (X, Y), (X_test, Y_test) = messages(300), messages(seed=1)
    model = make_method(name, {}).fit(X, Y)
    assert model.engine_ == "fast"
    assert accuracy(Y_test, model.predict(X_test)) > 0.5


def test_the_fast_engine_gives_stock_wekas_answers_on_encoded_columns():
    X, Y = messages()
    fast, stock = (PrunedSets(engine=e).fit(X[:80], Y[:80]).predict(X) for e in ("fast", "stock"))
    np.testing.assert_array_equal(fast, stock)


@pytest.mark.parametrize(
    ("unit", "options"),
    [
        ("phrases", {"ngram_range": (1, 2), "token_pattern": r"\w+|[^\w\s]", "min_df": 2}),
        ("letters", {"ngram_range": (2, 5), "analyzer": "char_wb", "min_df": 2}),
    ],
)
def test_weights_are_scikit_learns_sublinear_tf_idf(unit, options):
    texts = ["Budget, budget, BUDGET!", "the family budget!", "dinner with the family"]
    data = TextEncoder.fit(encoded(read_examples(texts, TAGS[:3], None)), {unit: 999})
    examples, (encoder,) = data.examples, data.encoders
    theirs = TfidfVectorizer(sublinear_tf=True, **options).fit(texts)
    order = [encoder.vocabularies[0].terms.index(term) for term in theirs.get_feature_names_out()]
    np.testing.assert_allclose(examples.table.dense()[:, order], theirs.transform(texts).toarray())


def test_case_and_the_spelling_of_accents_make_no_difference():
    texts = ["un café", "ο ΛΟΓΟΣ", "thé", "我爱寿司"]
    model = BinaryRelevance(learner="SMO -M").fit(texts + [f"{t} too" for t in texts], TAGS * 2)
    for one, other in (("café", "CAFE\u0301"), ("λογος", "ΛΟΓΟΣ"), ("寿司", "寿司。")):
        same, also, unknown = model.predict_proba([one, other, "zzz"]).tolist()
        assert same == also != unknown


ANY_TEXT = st.text(
    st.characters(max_codepoint=0x2FF) | st.sampled_from("ΣςİЖ日😀👍🏽\u2003𐐀"), max_size=12
)


@settings(max_examples=40)
@given(st.lists(ANY_TEXT, min_size=4, max_size=4))
@example(["ΟΔΟΣ", "ΟΔΟΣ.Α", "İ\u200bı", "ǅ ẞ ﬁ ①"])
def test_java_cuts_any_text_as_python_does(texts):
    texts = [f"so it is {text}" for text in texts]
    model = BinaryRelevance(learner="NaiveBayesMultinomial").fit(texts, TAGS).model_
    np.testing.assert_allclose(
        twin_answers(model, texts)[1], model.predict_proba(texts), rtol=1e-12
    )


def test_a_date_gives_its_month_weekday_and_hour():
    moments = pd.to_datetime(["2024-02-29 18:30", "1969-12-28 06:00", None])
    table = read_examples(pd.DataFrame({"when": moments}), [[0], [1], [1]], None).table
    expected = [[1_709_231_400_000, 2, 3, 18.5], [-324_000_000, 12, 6, 6], [np.nan] * 4]
    np.testing.assert_array_equal(DateEncoder().encode(table).values, expected)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ticket", [f"q{n:04}" for n in range(12)]),
        ("ref", [f"ORD {n * 977}" for n in range(12)]),
        ("hash", [f"{'abcdefghijkl'[n]}qzjxk" for n in range(12)]),
        ("record", [f"WARD {'AB'[n % 2]} {520 + n} - Q{n % 3}" for n in range(12)]),
        ("user_id", ["a" * n for n in range(1, 13)]),
    ],
)
def test_an_identifier_is_left_out_and_not_asked_for_again(name, values):
    X = pd.DataFrame({name: values, "text": TEXTS * 3})
    with pytest.warns(PywekaWarning, match=f"Left out '{name}': it looks like an identifier"):
        model = PrunedSets().fit(X, TAGS * 3)
    assert model.predict(X[["text"]]).tolist() == model.predict(X).tolist() == TAGS * 3


def test_an_identifier_with_no_name_keeps_its_place():
    X = [[f"q{number}", text] for number, text in enumerate(TEXTS * 3)]
    with pytest.warns(PywekaWarning, match="Left out 'x0'"):
        model = PrunedSets().fit(X, TAGS * 3)
    assert {vocabulary.column for vocabulary in model.model_.encoders[0].vocabularies} == {1}
    assert model.predict(X).tolist() == TAGS * 3


@pytest.mark.parametrize(
    "values",
    [
        ["寿司很好吃" + "的" * n for n in range(12)],
        [f"https://shop.example/shoes/{n}" for n in range(12)],
        [f"I have {n} cats at home" for n in range(12)],
        ["A1", "B2", "C3"] * 4,
    ],
)
def test_other_text_is_kept(values):
    model = PrunedSets().fit(pd.DataFrame({"note": values, "size": 1}), TAGS * 3)
    assert model.n_features_in_ == 2


@pytest.mark.parametrize("form", [list, np.array, pd.Series, lambda t: [[each, 1.5] for each in t]])
def test_texts_need_no_dataframe(form):
    model = PrunedSets(p=0).fit(form(TEXTS), TAGS)
    assert model.predict(form(["a family dinner", "MEETING"])).tolist() == [[0, 1], [1, 0]]


def test_a_learner_that_takes_text_or_dates_gets_them_as_they_are():
    X, Y = messages()
    learner = "FilteredClassifier -F StringToWordVector -W REPTree"
    assert PrunedSets(learner=learner).fit(X, Y).model_.encoders == ()
    trees = PrunedSets(learner="REPTree").fit(X, Y)
    assert [encoder.tag for encoder in trees.model_.encoders] == ["text"]
    assert "sender = my boss" in str(trees.members_[0].classifier)


def test_a_file_of_text_from_the_command_line(tmp_path):
    rows = "".join(f"t{n},{TEXTS[n % 4]},{TAGS[n % 4][0]},{TAGS[n % 4][1]}\n" for n in range(8))
    (tmp_path / "a.csv").write_text("id,text,work,home\n" + rows)
    (tmp_path / "b.csv").write_text("text\nFamily dinner\n")
    options = "--labels", -2, "--type", "id=string", "--type", "text=string", "--method", "ps"
    assert (
        "Left out 'id'" in cli("train", tmp_path / "a.csv", *options, "-o", tmp_path / "m").stderr
    )
    assert cli("predict", tmp_path / "m", tmp_path / "b.csv").stdout == "work,home\n0,1\n"


def test_to_frame_gives_the_values_back(tmp_path):
    rows = "call me back today,red,2024-01-31,1.5,a\n,blue,,,b\n"
    rows += "see you at the zoo,red,1969-07-20,2,a;b\n"
    (tmp_path / "d.csv").write_text("note,colour,when,size,tags\n" + rows)
    data = load_csv(tmp_path / "d.csv", tags="tags")
    frame = data.take([2, 1]).to_frame()
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == {
        "note": ["see you at the zoo", None],
        "colour": ["red", "blue"],
        "when": [pd.Timestamp("1969-07-20"), None],
        "size": [2, None],
        "a": [1, 0],
        "b": [1, 1],
    }
    again = read_examples(data.to_frame(labels=False), data.Y, None).table
    assert [column.kind for column in again.header] == ["string", "nominal", "date", "numeric"]
    np.testing.assert_array_equal(again.values, data.X)
    with pytest.warns(PywekaWarning, match="X has the label columns too"):
        PrunedSets(p=0).fit(data.to_frame(), data.Y)


def test_to_frame_of_sparse_and_of_own_data():
    dense, thin = (load_arff(INPUTS / name).to_frame() for name in ("clean.arff", "sparse.arff"))
    assert thin.to_dict("list") == dense.to_dict("list")
    assert list(Dataset("own", [[1, 2]], [[1]]).to_frame()) == ["x0", "x1", "label0"]


def test_short_texts_that_share_words_are_no_identifiers():
    names = [f"{brand} {number}" for number in range(20) for brand in ("iPhone", "Galaxy")]
    model = PrunedSets().fit(pd.DataFrame({"item": names, "price": 1}), [[1, 0], [0, 1]] * 20)
    assert model.predict(pd.DataFrame({"item": ["Galaxy 99"], "price": 1})).tolist() == [[0, 1]]


def test_nor_are_short_messages_with_a_number():
    texts = [f"{('lost card', 'late refund')[n % 2]} {1000 + n}" for n in range(40)]
    model = PrunedSets().fit(pd.DataFrame({"text": texts, "price": 1}), [[1, 0], [0, 1]] * 20)
    assert model.feature_names_in_.tolist() == ["text", "price"]


def test_cps_leaves_out_numbers_that_name_rows():
    X = pd.DataFrame({"id": range(12), "shop_id": [1, 2] * 6, "size": np.arange(12) / 2})
    with pytest.warns(PywekaWarning, match="Left out 'id':"):
        model = CalibratedPrunedSets().fit(X, TAGS * 3)
    assert model.feature_names_in_.tolist() == ["shop_id", "size"]


@pytest.mark.parametrize(
    "held_as", [lambda d: d.date, lambda d: d.astype(str), lambda d: d.to_period()]
)
def test_dates_however_pandas_holds_them(held_as):
    days = pd.date_range("2024-01-01", periods=60)
    Y, plain = (
        np.c_[days.day_of_week > 4, days.day_of_week == 0],
        pd.DataFrame({"day": days, "x": 1}),
    )
    model = PrunedSets().fit(plain.assign(day=held_as(days)), Y)
    assert model.model_.columns.features[0].kind == "date"
    assert (model.predict(plain.assign(day=held_as(days))) == Y).all()
    assert (model.predict(plain) == Y).all()


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"flag": [None, True, False, True] * 3}),
        pd.DataFrame({"text": ["the year", 2024, None, "so it is"] * 3}),
        [[text, 1.0] for text in ["hello there", "123", "so it is", None] * 3],
        ["hello there", "0", None, "so it is"] * 3,
    ],
    ids=["flags with gaps", "a number among texts", "rows", "texts"],
)
def test_a_row_alone_is_read_as_among_the_others(X):
    model = LabelPowerset().fit(X, TAGS * 3)
    assert [model.predict(X[row : row + 1])[0].tolist() for row in range(4)] == model.predict(X)[
        :4
    ].tolist()


def test_a_data_set_of_plain_texts():
    data = Dataset("notes", TEXTS, TAGS)
    assert (data.to_frame()["x0"].tolist(), data.statistics()["features"]) == (TEXTS, 1)
    assert LabelPowerset().fit(data).predict(TEXTS).tolist() == TAGS
