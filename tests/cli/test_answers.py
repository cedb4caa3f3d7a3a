"""A user's own file in, tags out."""

import csv
import io
import json

import arff
import numpy as np
import pandas as pd
import pytest
from helpers import INPUTS, cli

from pyweka_ps import PrunedSets, PywekaWarning, load_csv, load_model
from pyweka_ps.evaluation import measures

CUES = {"bird": "finch", "rain": "drops", "wind": "gate"}
FILLERS = ["a", "the", "at", "dawn", "noon", "we", "heard", "far", "off", "near", "again", "once"]
NEW = "id,note,text\n007, as typed ,we heard a finch\n\n-5,=1+1,drops near the gate\n"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    """Each tag has one word for its cause."""
    random, lines = np.random.RandomState(0), ["id,text,tags"]
    for number in range(150):
        tags = [tag for tag in CUES if random.rand() < 0.45]
        words = random.permutation([*random.choice(FILLERS, 4), *map(CUES.get, tags)])
        lines.append(f"{number:03},{' '.join(words)},{';'.join(tags) or '[]'}")
    path = tmp_path_factory.mktemp("notes") / "notes.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def model(notes):
    path = notes.with_name("notes.model")
    cli("train", notes, "--tags", "tags", "--ignore", "id", "--method", "cps", "-o", path)
    return path


def test_kept_columns_and_tags_by_name(model, write):
    result = cli("predict", model, write(NEW), "--keep", "note,id", "--as-tags")
    assert result.stdout == "note,id,tags\n as typed ,007,bird\n'=1+1,-5,rain;wind\n"
    assert result.stderr == ""
    joined = cli("predict", model, write(NEW), "--as-tags", "--tag-separator", " / ")
    assert joined.stdout == "tags\nbird\nrain / wind\n"
    assert "lines '3'" in joined.stderr
    assert "--keep" in joined.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"id": "007", "text": "finch"}\n{"id": 12345678901234567890, "text": "gate"}'),
        (
            "a.arff",
            "@relation r\n@attribute id real\n@attribute text string\n@data\n"
            "007,finch\n12345678901234567890,gate",
        ),
    ],
)
def test_other_formats_keep_their_columns_too(model, write, name, content):
    result = cli("predict", model, write(content, name), "--keep", "id", "--as-tags")
    assert result.stdout == "id,tags\n007,bird\n12345678901234567890,wind\n"


def test_a_kept_column_never_hides_a_result(model, notes):
    result = cli("predict", model, notes, "--keep", "tags", "--as-tags")
    assert all(row["tags_"].strip("[]") == row["tags"] for row in rows_of(result.stdout))
    assert "written as 'tags_'" in result.stderr


def test_likeliest_tags_and_confidence_are_the_librarys(model, write):
    rows = rows_of(cli("predict", model, write(NEW), "--top", 2, "--confidence").stdout)
    estimator, texts = load_model(model), ["we heard a finch", "drops near the gate"]
    chances, sure = estimator.predict_proba(texts), estimator.confidence(texts)
    assert list(rows[0]) == [*CUES, "top1", "top1_score", "top2", "top2_score", "confidence"]
    for row, own, confidence in zip(rows, chances, sure, strict=True):
        best = sorted(zip(own, CUES, strict=True), reverse=True)[:2]
        assert [(float(row[f"top{k}_score"]), row[f"top{k}"]) for k in (1, 2)] == best
        assert float(row["confidence"]) == confidence


def test_votes_have_no_confidence_and_no_rank_for_a_label_without_one(notes, write, tmp_path):
    cli("train", notes, "--tags", "tags", "--ignore", "id", "--method", "cm", "-o", tmp_path / "m")
    row = rows_of(cli("predict", tmp_path / "m", write(NEW), "--top", 2).stdout)[0]
    assert (row["top1"], row["top2"], row["top2_score"]) == ("bird", "", "")
    refused = cli("predict", tmp_path / "m", write(NEW), "--confidence", ok=False)
    assert "--method cps" in refused.stderr


def test_evaluate_has_a_confidence_only_from_a_method_that_gives_one(tmp_path):
    options = "evaluate", "sample", "--split", 0.2, "--predictions", tmp_path / "p.csv"
    for method in (["--method", "ps", "--tune"], ["--estimator", "sklearn.svm.LinearSVC"]):
        assert "--method cps" in cli(*options, *method, "--confidence", ok=False).stderr
    cli(*options, "--method", "cps", "--tune", "--confidence")
    assert 0 < float(rows_of((tmp_path / "p.csv").read_text())[0]["confidence"]) <= 1


def test_text_stays_text_in_arff(model, write, tmp_path):
    new = write('id,text\n"it\'s, {x}\n%",finch\n')
    cli("predict", model, new, "--keep", "id", "--top", 1, "-o", tmp_path / "p.arff")
    written = arff.loads((tmp_path / "p.arff").read_text())
    assert written["relation"] == "predictions: -C 3"
    assert [*written["data"][0][:4], written["data"][0][-1]] == [*"100", "bird", "it's, {x}\n%"]


@pytest.mark.slow
def test_a_new_category_counts_as_missing(tmp_path):
    train, test = (INPUTS / "sheets" / f"new-category-{part}.csv" for part in ("train", "test"))
    cli("train", train, "--tags", "tags", "--method", "bm", "-o", tmp_path / "m")
    result = cli("predict", tmp_path / "m", test)
    (tmp_path / "b.csv").write_text(test.read_text().replace("coast", "?").replace("hill", "Hill"))
    again = cli("predict", tmp_path / "m", tmp_path / "b.csv")
    assert (again.stdout, again.stderr) == (result.stdout, "")
    assert "'coast'" in result.stderr
    with pytest.warns(PywekaWarning, match="'coast'.* missing"):
        predicted = load_model(tmp_path / "m").predict(pd.read_csv(test))
    assert predicted.tolist() == [list(map(int, row.values())) for row in rows_of(result.stdout)]


def test_a_file_that_lacks_the_models_columns(model, sample, write, tmp_path):
    PrunedSets().fit(np.asarray(sample.X), np.asarray(sample.Y)).save(tmp_path / "bare")
    for path, needed in (model, "trained with 'text'"), (tmp_path / "bare", "has 20 columns"):
        said = cli("predict", path, write("id,body\n1,finch\n"), ok=False).stderr
        assert needed in said
        assert "'id', 'body'" in said
        assert "--labels" not in said


def test_a_file_with_no_header_may_leave_the_labels_out(write, tmp_path):
    options = "--no-header", "--labels", 1, "--method", "cm"
    cli("train", write("1,5,a\n0,-5,b\n"), *options, "-o", tmp_path / "m")
    for content in ("-5,b\n5,a\n", "?,-5,b\n?,5,a\n"):
        assert cli("predict", tmp_path / "m", write(content), "--no-header").stdout == "1\n0\n1\n"
    assert "--no-header" in cli("predict", tmp_path / "m", write("-5,b\n5,a"), ok=False).stderr


def test_plain_lines_for_a_model_of_numbered_columns(notes, write, tmp_path):
    rows = write(notes.read_text().partition("\n")[2])
    cli(
        "train",
        rows,
        "--no-header",
        "--tags",
        3,
        "--ignore",
        1,
        "--method",
        "bm",
        "-o",
        tmp_path / "m",
    )
    for content in ("finch, far\ndrops, far", "finch\nfar, drops", "1,finch\n2,drops"):
        result = cli("predict", tmp_path / "m", write(content, "b.txt"), "--no-header", "--as-tags")
        assert (result.stdout, result.stderr) == ("tags\nbird\nrain\n", "")


def test_more_that_is_kept_as_typed(model, write):
    for name, content, kept in [
        ("a.jsonl", '{"id": 1.10, "text": "finch"}', "1.10"),
        ("a.csv", 'id,text\n  7,"a finch, ""she"" said"', "  7"),
    ]:
        result = cli("predict", model, write(content, name), "--keep", "id", "--as-tags")
        assert result.stdout == f"id,tags\n{kept},bird\n"


def test_one_column_as_pandas_saves_it(model, write):
    assert (
        cli("predict", model, write(",text\n0,finch\n1,gate"), "--as-tags").stdout
        == "tags\nbird\nwind\n"
    )


def test_held_out_predictions_stand_beside_their_own_rows(notes, write, tmp_path):
    lines = notes.read_text().split("\n")
    data = write("\n".join([*lines[:3], "", "x,no tags known,?", *lines[3:]]))
    options = "--tags", "tags", "--ignore", "id", "--method", "cps", "--cv", 2, "--keep", "id"
    more = "--as-tags", "--true-tags", "--confidence", "--top", 1
    cli("evaluate", data, *options, *more, "--predictions", tmp_path / "p.csv")
    rows, given = rows_of((tmp_path / "p.csv").read_text()), rows_of(notes.read_text())
    assert " ".join(rows[0]) == "id tags top1 top1_score confidence true_tags fold row"
    assert {row["id"]: row["true_tags"] for row in rows} == {
        g["id"]: g["tags"].strip("[]") for g in given
    }
    assert all(row["tags"] == row["true_tags"] for row in rows)


@pytest.mark.parametrize("method", ["cps", "bm"])
def test_review_puts_planted_mistakes_first(notes, write, tmp_path, method):
    planted = "\n\n900,a finch at dawn,rain\n901,drops at the gate,wind\n"
    options = "--tags", "tags", "--ignore", "id", "--method", method, "--cv", "2x2"
    cli("evaluate", write(notes.read_text() + planted), *options, "--review", tmp_path / "r.csv")
    rows = rows_of((tmp_path / "r.csv").read_text())
    assert sorted(
        [row[k] for k in ("line", "text", "given", "missing", "wrong")] for row in rows[:2]
    ) == [
        ["153", "a finch at dawn", "rain", "bird", "rain"],
        ["154", "drops at the gate", "wind", "rain", ""],
    ]
    assert len(rows) < 10


def test_labels_from_the_worst(sample):
    options = "evaluate", "sample", "--method", "cm", "--split", 0.5
    labels = json.loads(cli(*options, "--json").stdout)["per_label"]
    printed = cli(*options, "--per-label", "--sort", "f1").stdout.split("Rows")[1].split()
    names = [word for word in printed if word in labels]
    assert names == sorted(labels, key=lambda name: labels[name]["f1"]) != sample.label_names


def test_info_describes_a_model(model):
    facts = json.loads(cli("info", model, "--json").stdout)
    assert (facts["method"], facts["feature_types"]) == ("cps", {"text": "string"})
    assert cli("info", model).stdout.endswith(
        "String:    'text'\nLabels:    'bird', 'rain', 'wind'\n"
    )


def test_a_saved_model_is_scored(model, write):
    test = write("text,tags\na finch,bird\ndrops,rain;hail\nthe gate,\n")
    for words in ([test], ["--test", test]):
        result = cli("evaluate", model, *words, "--tags", "tags", "--json", "--seed", 1)
        report = json.loads(result.stdout)
        assert report["metrics"]["accuracy"] == (1 + 0.5 + 0) / 3
        assert report["per_label"]["hail"] == {"precision": 0, "recall": 0, "f1": 0, "support": 1}
        assert "--seed has no effect" in result.stderr
    columns = write("wind,Text,rain,bird\n0,a finch,0,1\n1,the gate,1,0\n")
    assert (
        json.loads(cli("evaluate", model, columns, "--json").stdout)["metrics"]["accuracy"] == 0.75
    )


def test_test_rows_are_split_into_the_tags_of_training(write):
    train = write('x,t\n1,"NA;rain, light"\n1,"NA;rain, light"\n5,NA\n5,NA\n')
    test = write('x,t\n5,NA\n1,"rain, light"\n', "b.csv")
    result = cli("evaluate", train, "--test", test, "--tags", "t", "--method", "cm", "--json")
    assert json.loads(result.stdout)["metrics"]["accuracy"] == (1 + 0.5) / 2


def test_a_saved_model_of_bare_arrays_is_scored(sample, tmp_path):
    model = PrunedSets().fit(np.asarray(sample.X), np.asarray(sample.Y))
    model.save(tmp_path / "m")
    expected = measures(sample.Y, model.predict(sample.X), model.predict_proba(sample.X))
    assert (
        json.loads(cli("evaluate", tmp_path / "m", "sample", "--json").stdout)["metrics"]
        == expected
    )


def test_mistakes_of_evaluate(model, notes, tmp_path):
    out = tmp_path / "out.csv"
    for words, message in [
        ([model], "evaluate MODEL DATA"),
        ([model, notes, "--cv", 2], "evaluate MODEL DATA"),
        ([model, notes], "no column for the labels 'bird'"),
        ([notes, notes], "not a model file"),
        ([notes, "--as-tags"], "--predictions"),
        ([notes, "--review", notes], "it is an input too"),
        ([notes, "--review", out, "--predictions", out], "its own file"),
        ([notes, "--tags", "tags", "--review", out, "--keep", "idd"], "Did you mean 'id'"),
    ]:
        assert message in cli("evaluate", *words, ok=False).stderr


def test_explain_prints_writes_and_equals_the_library(model, write, tmp_path):
    new, words = write(NEW), ("--keep", "id", "--top", 1)
    why = load_model(model).explain(["we heard a finch"], top=1)[0]["bird"]
    assert why.pro[0][:2] == ("text", "finch")
    result = cli("explain", model, new, *words)
    assert result.stdout.splitlines()[:3] == [
        *("Row 1, id 007", f"  bird ({why.score:.2f})"),
        f"    for:     finch {why.pro[0].effect:+.3f}",
    ]
    assert "estimate" in result.stderr
    report = json.loads(
        cli("explain", model, new, *words, "--json", "-o", tmp_path / "e.csv").stdout
    )
    assert report["rows"][0]["tags"]["bird"]["pro"] == [why.pro[0]._asdict()]
    rows = rows_of((tmp_path / "e.csv").read_text())
    assert {(r["id"], r["tag"], r["value"]) for r in rows if float(r["effect"]) > 0} == {
        ("007", "bird", "finch"),
        ("-5", "rain", "drops"),
        ("-5", "wind", "gate"),
    }
    assert load_csv(tmp_path / "e.csv", tags="tag", types={"id": "nominal"}).label_names == [*CUES]
