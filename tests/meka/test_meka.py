"""The plugin's answers and options, in real MEKA."""

import bz2
import re
import shlex

import numpy as np
import pytest
from helpers import INPUTS, METHODS, TESTS, cli, data_file, halves, real
from meka_helpers import (
    PACKAGE,
    java,
    library,
    meka,
    meka_scores,
    reported,
    reported_accuracy,
    write_for_meka,
)
from samples import messages

from pyweka_ps import (
    CalibratedPrunedSets,
    EnsemblePrunedSets,
    PrunedSets,
    TunedCV,
    load_arff,
    load_dataset,
    load_model,
)
from pyweka_ps._table import Column, Table
from pyweka_ps.data import read_examples
from pyweka_ps.evaluation import accuracy
from pyweka_ps.io import write_arff
from pyweka_ps.meka import export_model
from pyweka_ps.meka._plugin import plugin_classes
from pyweka_ps.methods import make_method

CLASSES = {method: name.removeprefix(PACKAGE) for method, name in plugin_classes().items()}
CHANGED = {
    "cps": ("-objective f1_example -S 3", {"objective": "f1_example", "random_state": 3}),
    "cm": (
        "-scores-from distribution -W weka.classifiers.trees.J48 -- -M 3",
        {"learner": "J48 -M 3", "scores_from": "distribution"},
    ),
    "cc": ("-order random -S 4", {"order": "random", "random_state": 4}),
    "ecc": ("-I 3 -max-samples 0.8", {"n_estimators": 3, "max_samples": 0.8}),
    "bm": (
        "-vote-threshold 0.3 -W weka.classifiers.functions.SMO -- -M",
        {"threshold": 0.3, "learner": "SMO -M"},
    ),
    "rm": ("-vote-threshold top-3 -engine stock", {"threshold": "top-3"}),
    "ps": ("-P 2 -strategy B -N 1 -threads 1", {"p": 2, "strategy": "B", "b": 1}),
    "eps": (
        "-I 4 -max-samples 0.8 -S 5",
        {"n_estimators": 4, "max_samples": 0.8, "random_state": 5},
    ),
    "rakel": ("-k 4 -sampling random -S 2", {"k": 4, "sampling": "random", "random_state": 2}),
    "algl": ("-min-size 2 -max-cluster-size 0", {"min_size": 2, "max_cluster_size": None}),
}
NO_PYTHON = {"PYWEKA_PS_PYTHON": "/no/python"}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Flags with missing values, weights, labels last, and differences past the sixth decimal."""
    folder, random = tmp_path_factory.mktemp("café au lait"), np.random.RandomState(0)
    for name, data in zip(("train", "test"), halves(real("flags")), strict=True):
        X = np.array(data.X)
        X[:, 2] = 1 + X[:, 2] * 1e-12
        X[random.rand(*X.shape) < 0.05] = np.nan
        labels = (data.Y.header[0]._replace(values=("1", "0")), *data.Y.header[1:])
        table = Table(np.c_[X, 1 - data.Y[:, :1], data.Y[:, 1:]], data.X.header + labels)
        write_arff(folder / f"{name}.arff", "flags: -C -7", table, random.uniform(0.2, 3, len(X)))
    return folder / "train.arff", folder / "test.arff"


def predicted(name, *args, folder, labels=7, **options):
    output = folder / "predicted.arff"
    done = meka(PACKAGE + name, "-predictions", output, *args, **options)
    assert output.exists(), done.stderr
    return load_arff(output, labels).Y.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_meka_predicts_what_python_predicts(method, awkward, tmp_path):
    (train, test), (options, settings) = awkward, CHANGED[method]
    expected = make_method(method, settings).fit(load_arff(train)).predict(load_arff(test).X)
    args = "-t", train, "-T", test, *options.split()
    assert predicted(CLASSES[method], *args, folder=tmp_path) == expected.tolist()


@pytest.mark.slow
def test_tuning_on_sparse_data(tmp_path):
    path = tmp_path / "d.arff"
    header, rows = data_file("medical-train.arff").read_text().split("@data")
    path.write_text(
        "@relation 'm: -C -45'\n" + header[header.index("@attribute") :] + "@data" + rows
    )
    data = load_arff(path)
    expected = TunedCV(PrunedSets()).fit(data).predict(data.X).tolist()
    assert (
        predicted("PyPS", "-t", path, "-T", path, "-tune", folder=tmp_path, labels=45) == expected
    )


@pytest.mark.slow
def test_cps_refuses_a_classifier_that_it_would_not_use(awkward):
    args = "-t", awkward[0], "-T", awkward[1], "-W", "weka.classifiers.trees.J48"
    done = meka(PACKAGE + "PyCPS", *args, ok=None)
    assert "PyCPS brings its own classifiers" in done.stdout + done.stderr


@pytest.mark.slow
def test_cps_tags_text_in_meka_with_no_python(tmp_path):
    for name, (X, Y) in {"train": messages(), "test": messages(60, seed=1)}.items():
        features = read_examples(X.drop(columns="sent"), Y, None).table
        labels = tuple(Column(label, "nominal", ("0", "1")) for label in Y)
        table = Table(np.c_[Y, features.values], labels + features.header)
        write_arff(tmp_path / f"{name}.arff", "messages: -C 5", table)
    train, test = tmp_path / "train.arff", tmp_path / "test.arff"
    cli("train", train, "--method", "cps", "-o", tmp_path / "m.pyweka")
    cli("meka", "export", tmp_path / "m.pyweka", "-o", tmp_path / "exported.model")
    utf8 = {"JAVA_TOOL_OPTIONS": "-Dfile.encoding=UTF-8"}
    meka(PACKAGE + "PyCPS", "-t", train, "-T", test, "-d", tmp_path / "saved.model", **utf8)
    expected = load_model(tmp_path / "m.pyweka").predict(load_arff(test).X)
    assert accuracy(load_arff(test).Y, expected) > 0.7
    for name in ("saved.model", "exported.model"):
        args = "-l", tmp_path / name, "-T", test, "-threshold", 0.5
        answer = predicted("PyCPS", *args, folder=tmp_path, labels=5, **NO_PYTHON, **utf8)
        assert answer == expected.tolist()


def test_text_columns(tmp_path):
    path = tmp_path / "d.arff"
    rows = "yes,no,'budget meeting'\nno,yes,'family dinner'\nyes,yes,'family budget'\n" * 3
    columns = "@attribute a {no,yes}\n@attribute b {no,yes}\n@attribute text string\n"
    path.write_text(f"@relation 'm: -C 2'\n{columns}@data\n{rows}")
    learner = "weka.classifiers.meta.FilteredClassifier -- "
    learner += "-F weka.filters.unsupervised.attribute.StringToWordVector -W SMO"
    args = "-t", path, "-T", path, "-W", *learner.split()
    assert predicted("PyPS", *args, folder=tmp_path, labels=2) == load_arff(path).Y.tolist()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_scores_on_request_are_pythons(method, awkward):
    (train, test), (options, settings) = awkward, CHANGED[method]
    command = f"{PACKAGE}{CLASSES[method]} -scores {options}"
    (scores,) = meka_scores(train, test, command)
    expected = make_method(method, settings).fit(load_arff(train)).predict_proba(load_arff(test).X)
    expected[:, 0] = 1 - expected[:, 0]  # The first label is declared as {1,0}.
    # The two languages may round an exponential differently; votes have none.
    np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9 * (method == "cps"))


def test_options_round_trip_and_default_as_in_python():
    changed = [f"{PACKAGE}{CLASSES[m]} -tune -scores {CHANGED[m][0]}" for m in METHODS]
    plain = [PACKAGE + CLASSES[method] for method in METHODS]
    lines = java("DescribeOptions", *changed, *plain).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["true"] * 2 * len(METHODS)
    for method, line in zip(METHODS, lines, strict=False):
        words = [*CHANGED[method][0].replace("-- ", "").split(), "-scores"]
        words += ["-tune"] * (method != "cps")
        assert all(f" {word} " in f"{line} " for word in words)
    flags = {"p": "P", "b": "N", "n_estimators": "I", "random_state": "S", "n_jobs": "threads"}
    flags |= {"threshold": "vote-threshold", "learner": "W"}
    for method, line in zip(METHODS, lines[len(METHODS) :], strict=True):
        words = shlex.split(line)
        for name, default in make_method(method, {}).get_params().items():
            flag = "-" + flags.get(name, name.replace("_", "-"))
            assert words[words.index(flag) + 1] == (
                "none" if name == "embeddings" else str(default or 0)
            )


@pytest.mark.slow
def test_eps_under_cross_validation_on_yeast(tmp_path):
    (tmp_path / "y.arff").write_bytes(bz2.decompress(data_file("Yeast.arff.bz2").read_bytes()))
    assert (
        reported_accuracy(meka(PACKAGE + "PyEPS", "-t", tmp_path / "y.arff", "-x", 2).stdout) > 0.52
    )


@pytest.mark.slow
def test_the_experimenter_runs_folds_in_parallel():
    methods = PACKAGE + "PyEPS -I 3", PACKAGE + "PS -P 1 -N 2 -W weka.classifiers.functions.SMO"
    output = java("RunExperiment", data_file("Music.arff"), *methods).stdout
    folds = [line.split()[1:] for line in output.splitlines() if line.startswith("fold ")]
    assert sorted(name for name, _ in folds) == ["PS"] * 3 + ["PyEPS"] * 3
    assert min(float(accuracy) for _, accuracy in folds) > 0.45


@pytest.mark.slow
def test_inside_mekas_ensemble():
    args = "-t", data_file("Music.arff"), "-I", 2, "-W", PACKAGE + "PyPS", "--", "-P", 2
    assert reported_accuracy(meka(PACKAGE + "meta.EnsembleML", *args).stdout) > 0.45


def test_saved_and_exported_models_need_no_python(awkward, tmp_path):
    train, test = awkward
    meka(PACKAGE + "PyEPS", "-t", train, "-T", test, "-d", tmp_path / "saved.model")
    cli("train", train, "--method", "eps", "-o", tmp_path / "own.model")
    cli("meka", "export", tmp_path / "own.model", "-o", tmp_path / "exported.model")
    expected = load_model(tmp_path / "own.model").predict(load_arff(test).X).tolist()
    for name in ("saved.model", "exported.model"):
        args = "-l", tmp_path / name, "-T", test, "-threshold", 0.5
        assert predicted("PyEPS", *args, folder=tmp_path, **NO_PYTHON) == expected


@pytest.mark.slow
def test_export_from_python_matches_columns_by_name(tmp_path):
    library()
    data = load_arff(INPUTS / "stale-relation.arff")
    model = make_method("rakel", {"learner": "IBk"}).fit(data)
    export_model(model, tmp_path / "m.model")
    args = "-l", tmp_path / "m.model", "-T", INPUTS / "sparse.arff", "-threshold", 0.5
    answer = predicted("PyRAkEL", *args, folder=tmp_path, labels=3, **NO_PYTHON)
    assert answer == model.predict(data.X).tolist()


@pytest.mark.slow
def test_a_new_category_counts_as_missing(tmp_path):
    library()
    clean = (INPUTS / "clean.arff").read_text("utf-8")
    (tmp_path / "new.arff").write_text(
        clean.replace("green", "pink").replace("red", "RED"), "utf-8"
    )
    model = make_method("bm", {"learner": "NaiveBayes"}).fit(load_arff(INPUTS / "clean.arff"))
    export_model(model, tmp_path / "m.model")
    with pytest.warns(match="'pink'"):
        expected = model.predict(load_arff(tmp_path / "new.arff").X).tolist()
    args = "-l", tmp_path / "m.model", "-T", tmp_path / "new.arff", "-threshold", 0.5
    assert predicted("PyBM", *args, folder=tmp_path, labels=3, **NO_PYTHON) == expected


@pytest.mark.parametrize("path", sorted((TESTS / "stored").glob("v*.model")), ids=lambda p: p.name)
def test_meka_models_of_every_format_version_keep_opening(path, tmp_path):
    expected = load_model(path.with_suffix(".pyweka")).predict(load_arff(INPUTS / "clean.arff").X)
    args = "-l", path, "-T", INPUTS / "clean.arff", "-threshold", 0.5
    assert predicted("PyPS", *args, folder=tmp_path, labels=3, **NO_PYTHON) == expected.tolist()


def test_values_are_taken_in_any_case_or_refused():
    options = "-strategy b -engine Stock -S -1", "-P 2.5", "-P 1-3", "-strategy C", "-max-samples x"
    commands = [f"{PACKAGE}PyEPS {o}" for o in (*options, "-Q 1", "-scores -decisions")]
    good, *bad = java("DescribeOptions", *commands).stdout.splitlines()
    assert all(f" {each} " in good for each in ("-strategy B", "-engine stock", "-S -1"))
    assert [line.split()[:3] for line in bad[:4]] == [
        [o.split()[0], "must", "be"] for o in options[1:]
    ]
    assert "Illegal options: -Q 1" in bad[4]
    assert bad[5] == "Give only one of -scores and -decisions."


@pytest.mark.slow
def test_by_default_one_run_gives_the_right_accuracy_and_real_curves():
    def figures(*flags):
        args = "-t", data_file("Music.arff"), "-x", 2, "-verbosity", 3, "-S", -1, "-I", 5, *flags
        printed = meka(PACKAGE + "PyEPS", *args).stdout
        return reported_accuracy(printed), reported("AUROC (macro averaged)", printed)

    (right, flat), (accuracy, area) = figures("-decisions"), figures()
    assert accuracy == right and area > flat + 0.02


@pytest.mark.slow
def test_a_split_is_measured_on_our_own_labels_unless_a_threshold_is_given(tmp_path):
    train, test = halves(real("music"), 300)
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    own = round(accuracy(test.Y, CalibratedPrunedSets().fit(train).predict(test.X)), 3)
    training, saved = ("-t", files[0], "-T", files[1]), tmp_path / "m.model"
    for args in [(*training, "-d", saved), ("-l", saved, "-T", files[1])]:
        assert reported_accuracy(meka(PACKAGE + "PyCPS", *args).stdout) == own
    for args in [("-threshold", "PCut1"), ("-scores",)]:
        assert reported("Threshold", meka(PACKAGE + "PyEPS", *training, *args).stdout) != 0.5


@pytest.mark.slow
def test_ranked_scores_move_a_probability_only_where_it_would_decide_otherwise(tmp_path):
    train, test = halves(real("music"), 300)
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    commands = "PyCPS", "PyCPS -decisions", "PyEPS -I 3", "PyEPS -I 3 -ranked"
    ranked, decided, votes, named = meka_scores(*files, *(PACKAGE + each for each in commands))
    chosen, chances, _ = CalibratedPrunedSets().fit(train).model_.answers(test.X)
    np.testing.assert_array_equal(decided, chosen)
    np.testing.assert_array_equal(ranked >= 0.5, chosen)
    agree = (chances > 0.5) == chosen
    np.testing.assert_allclose(ranked[agree], chances[agree], atol=1e-9)
    assert (~agree).any() and abs(ranked[~agree] - 0.5).max() < 0.001
    chosen, shares, _ = EnsemblePrunedSets(n_estimators=3).fit(train).model_.answers(test.X)
    np.testing.assert_allclose([votes, named], [0.51 * chosen + 0.49 * shares] * 2)


@pytest.mark.slow
def test_the_printed_model_names_its_label_sets_and_members(tmp_path):
    def printed(*command):
        return meka(PACKAGE + command[0], "-t", path, "-verbosity", 3, *command[1:]).stdout

    path = write_for_meka(tmp_path / "d.arff", load_dataset("sample"))
    trees = printed("PyEPS", "-I", 2, "-W", "weka.classifiers.trees.J48")
    assert re.search(r"^ +2  work\+travel$", trees, re.MULTILINE)
    assert trees.count("J48 pruned tree") == 2 and ": work+travel (" in trees
    last_link = printed("PyCC").rpartition("Member 6")[2]
    assert re.search(r"[-+]\d\.\d{4} \* work$", last_link, re.MULTILINE)


@pytest.mark.slow
def test_dates_in_another_time_zone(tmp_path):
    rows = "".join(
        f"{int(hour > 11)},{int(hour <= 11)},2024-01-0{day}T{hour:02}:00:00\n"
        for day in (1, 2)
        for hour in range(24)
    )
    columns = "@attribute late {0,1}\n@attribute early {0,1}\n@attribute at date\n"
    (path := tmp_path / "d.arff").write_text(f"@relation 'd: -C 2'\n{columns}@data\n{rows}")
    cli("train", path, "--method", "cps", "-o", tmp_path / "m")
    cli("meka", "export", tmp_path / "m", "-o", tmp_path / "m.model")
    args = "-l", tmp_path / "m.model", "-T", path, "-threshold", 0.5
    assert reported_accuracy(meka(PACKAGE + "PyCPS", *args, TZ="Pacific/Auckland").stdout) > 0.95


@pytest.mark.slow
def test_cps_offers_only_options_that_it_takes():
    usage = meka(PACKAGE + "PyCPS", "-h").stdout.partition("Classifier Options")[2]
    flags = set(re.findall(r"^-[\w-]+", usage, re.MULTILINE))
    assert flags >= {"-objective", "-S", "-ranked"} and not flags & {"-W", "-engine", "-tune", "-K"}
    # What release 0.2.0 wrote into experiments' files.
    old = f"{PACKAGE}PyCPS -W weka.classifiers.functions.SMO -engine fast -S 2 -- -C 1.0"
    assert java("DescribeOptions", old).stdout.split()[-2:] == ["-S", "2"]


@pytest.mark.parametrize("name", ["medical", "flags"])
@pytest.mark.slow
def test_mekas_methods_predict_with_fast_smo_as_with_smo(name, tmp_path):
    """The short name SMO must not become ambiguous either."""
    train, test = halves(real(name), 160)
    files = write_for_meka(tmp_path / "a.arff", train), write_for_meka(tmp_path / "b.arff", test)
    methods = "LC", "PS -P 1 -N 2", "RAkEL", "BR", "CC", "MULAN -S CLR"
    commands = [
        f"{PACKAGE}{m} -W {smo}"
        for smo in ("SMO", "FastSMO")
        for m in methods[: 5 + (name == "flags")]
    ]
    scores = meka_scores(*files, *commands)
    np.testing.assert_array_equal(*np.split(np.array(scores), 2))
    assert all(each.any() for each in scores)
