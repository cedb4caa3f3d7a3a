import json
import pickle

import numpy as np
import pandas as pd
import pytest
from coded import CODEBOOK, answers
from helpers import INPUTS, cli
from hypothesis import given, strategies as st
from meka_helpers import library, meka_scores, write_for_meka
from twins import back_from_java, twin_answers

import pyweka_ps as ps
from pyweka_ps._settings import OBJECTIVE
from pyweka_ps.data import with_columns
from pyweka_ps.evaluation import measures
from pyweka_ps.meka import export_model
from pyweka_ps.model import TagRules, wordings_of
from pyweka_ps.study import run_study

MONEY, FEES, REFUND, TECH, APP, CARDS, NO_ANSWER = range(7)


def coded(n_rows, seed):
    frame = answers(n_rows, seed, told=0.5)
    data = ps.Dataset("d", frame["text"].tolist(), frame["tags"].str.split(";").tolist())
    return with_columns(data.with_codebook(CODEBOOK))


@pytest.fixture(scope="module")
def data():
    return coded(120, 0), coded(300, 1)


@pytest.fixture(scope="module")
def model(data):
    return ps.CalibratedPrunedSets().fit(data[0])


def assert_obeys(Y):
    assert (Y[:, MONEY] == Y[:, [FEES, REFUND]].max(axis=1)).all()  # It never stood by itself.
    assert (Y[:, TECH] >= Y[:, APP]).all()
    assert (Y[Y[:, NO_ANSWER] == 1].sum(axis=1) == 1).all()


@pytest.mark.parametrize("objective", OBJECTIVE.words)
def test_every_objective_obeys_the_rules_in_python_and_in_java(model, data, objective):
    model = pickle.loads(pickle.dumps(model)).set_params(objective=objective)
    Y, chances = model.predict(data[1].X), model.predict_proba(data[1].X)
    assert_obeys(Y)
    assert (Y[:, TECH] > Y[:, APP]).any() and Y[:, NO_ANSWER].any()
    assert (chances[:, [MONEY, MONEY, TECH]] >= chances[:, [FEES, REFUND, APP]]).all()
    decisions, scores = twin_answers(model.model_, data[1].X)
    np.testing.assert_array_equal(decisions, Y)
    np.testing.assert_allclose(scores, chances, atol=1e-9)
    np.testing.assert_array_equal(back_from_java(model.model_).predict(data[1].X), Y)


def test_so_do_a_precision_and_the_likeliest_sets(model, data):
    precise = model.predict(data[1].X, precision=0.7)
    assert 0 < precise.sum() < model.predict(data[1].X).sum()
    assert_obeys(precise)
    sets, chances = model.predict_sets(data[1].X, 6)
    assert_obeys(sets[chances > 0])
    assert (chances > 0).mean() > 0.95 and (np.diff(chances) <= 0).all()


@pytest.mark.slow
def test_meka_gives_the_same_answers_without_python(model, data, tmp_path):
    library()
    export_model(model, tmp_path / "m.model")
    (scores,) = meka_scores("", write_for_meka(tmp_path / "a.arff", data[1]), tmp_path / "m.model")
    np.testing.assert_array_equal(scores >= 0.5, model.predict(data[1].X))
    assert model.model_.has_twin


@pytest.mark.parametrize("method", [ps.BinaryRelevance(), ps.EnsemblePrunedSets(threshold=0.05)])
def test_so_do_the_published_methods(method, data, tmp_path):
    method.fit(data[0]).save(tmp_path / "m")
    assert_obeys(Y := ps.load_model(tmp_path / "m").predict(data[1].X))
    np.testing.assert_array_equal(twin_answers(method.model_, data[1].X)[0], Y)


@given(st.data())
def test_mending_obeys_and_keeps_what_obeys(draws):
    parents = [draws.draw(st.integers(-1, label - 1)) for label in range(7)]
    flags = st.lists(st.booleans(), min_size=7, max_size=7).map(np.array)
    need_child = np.flatnonzero(draws.draw(flags) & np.isin(range(7), parents))
    rules = TagRules(np.array(parents), need_child, alone := np.flatnonzero(draws.draw(flags)))
    scores, chosen = np.array([draws.draw(st.permutations(range(7)))]), draws.draw(flags)[None]
    mended = rules.mended(chosen, scores)
    on, paths = set(np.flatnonzero(mended)), rules._hierarchy.paths
    assert bool(on) == chosen.any() and all(set(paths[label]) <= on for label in on)
    assert all(any(parents[child] == parent for child in on) for parent in on & set(need_child))
    assert all(a in paths[b] or b in paths[a] for a in on & set(alone) for b in on)
    np.testing.assert_array_equal(rules.mended(mended, scores), mended)


@pytest.mark.parametrize("objective", ["accuracy", "f1_macro"])
def test_without_a_codebook_a_tag_that_has_stood_alone_stays_alone(objective):
    frame = pd.read_csv(INPUTS / "tagging" / "exclusive-tag.csv")
    texts = [*frame["text"], *(f"{a} {b}" for a in frame["text"][:12] for b in frame["text"][:12])]
    frame = frame.dropna()
    model = ps.CalibratedPrunedSets(objective).fit(
        frame["text"].tolist(), frame["tags"].str.split(";")
    )
    found = [tags for tags in model.predict_tags(texts) if "no issue" in tags]
    assert found and all(len(tags) == 1 for tags in found)


def test_nothing_is_learned_where_the_codebook_says_it_or_by_a_published_method(data):
    unmarked = ps.Dataset("d", data[0].X, data[0].Y).with_codebook(CODEBOOK.assign(alone=""))
    assert not len(ps.CalibratedPrunedSets().fit(unmarked).model_.tag_rules.alone)
    unsaid = unmarked.with_codebook(CODEBOOK[["tag"]])
    assert ps.CalibratedPrunedSets().fit(unsaid).model_.tag_rules.alone.tolist() == [NO_ANSWER]
    assert ps.BinaryRelevance().fit(unsaid).model_.tag_rules is None
    one_each = unsaid.take(np.flatnonzero(unsaid.Y.sum(axis=1) == 1))
    assert ps.CalibratedPrunedSets().fit(one_each).model_.tag_rules is None


def test_hierarchical_f1_gives_credit_for_the_parent(data):
    truth = data[0].Y[:1].copy()
    truth[:] = np.isin(range(7), [MONEY, FEES])
    found = measures(truth, [np.isin(range(7), [REFUND])])
    assert (found["f1_micro"], found["f1_hierarchical"]) == (0, 0.5)
    assert "f1_hierarchical" not in measures(np.asarray(truth), truth)


def test_the_commands_and_studies_take_a_codebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    answers(80).to_csv("a.csv", index=False, columns=["text", "tags"])
    CODEBOOK.to_csv("book.csv", index=False)
    options = "--tags", "tags", "--codebook", "book.csv"
    said = cli("train", "a.csv", *options, "-o", "m").stdout
    assert "3 labels imply a parent; alone: 'No answer'" in said
    assert "F1, hierarchical" in cli("evaluate", "a.csv", *options, "--cv", 2).stdout
    saved = json.loads(cli("evaluate", "m", "a.csv", "--tags", "tags", "--json").stdout)
    assert saved["per_label"]["Money"]["support"] > saved["per_label"]["fees"]["support"]
    study = {
        "cv": 2,
        "datasets": {"d": {"data": "a.csv", "tags": "tags", "codebook": "book.csv"}},
        "methods": {"cps": {}},
    }
    assert all(0.5 < row["f1_hierarchical"] <= 1 for row in run_study(study, "out").rows)
    CODEBOOK.assign(alone="").to_csv("book.csv", index=False)
    run_study(study | {"measures": ["f1_hierarchical"]}, "out")
    assert len([*tmp_path.glob("out/cells/*.json")]) == 4


def test_a_description_stands_in_for_a_code_without_the_words_that_all_have():
    meanings = "fees", "refunds", "the app", "cards"
    book = [{"tag": f"Q{n}", "description": f"They mention {m}."} for n, m in enumerate(meanings)]
    header = ps.Dataset("d", ["a"], [["Q1"]]).with_codebook([*book, {"tag": "lateFee"}]).Y.header
    assert wordings_of(header) == [*meanings, "late Fee"] * 2


@pytest.mark.parametrize("column", ["tag", "description"])
def test_a_tag_with_no_rows_is_predicted_from_its_words(with_encoder, column):
    kinds = {"dog": "puppy", "apple": "apples", "car": "cars", "rain": "rainy", "doctor": "doctors"}
    book = pd.DataFrame({"tag": [*"12345"], column: [*kinds]})
    texts = [f"{start} {word}" for word in [*kinds][:4] for start in ("I saw a", "my", "no more")]
    train = ps.Dataset("d", texts, [[tag] for tag in book["tag"][:4].repeat(3)]).with_codebook(book)
    model = ps.CalibratedPrunedSets().fit(train)
    assert model.predict_tags(["I saw a doctor"]) == [[book["tag"][4]]]


def test_a_stored_model_with_a_codebook_and_an_8_bit_encoder_keeps_its_answers(with_encoder):
    stored = INPUTS.parent / "stored" / "format-4"
    recorded = json.loads((stored / "codebook.json").read_text())
    model = ps.load_model(stored / "codebook.pyweka")
    assert model.predict_tags([*recorded]) == [tags for tags, _ in recorded.values()]
    # Another processor rounds an activation to the next whole number now and then.
    wanted = [chances for _, chances in recorded.values()]
    np.testing.assert_allclose(model.predict_proba([*recorded]), wanted, atol=0.03)
