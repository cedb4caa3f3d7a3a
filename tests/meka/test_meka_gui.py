"""The real windows of MEKA and Weka, worked with the mouse."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, INPUTS, cli, data_file, environment, process, real, require
from meka_helpers import PACKAGE, java, library, reported, reported_accuracy, write_for_meka

from pyweka_ps._table import Table
from pyweka_ps.bridge import weka_jars
from pyweka_ps.evaluation import accuracy
from pyweka_ps.io import write_arff
from pyweka_ps.meka import explorer_input, import_model, java_command

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def display():
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1100x820x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture(scope="module")
def drive(display):
    def run(driver, folder, *args, class_path=None):
        options = f"-Duser.home={folder}", "-Dweka.packageManager.offline=true"
        home = {"DISPLAY": display, "WEKA_HOME": folder / "wekafiles"}
        return java(*options, driver, folder, *args, class_path=class_path, **home).stdout

    return run


def lines_after(word, output):
    return [line.split()[1:] for line in output.splitlines() if line.startswith(f"{word} ")]


def reports(output):
    return dict(re.findall(r"^=== (\S+)\n(.*?)\n=== end", output, re.MULTILINE | re.DOTALL))


def test_mekas_explorer(drive, tmp_path):
    music = real("music")
    write_for_meka(tmp_path / "train.arff", music.take(slice(400)))
    output = drive("DriveExplorer", tmp_path, tmp_path / "train.arff")
    shown = reports(output)
    listed = {words[0] for words in lines_after("listed", output)}
    assert listed >= {"BR", "FastSMO", "PyEstimator", "PyCPS", "PyCM", "PyPS", "PyEPS", "PyAlgL"}
    forms = lines_after("form", output)
    of_cps = {words[1] for words in forms if words[0] == "PyCPS"}
    assert of_cps >= {"objective", "output"} and not of_cps & {"classifier", "engine", "tune"}
    assert reported_accuracy(shown["fast"]) > 0.4
    assert reported("AUROC (macro averaged)", shown["cps"]) > 0.8
    assert "above 0.5 just for its own labels" in shown["cps"]
    assert "(max_depth=8, n_estimators=50, random_state=0)" in shown["estimator"]
    assert "Predicts:  through Python" in shown["estimator"]
    assert ["digraph" in path.read_text() for path in tmp_path.glob("tree*.dot")] == [True]
    assert output.endswith("drawn\nstopped\n")


def test_every_item_of_the_explorers_menus_gives_the_models_own_labels(drive, tmp_path):
    train, test = real("music").take(slice(300)), real("music").take(slice(300, 400))
    (tmp_path / "rows").write_bytes(explorer_input(train) + explorer_input(test))
    last = Table(np.c_[test.X, test.Y], test.X.header + test.Y.header)
    write_arff(tmp_path / "last.arff", "test: -C -6", last)
    plugin, *mekas = java_command(library())[-1].split(os.pathsep)  # Installed, it may come last.
    output = drive("DriveMenus", tmp_path, class_path=os.pathsep.join([*mekas, plugin]))
    shown, items = reports(output), [" ".join(words) for words in lines_after("item", output)]
    assert len(items) == len(set(items)) == 16 and "true Predictions on test set" in items
    assert lines_after("shared", output) == [["false"]]
    assert lines_after("threshold", output) == [["auto"], ["0.3"]]
    thresholds = {name: reported("Threshold", text) for name, text in shown.items()}
    assert thresholds.pop("mekas") == thresholds.pop("mekas-again") != 0.5
    assert thresholds == {"set": 0.3, "own": 0.5, "own-again": 0.5, "opened-again": 0.5}
    expected = import_model(tmp_path / "saved.model").predict(test.X)
    for name in ("first", "opened", "edited"):
        np.testing.assert_array_equal(np.array(lines_after(name, output), dtype=int), expected)
    for name in ("own-again", "opened-again"):
        assert reported_accuracy(shown[name]) == round(accuracy(test.Y, expected), 3) > 0.5
    true, scores = np.split(np.loadtxt(tmp_path / "exported.csv", delimiter=",", skiprows=1), 2, 1)
    assert reported_accuracy(shown["own"]) == round(accuracy(true, scores > 0.5), 3)


def test_the_experimenter_measures_our_classifiers_on_their_own_labels(drive, tmp_path):
    forest = PACKAGE + "PyEstimator -param n_estimators=20 -param max_depth=8"
    mekas, music = PACKAGE + "BR -W weka.classifiers.bayes.NaiveBayes", data_file("Music.arff")
    output = drive("DriveExperimenter", tmp_path, music, PACKAGE + "PyCPS", mekas, forest)
    folds = {
        method: np.array(
            [each for name, *each in lines_after("fold", output) if name == method], dtype=float
        )
        for method in ("PyCPS", "PyEstimator", "BR")
    }
    assert folds["PyCPS"][:, 0].mean() > folds["PyEstimator"][:, 0].mean() > 0.75
    # With no window, MEKA's threshold is PCut1, under which only 0 and 1 stay as they are.
    plain = java("-Dfolds=2", "RunExperiment", music, mekas, PACKAGE + "PyCPS -decisions").stdout
    expected = [float(words[1]) for words in lines_after("fold", plain)]
    assert [*folds["BR"][:, 1], *folds["PyCPS"][:, 1]] == expected
    assert "PCut1" in lines_after("evaluator", output)[0]


def test_plain_wekas_explorer_lists_and_runs_the_package(drive, tmp_path):
    rows = "".join(f"{n},{'pqr'[n // 10]}\n" for n in range(30))
    (data := tmp_path / "d.arff").write_text(
        f"@relation d\n@attribute x real\n@attribute c {{p,q,r}}\n@data\n{rows}"
    )
    home = tmp_path / "wekafiles"
    cli("weka", "install", "--home", home)
    output = drive("DriveWeka", tmp_path, data, class_path=os.pathsep.join(map(str, weka_jars())))
    assert "weka.classifiers.functions.FastSMO -C 1.0" in output
    assert "Number of kernel evaluations: not counted" in output
    assert "Removed" in cli("weka", "install", "--home", home, "--uninstall").stdout
    assert not list((home / "packages").glob("FastSMO*"))


@pytest.mark.parametrize(
    ("window", "args"),
    [
        ("Explorer", [INPUTS / "sparse.arff"]),
        ("Explorer", [INPUTS / "sheets" / "tags-slashes.csv", "--tags", "tags"]),
        ("Experimenter", ["--experimenter"]),
    ],
)
def test_the_gui_command_opens_a_window(window, args, display):
    library()
    command = [*COMMAND, "meka", "gui", *args]
    with subprocess.Popen(command, env=environment(DISPLAY=display)) as gui:
        try:
            search = "xdotool", "search", "--sync", "--onlyvisible", "--name", f"MEKA {window}"
            assert process(*search, DISPLAY=display).stdout
        finally:
            gui.kill()
