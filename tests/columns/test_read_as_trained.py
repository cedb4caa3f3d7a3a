"""Training decides how a column is read, and the model holds new rows to that."""

import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, cli
from twins import twin_of

from pyweka_ps import BinaryRelevance, PywekaError, load_arff, load_csv, load_model, to_instances
from pyweka_ps.bridge._transfer import to_numpy

MODELS = INPUTS / "models"
BOTH = [[1, 0], [0, 1]]


@pytest.fixture
def trained(tmp_path):
    def train(path, *options):
        cli("train", path, "--tags", "tags", "--method", "bm", *options, "-o", tmp_path / "model")
        return tmp_path / "model"

    return train


def tags(model, path, *options):
    return cli("predict", model, path, "--as-tags", *options).stdout.split()[1:]


@pytest.mark.parametrize("n_copies", [290, 310, 3000])
def test_sentences_are_text_however_many_rows_repeat(n_copies, write):
    things = "invoice", "parcel", "password"
    rows = [
        f"please help me with my {things[n % 3]} of day {n},{things[n % 3]}" for n in range(300)
    ]
    rows += ["thank you for your message,reply"] * n_copies
    data = load_csv(write("\n".join(["text,tags", *rows])), tags="tags")
    model = BinaryRelevance().fit(data)
    new = [{"text": "help me with my parcel please"}, {"text": "thank you for your message"}]
    assert model.predict(new).tolist() == [[0, 1, 0, 0], [0, 0, 0, 1]]


class TestUnits:
    def test_another_unit_is_converted(self, trained, write):
        model = trained(MODELS / "kilograms.csv")
        assert tags(model, MODELS / "grams-new.csv") == ["light"] * 3
        mixed = write("weight\n500 g\n500 kg\n2 lb\n500\n")
        assert tags(model, mixed) == ["light", "heavy", "light", "heavy"]
        assert "weight (kg)" in cli("info", model).stdout

    def test_the_conversion_is_exact(self, trained):
        model = load_model(trained(MODELS / "kilograms.csv")).model_
        assert model.read([{"weight": "900 g"}]).values.tolist() == [[0.9]]

    def test_one_that_cannot_be_converted_is_refused_with_both_names(self, trained, write):
        said = cli("predict", trained(MODELS / "kilograms.csv"), write("weight\n5 cm"), ok=False)
        assert "line 2: '5 cm'" in said.stderr and "converted to 'kg'" in said.stderr

    def test_one_that_training_did_not_have_is_refused(self):
        model = BinaryRelevance().fit([{"weight": 1}, {"weight": 90}], [[1, 0], [0, 1]])
        with pytest.raises(PywekaError, match=r"'500 g'.* had none in training"):
            model.predict([{"weight": "500 g"}])

    def test_durations_are_converted_too(self):
        model = BinaryRelevance().fit(pd.DataFrame({"wait": pd.to_timedelta(["1h", "50h"])}), BOTH)
        assert model.predict([{"wait": "90 min"}, {"wait": "2 days"}]).tolist() == BOTH


class TestOrderOfDates:
    def test_a_training_file_that_leaves_it_open_is_asked_about(self, tmp_path):
        args = MODELS / "month-first.csv", "--tags", "tags", "-o", tmp_path / "model"
        assert "--date-order" in cli("train", *args, ok=False).stderr

    def test_one_more_row_does_not_change_the_others(self, trained):
        model = trained(MODELS / "month-first.csv", "--date-order", "mdy")
        assert tags(model, MODELS / "month-first-new.csv") == ["winter", "later"]
        assert tags(model, MODELS / "month-first-new-and-one-more.csv")[:2] == ["winter", "later"]

    def test_a_file_that_contradicts_it_needs_the_option(self, trained, write):
        model = trained(MODELS / "month-first.csv", "--date-order", "mdy")
        day_first = write("when\n11/02/2024\n25/12/2024\n")
        said = cli("predict", model, day_first, ok=False).stderr
        assert "line 3: '25/12/2024'" in said and "training were month first" in said
        assert tags(model, day_first, "--date-order", "dmy") == ["winter", "later"]

    def test_it_holds_for_texts_in_a_frame(self, trained):
        model = load_model(trained(MODELS / "month-first.csv", "--date-order", "mdy"))
        texts = pd.DataFrame({"when": ["02/11/2024", "11/02/2024"]})
        assert model.predict(texts).tolist() == [[0, 1], [1, 0]]


def test_a_column_that_was_empty_in_training_takes_anything():
    X = pd.DataFrame({"note": [None] * 4 + ["late", "5 kg"], "size": [1, 9] * 3})
    assert BinaryRelevance().fit(X[:4], BOTH * 2).predict(X).tolist() == BOTH * 3


def test_booleans_in_plain_rows_are_no_indices():
    model = BinaryRelevance().fit([{"vip": "Yes"}, {"vip": "no"}], BOTH)
    for rows in ([[True], [False]], np.array([[True], [False]])):
        assert model.predict(rows).tolist() == BOTH


def test_a_model_of_a_bare_array_reads_a_file_as_numbers(write, tmp_path):
    BinaryRelevance().fit(np.array([[1.0], [9.0]]), [[1, 0], [0, 1]]).save(tmp_path / "model")
    said = cli("predict", tmp_path / "model", write("size\nlow\nhigh\n"), ok=False).stderr
    assert "line 2: 'low' in column 'size' is not a number" in said


@pytest.mark.parametrize(("declared", "yes", "no"), [("{no,YES}", "YES", "no"), ("numeric", 1, 0)])
def test_java_knows_the_same_spellings_of_yes_and_no(declared, yes, no, write):
    model = BinaryRelevance().fit(load_csv(MODELS / "true-false.csv", tags="tags"))
    columns = {"a": "{0,1}", "b": "{0,1}", "vip": declared, "x": "numeric"}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in columns.items())
    new = load_arff(
        write(f"@relation r\n{header}@data\n0,0,{yes},0.5\n0,0,{no},0.5\n", "n.arff"), 2
    )
    instances = to_instances(new).jobject
    instances.setClassIndex(2)
    in_java = [to_numpy(twin_of(model.model_).answer(row).decisions).tolist() for row in instances]
    assert in_java == model.predict(new.X).tolist() == [[1, 0], [0, 1]]
