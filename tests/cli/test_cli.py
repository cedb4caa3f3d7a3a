import csv
import inspect
import json

import arff
import click
import numpy as np
import pytest
from helpers import INPUTS, METHODS, cli, error_of, python

from pyweka_ps import EnsemblePrunedSets, PrunedSets, load_arff, load_model
from pyweka_ps.cli import main
from pyweka_ps.evaluation import accuracy, holdout
from pyweka_ps.evaluation.plots import overview

CLEAN = INPUTS / "clean.arff"


def lines(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines() if line.strip(" ─")]


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def modules_imported_by(*args):
    code = """
    import sys
    from pyweka_ps.cli import main
    main(sys.argv[1:], standalone_mode=False)
    print(*sys.modules)
    """
    return set(python(code, *args).stdout.splitlines()[-1].split())


@pytest.mark.slow
def test_light_commands_import_no_scikit_learn(model, tmp_path):
    (tmp_path / "meka.jar").touch()
    for args in [
        ["predict", model, CLEAN],
        ["explain", model, CLEAN],
        ["info", model],
        ["info", CLEAN],
        ["meka", "install", "--uninstall", "--home", tmp_path],
    ]:
        assert "sklearn" not in modules_imported_by(*args), args


def test_evaluate_imports_only_the_core_of_scikit_learn():
    imported = modules_imported_by("evaluate", "--help")
    assert "sklearn" in imported and not {"scipy.stats", "pandas", "pydantic"} & imported


def test_each_command_is_listed_with_the_start_of_its_own_help():
    for name, listed in main.commands.items():
        command = main.get_command(click.Context(main), name)
        assert (command.name, command.get_short_help_str(200)) == (name, listed.help)


def test_the_help_of_info_gives_the_defaults_of_its_plot():
    info, used = main.get_command(click.Context(main), "info"), inspect.signature(overview)
    options = {option.name: option for option in info.params}
    for name in ("p", "strategy", "b"):
        assert f"default: {used.parameters[name].default}" in options[name].help


def test_info():
    assert lines(cli("info", CLEAN)) == [
        *("clean", "Rows 8", "Features 2", "numeric 1", "nominal 1", "Labels 3"),
        *("Labels per row 1.375", "Density 0.458", "Distinct label sets 5"),
        *("Distinct sets per row 0.625", "MeanIR 1.44", "MaxIR 1.67", "SCUMBLE 0.011"),
        *("Label Rows", "work 5", "home 3", "café 3"),
    ]
    facts = json.loads(cli("info", INPUTS / "no-label-hint.arff", "--labels", 3, "--json").stdout)
    assert facts.items() >= {"rows": 8, "features": 2, "labels": 3, "cardinality": 1.375}.items()
    assert (facts["label_names"], facts["distinct_proportion"]) == (["work", "home", "café"], 0.625)


def test_evaluate_equals_the_library(sample):
    options = "--split", 0.6, "--seed", 3, "-p", 2, "--strategy", "b", "-b", 1, "--members", 4
    result = cli("evaluate", "sample", *options, "--json")
    train, test = (sample.take(rows) for rows in holdout(400, 0.6, 3)[0])
    model = EnsemblePrunedSets(2, "B", 1, 4, random_state=3).fit(train)
    report = json.loads(result.stdout)
    assert report["metrics"]["accuracy"] == accuracy(test.Y, model.predict(test.X))
    assert (report["folds"], result.stderr) == (1, "")
    assert min(report["fit_seconds"], report["predict_seconds"]) > 0


def test_evaluate_prints_a_table():
    options = "--method", "cm", "--learner", "IBk", "--per-label"
    assert lines(cli("evaluate", CLEAN, "--test", INPUTS / "labels-last.arff", *options))[:-1] == [
        *(
            "cm on clean: 1 fold, stock engine",
            "Measure Value",
            "Accuracy 1.0000",
            "F1, micro 1.0000",
        ),
        *("Hamming loss 0.0000", "Exact match 1.0000", "F1, by example 1.0000", "F1, macro 1.0000"),
        *("Ranking loss 0.0000", "One-error 0.1250", "Average precision 1.0000"),
        *("AUC, micro 1.0000", "AUC, macro 1.0000", "Coverage 1.3750", "Log loss 0.0000"),
        *("Label Precision Recall F1 Rows", "work 1.000 1.000 1.000 5"),
        *("home 1.000 1.000 1.000 3", "café 1.000 1.000 1.000 3"),
        "8 of 8 test rows are also in training.",
    ]


@pytest.mark.parametrize("method", METHODS)
def test_predictions_under_cross_validation(method, sample, tmp_path):
    options = "--method", method, "--cv", 2, "--scores", "--json"
    report = json.loads(
        cli("evaluate", "sample", *options, "--predictions", tmp_path / "p.csv").stdout
    )
    rows = sorted(rows_of(tmp_path / "p.csv"), key=lambda row: int(row["row"]))
    predicted = [[int(row[name]) for name in sample.label_names] for row in rows]
    assert accuracy(sample.Y, predicted) == pytest.approx(report["metrics"]["accuracy"])
    assert {row["fold"] for row in rows} == {"1", "2"}
    assert "work_score" in rows[0]


@pytest.fixture
def model(tmp_path):
    cli("train", CLEAN, "--method", "cm", "--learner", "IBk", "-o", tmp_path / "m.model")
    return tmp_path / "m.model"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("new.csv", "id;colour;size\n1;green;0,5\n2;red;2,7\n"),
        ("new.csv", "work,size,colour\n?,0.5,green\n,2.7,red\n"),
        (
            "new.arff",
            "@relation r\n@attribute colour {green,pink,red}\n"
            "@attribute size real\n@data\n{1 0.5}\n{0 red,1 2.7}",
        ),
    ],
)
def test_predict_matches_columns_and_values_by_name(model, name, content, tmp_path):
    (tmp_path / name).write_text(content)
    assert cli("predict", model, tmp_path / name).stdout == "work,home,café\n0,0,1\n1,0,0\n"


def test_a_sheet_to_predict_is_read_as_the_training_sheet_was(tmp_path):
    train, new = tmp_path / "a.csv", tmp_path / "b.csv"
    train.write_text("big;x;id\n1;1500,5;a\n0;1,5;b\n")
    options = "--labels", 1, "--ignore", "id", "--method", "cm"
    cli("train", train, *options, "-o", tmp_path / "m")
    new.write_text("x\n1.500\n\n1,500\n")
    result = cli("predict", tmp_path / "m", new)
    assert result.stdout == "big\n1\n0\n"
    assert "Empty rows get no prediction: lines '3'" in result.stderr
    new.write_text("x;big\n1,500;0\n")
    tested = json.loads(cli("evaluate", train, *options, "--test", new, "--json").stdout)
    assert tested["metrics"]["exact_match"] == 1


def test_transform_never_writes_over_its_input(tmp_path):
    (tmp_path / "q-2.arff").write_bytes(CLEAN.read_bytes())
    cli("transform", tmp_path / "q-2.arff", "--method", "bm", "-o", tmp_path / "q.arff", ok=False)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [CLEAN.read_bytes()]


def test_predictions_as_arff(model, tmp_path):
    cli("predict", model, CLEAN, "-o", tmp_path / "p.arff", "--scores")
    written = load_arff(tmp_path / "p.arff")
    assert written.Y.tolist() == load_arff(CLEAN).Y.tolist() == written.X[:, :3].tolist()
    assert written.feature_names == ["work_score", "home_score", "café_score", "row"]


def test_a_model_of_bare_arrays_predicts_by_position(sample, tmp_path):
    model = PrunedSets().fit(np.asarray(sample.X), np.asarray(sample.Y))
    model.save(tmp_path / "m")
    cli("predict", tmp_path / "m", "sample", "-o", tmp_path / "p.csv")
    written = [list(map(int, row.values())) for row in rows_of(tmp_path / "p.csv")]
    assert written == model.predict(sample.X).tolist()


def test_tags_and_names_that_look_like_formulas_or_markup(tmp_path):
    (tmp_path / "a.csv").write_text("x,tags\n1,=1+1\n1,=1+1\n5,[/b];=1+1\n5,[/b];=1+1\n3,?\n")
    (tmp_path / "b.csv").write_text("tags,x\n=1+1,1\nnew,1\n")
    options = "--tags", "tags", "--method", "ps"
    assert "[/b] 2" in lines(cli("info", tmp_path / "a.csv", "--tags", "tags"))
    assert (
        "Left out 1 of 5 rows"
        in cli("train", tmp_path / "a.csv", *options, "-o", tmp_path / "m").stderr
    )
    assert cli("predict", tmp_path / "m", tmp_path / "b.csv").stdout == "'=1+1,[/b]\n1,0\n1,0\n"
    tested = cli("evaluate", tmp_path / "a.csv", "--test", tmp_path / "b.csv", *options, "--json")
    assert json.loads(tested.stdout)["metrics"]["accuracy"] == 0.5


def test_train_with_tuning(tmp_path):
    result = cli(
        "train",
        "sample",
        "--method",
        "ps",
        "--tune",
        "-p",
        9,
        "--time-budget",
        0,
        "-o",
        tmp_path / "m",
    )
    assert lines(result)[0] == "Tuning chose p=5, strategy=A, b=1 (1 tried, 29 left out)"
    assert "-p has no effect on ps with --tune" in result.stderr
    assert load_model(tmp_path / "m").p == 5


def test_transform(tmp_path):
    assert lines(cli("transform", CLEAN, "-o", tmp_path / "t.arff")) == [
        f"{tmp_path / 't.arff'}: 8 rows, 3 classes",
        "3 of 5 label sets kept; 6 rows kept, 1 decomposed, 1 dropped",
    ]
    rows = arff.loads((tmp_path / "t.arff").read_text(encoding="utf-8"))["data"]
    assert rows[-2:] == [[2, "blue", "work+home"], [2, "blue", "work"]]
    cli("transform", INPUTS / "sparse.arff", "--method", "bm", "-o", tmp_path / "b.arff")
    assert sorted(path.name for path in tmp_path.glob("b*")) == ["b-1.arff", "b-2.arff", "b-3.arff"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["evaluate", "sample", "--learner", "Magic"], "Unknown learner 'Magic'"),
        (["evaluate", "sample", "--learner", "SMO -Q"], "bad option"),
        (["evaluate", "sample", "-p", 999], "p=999 prunes every label set"),
        (["evaluate", "sample", "--threshold", "high"], "threshold must be"),
        (["evaluate", "sample", "--cv", 5, "--split", 0.5], "only one of"),
        (["evaluate", CLEAN, "--cv", 10], "8 rows are too few"),
        (["evaluate", CLEAN, "--test", "sample"], "trained with 'size'"),
        (["info", INPUTS / "no-label-hint.arff"], "--labels"),
        (["info", CLEAN, "--labels", "none.xml"], "none.xml: No such file"),
        (["info", "yest"], "Did you mean 'yeast'"),
        (["info", "sample", "--plot", "a.bmp"], ".png"),
        (["train", "sample", "-o", "/no/such/folder/m"], "there is no folder"),
        (["train", CLEAN, "-o", CLEAN], "it is an input too"),
        (["predict", CLEAN, CLEAN], "not a model file"),
        (["predict", "absent.model", CLEAN], "absent.model: No such file"),
    ],
)
def test_mistakes_get_one_plain_line(args, message):
    assert message in error_of(cli(*args, ok=False))


@pytest.mark.parametrize("method", ["eps", "ecc"])
def test_absurdly_many_members_are_refused(method):
    said = cli("evaluate", "sample", "--method", method, "--members", 10**9, ok=False).stderr
    assert "past the limit of 10,000" in said


def test_long_work_shows_signs_of_life_with_no_terminal(monkeypatch):
    monkeypatch.setattr("pyweka_ps._progress._SECONDS_BETWEEN_LINES", 0.01)
    result = cli("evaluate", "sample", "--method", "rakel", "--members", 10**9, "--json")
    assert "\nFolds " in result.stderr and json.loads(result.stdout)["folds"] == 10
