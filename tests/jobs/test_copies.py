"""Copies of a row stay in one fold, inside CPS and in what measures a method."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import cli, data_file
from samples import messages, tickets
from scipy import sparse

from pyweka_ps import CalibratedPrunedSets, Dataset, PywekaWarning
from pyweka_ps.cps._ridge import held_out_errors
from pyweka_ps.data import read_examples
from pyweka_ps.encoding import Copies, _near_copies
from pyweka_ps.evaluation import accuracy
from pyweka_ps.study import run_study


def noise(n_rows, seed=0):
    """Texts that say nothing of their tags, so only a copy can give a tag away."""
    random = np.random.RandomState(seed)
    texts = [" ".join(f"w{word}" for word in random.randint(0, 40, 8)) for _ in range(n_rows)]
    return pd.DataFrame({"text": texts, "tags": random.choice(list("abcd"), n_rows)})


def exported(rows):
    """Each row three times, in three spellings and under three identifiers."""
    spellings = rows["text"], rows["text"].str.upper(), rows["text"].str.replace(" ", "  ")
    copies = pd.concat([rows.assign(text=text) for text in spellings]).sample(
        frac=1, random_state=0
    )
    return copies.assign(id=[f"T{number:04}" for number in range(len(copies))])


def groups_of(X):
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    return Copies(read_examples(X, np.zeros((n_rows, 2)), None).table).groups.tolist()


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_equal_numbers_are_copies(form):
    X = [[0.0, 1], [1, 0], [-0.0, 1], [np.nan, 1], [np.nan, 1], [0, 0]]
    assert groups_of(form(X)) == [0, 1, 0, 2, 2, 3]


def test_the_same_text_is_a_copy_unless_it_is_a_stock_phrase_or_empty():
    texts = ["my card is lost", "My card  is lost", None, None] + ["nothing more to add"] * 11
    assert groups_of(pd.DataFrame({"text": texts, "day": range(15)})) == [0, *range(14)]


BESIDE_A_TEXT = {
    "link": [f"https://shop.example/ticket/{n}?from=mail" for n in range(300)],
    "agent": [f"Agent {chr(97 + n % 23)}{chr(97 + n % 19)}son" for n in range(300)],
    "source": [f"exported from the {n // 100} desk system" for n in range(300)],
    "ticket": [f"T{n % 200:04}" for n in range(300)],
}


@pytest.mark.parametrize("name", BESIDE_A_TEXT)
def test_another_column_of_text_hides_no_copy(name):
    X = pd.DataFrame({name: BESIDE_A_TEXT[name], "text": noise(100)["text"].tolist() * 3})
    assert groups_of(X) == [*range(100)] * 3


@pytest.mark.parametrize(
    ("text", "n_rows", "is_stock"),
    [("did not answer", 4, False), ("did not answer", 5, True)]
    + [("I have nothing more to say about it", n, n > 10) for n in (10, 11)],
)
def test_a_text_that_many_people_gave_is_no_copy(text, n_rows, is_stock):
    texts = noise(300)["text"].tolist() + [text] * n_rows
    for X in (texts, pd.DataFrame({"text": texts, "day": range(len(texts))})):
        assert len(set(groups_of(X)[300:])) == (n_rows if is_stock else 1)


def test_many_rows_are_copies_if_all_have_so_many_or_their_times_are_equal_too():
    rows = noise(50).assign(time=np.random.RandomState(0).rand(50))
    assert groups_of(rows["text"].tolist() * 12) == [*range(50)] * 12
    assert groups_of(rows[["text", "time"]].iloc[[*range(50), *[7] * 30]])[50:] == [7] * 30


def forwarded(texts):
    numbers = np.random.RandomState(0).randint(100_000, 999_999, len(texts))
    return [f"Fwd: {text} (ref {number})" for text, number in zip(texts, numbers, strict=True)]


def retyped(texts):
    return [
        f"{'RE: ' * (n % 2)}{text[: n % 37]}{text[n % 37 + 1 :]}" for n, text in enumerate(texts)
    ]


def under_one_footer(texts):
    footer = " This message is confidential, and meant only for the person named above." * 5
    return [text + footer for text in retyped(texts)]


@pytest.mark.parametrize("change", [forwarded, retyped, under_one_footer])
@pytest.mark.parametrize("file", ["feelings-english.csv", "feelings-chinese.csv"])
def test_near_copies_are_copies(change, file):
    texts = pd.read_csv(data_file(file))["text"].drop_duplicates()
    texts = texts[texts.str.len() > 40][:101].tolist()
    assert groups_of(change(texts * 3)) == [*range(101)] * 3


def test_short_texts_that_are_a_slip_apart_are_copies():
    texts = pd.read_csv(data_file("feelings-english.csv"))["text"].drop_duplicates()
    texts = texts[texts.str.fullmatch(r"[A-Za-z ]{15,30}\.")][:60].tolist()
    slips = [f"{text[: 5 + n]}{text[6 + n :]}" for n in range(2) for text in texts]
    ends = [("", ""), ("RE: ", " Thanks"), ("FW: ", " -- Sam")]
    typed = [text.join(ends[n // 60]) for n, text in enumerate(texts + slips)]
    assert groups_of(typed) == [*range(60)] * 3
    assert groups_of(["see 12 now", "see 13 now"]) == [0, 1]


def test_texts_of_the_same_common_phrases_are_seldom_copies():
    assert max(groups_of([text for _, text, _ in tickets(300, 0)])) > 240


def test_the_pairs_that_are_compared_grow_only_with_the_rows(monkeypatch):
    counts, similar = [], _near_copies._similar
    monkeypatch.setattr(
        _near_copies,
        "_similar",
        lambda pairs, *more: counts.append(len(pairs)) or similar(pairs, *more),
    )
    groups_of([f"{text} and the same long ending for all" for text in noise(4000)["text"]])
    assert 0 < counts[0] < 25 * 4000


@pytest.mark.parametrize("name", ["id", "Unnamed: 0", "row"])
def test_a_row_number_hides_no_copy(name):
    X = pd.DataFrame({name: np.arange(60) % 59, "size": [*np.linspace(0, 1, 20)] * 3})
    assert groups_of(X) == [*range(20)] * 3


class TestInsideCps:
    def test_copied_rows_of_flags_are_copies(self):
        random = np.random.RandomState(0)
        X, Y = random.rand(2, 100, 9) < 0.5
        model = CalibratedPrunedSets().fit(np.tile(X, (3, 1)), np.tile(Y[:, :2], (3, 1)))
        assert model.confidence(random.rand(200, 9) < 0.5).mean() < 0.55

    def test_copies_change_nothing(self):
        X, Y = messages(60)
        rows = np.r_[0:60, 0:60, [7] * 100]
        once, often = (CalibratedPrunedSets().fit(X.iloc[r], Y.iloc[r]) for r in (rows[:60], rows))
        np.testing.assert_allclose(often.predict_proba(X), once.predict_proba(X), atol=0.01)

    @pytest.mark.parametrize("beside", ["id", "day"])
    @pytest.mark.filterwarnings("ignore:Left out 'id'")
    def test_confidence_is_that_of_new_rows(self, beside):
        train, new = exported(noise(100)).assign(day=range(300)), noise(400, 1).assign(day=150)
        model = CalibratedPrunedSets().fit(train[["text", beside]], pd.get_dummies(train["tags"]))
        truth = accuracy(pd.get_dummies(new["tags"]), model.predict(new))
        assert model.confidence(new).mean() == pytest.approx(truth, abs=0.07)

    @pytest.mark.parametrize("n_rows", [5, 60])
    def test_a_stock_answer_keeps_its_tags(self, n_rows):
        rows = noise(200)
        texts = [*rows["text"], *["Did not answer"] * n_rows]
        model = CalibratedPrunedSets().fit(texts, [*zip(rows["tags"]), *[("no reply",)] * n_rows])
        assert model.predict_tags(["Did not answer", "did not answer."]) == [["no reply"]] * 2
        assert model.confidence(noise(200, 1)["text"]).mean() < 0.35

    def test_rows_that_must_repeat_are_no_copies(self):
        colours = np.random.RandomState(0).choice(["red", "green", "blue"], 200)
        Y = np.c_[colours == "red", colours != "blue"]
        model = CalibratedPrunedSets().fit(pd.DataFrame({"colour": colours}), Y)
        assert model.confidence([{"colour": "red"}, {"colour": "green"}]).min() > 0.95

    def test_too_few_distinct_rows_are_reported(self):
        rows = pd.concat([noise(3)] * 9)
        with pytest.warns(PywekaWarning, match="Only 3 of the 27 training rows are distinct"):
            CalibratedPrunedSets().fit(rows["text"], pd.get_dummies(rows["tags"]))

    def test_the_ridges_leave_a_whole_group_out(self):
        random = np.random.RandomState(0)
        points, targets, groups = random.randn(6, 3), random.randn(6, 2), np.r_[0, 1, 1, 1, 2, 3]
        system = points @ points.T + np.eye(6)
        factor = np.linalg.inv(np.linalg.cholesky(system).T)
        errors = held_out_errors(factor, np.linalg.solve(system, targets), groups)
        for out in (groups == group for group in range(4)):
            fitted = np.linalg.solve(system[~out][:, ~out], targets[~out])
            np.testing.assert_allclose(errors[out], targets[out] - system[out][:, ~out] @ fitted)


class TestEvaluate:
    @pytest.fixture
    def evaluate(self, tmp_path):
        def run(rows, *options, ok=True):
            rows.to_csv(tmp_path / "d.csv", index=False)
            args = tmp_path / "d.csv", "--tags", "tags", "--method", "cm", "--learner", "IBk"
            return cli("evaluate", *args, *options, ok=ok)

        return run

    def test_copies_stay_in_one_fold(self, evaluate):
        rows = exported(noise(100))
        assert "200 of 300 rows are copies" in evaluate(rows, "--cv", 2).stdout
        together, apart = (
            json.loads(evaluate(rows, "--cv", 5, "--json", *more).stdout)["metrics"]["accuracy"]
            for more in (["--stratify"], ["--copies", "apart"])
        )
        assert together < 0.4 and apart > 0.9

    def test_so_do_near_copies(self, evaluate):
        rows = pd.concat([noise(100)] * 3)
        found = json.loads(evaluate(rows.assign(text=forwarded(rows["text"])), "--json").stdout)
        assert found["copies"] == 200 and found["metrics"]["accuracy"] < 0.4

    def test_groups_and_copies_both_hold(self, evaluate, tmp_path):
        rows = noise(40).assign(who=np.arange(40) // 2)
        rows = pd.concat([rows, rows[:10].assign(who=range(10, 20))])
        evaluate(rows, "--group", "who", "--predictions", tmp_path / "p.csv", "--cv", 3)
        tested = pd.read_csv(tmp_path / "p.csv").sort_values("row")["fold"].to_numpy()
        for column in ("who", "text"):
            assert rows.assign(fold=tested).groupby(column)["fold"].nunique().max() == 1

    def test_too_few_distinct_rows_are_refused(self, evaluate):
        said = evaluate(pd.concat([noise(3)] * 9), "--cv", 5, ok=False).stderr
        assert "Only 3 of the 27 rows" in said and "--copies apart" in said

    def test_test_rows_that_are_in_training_are_counted(self, evaluate, tmp_path):
        train = noise(30)
        test = pd.concat([noise(20, 1), train[:7].assign(text=train["text"][:7].str.upper())])
        test.to_csv(tmp_path / "test.csv", index=False)
        assert (
            "7 of 27 test rows are also in"
            in evaluate(train, "--test", tmp_path / "test.csv").stdout
        )

    def test_the_catalogues_sets_are_shuffled_plainly(self):
        def result(*args):
            printed = cli("evaluate", *args, "--method", "ps", "--split", 0.5, "--json").stdout
            return [json.loads(printed)[key] for key in ("copies", "metrics")]

        path = data_file("medical.arff")
        assert result("medical") == result(path) == result(path, "--copies", "apart")
        assert result("medical", "--copies", "together")[0] > 0


def test_a_study_keeps_copies_together_and_says_so(tmp_path):
    rows = pd.concat([noise(60)] * 3)
    data = Dataset("d", rows[["text"]], pd.get_dummies(rows["tags"]))
    datasets = {"kept": data, "parted": {"data": data, "copies": "apart"}}
    study = {"cv": 5, "datasets": datasets, "methods": {"CM": {"learner": "IBk"}}}
    found = pd.DataFrame(run_study(study, tmp_path).rows).groupby("dataset")["accuracy"].mean()
    assert found["kept"] < 0.45 and found["parted"] > 0.9
    assert "kept: 120 of 180 rows are copies" in (tmp_path / "report.md").read_text()
