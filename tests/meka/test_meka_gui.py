"""The real windows of MEKA and Weka, worked with the mouse."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, cli, data_file, environment, process, real, require
from meka_helpers import PACKAGE, java, library, reported, reported_accuracy, write_for_meka

from pyweka_ps.bridge import weka_jars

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


def test_mekas_explorer(drive, tmp_path):
    music = real("music")
    write_for_meka(tmp_path / "train.arff", music.take(slice(400)))
    write_for_meka(tmp_path / "test.arff", music.take(slice(400, None)))
    output = drive("DriveExplorer", tmp_path, tmp_path / "train.arff", tmp_path / "test.arff")
    shown = dict(re.findall(r"^=== (\S+)\n(.*?)\n=== end", output, re.MULTILINE | re.DOTALL))
    listed = {words[0] for words in lines_after("listed", output)}
    assert listed >= {"BR", "FastSMO", "PyEstimator", "PyCPS", "PyCM", "PyPS", "PyEPS", "PyAlgL"}
    forms = lines_after("form", output)
    of_cps = {words[1] for words in forms if words[0] == "PyCPS"}
    assert of_cps >= {"objective", "output"} and not of_cps & {"classifier", "engine", "tune"}
    assert reported_accuracy(shown["fast"]) > 0.4
    assert reported("AUROC (macro averaged)", shown["cps"]) > 0.8
    assert "MEKA's threshold decides the labels unless" in shown["cps"]
    assert reported("Threshold", shown["reevaluated"]) == 0.5
    assert reported_accuracy(shown["reevaluated"]) > 0.5
    assert "(max_depth=8, n_estimators=50, random_state=0)" in shown["estimator"]
    assert "Predicts:  through Python" in shown["estimator"]
    assert output.endswith("drawn\nstopped\n")


def test_in_the_experimenter_cps_ranks_better_than_a_small_forest(drive, tmp_path):
    methods = PACKAGE + "PyCPS", PACKAGE + "PyEstimator -param n_estimators=20 -param max_depth=8"
    folds = lines_after(
        "fold", drive("DriveExperimenter", tmp_path, data_file("Music.arff"), *methods)
    )
    cps, forest = (
        np.mean([float(area) for name, area in folds if name == method])
        for method in ("PyCPS", "PyEstimator")
    )
    assert cps > forest > 0.75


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


@pytest.mark.parametrize("window", ["Explorer", "Experimenter"])
def test_the_gui_command_opens_a_window(window, display):
    library()
    command = [*COMMAND, "meka", "gui", *["--experimenter"] * (window == "Experimenter")]
    with subprocess.Popen(command, env=environment(DISPLAY=display)) as gui:
        try:
            search = "xdotool", "search", "--sync", "--onlyvisible", "--name", f"MEKA {window}"
            assert process(*search, DISPLAY=display).stdout
        finally:
            gui.kill()
