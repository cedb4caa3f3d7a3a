import shutil
import subprocess

import pytest
from helpers import COMMAND, TESTS, data_file, environment, process, require
from meka_helpers import library, meka, reported_accuracy


@pytest.fixture(scope="module")
def display():
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1100x820x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


def test_the_explorer_lists_runs_and_stops_our_classifiers(display, tmp_path):
    driver = TESTS / "java" / "DriveExplorer.java"
    output = meka(
        f"-Duser.home={tmp_path}", driver, data_file("Music.arff"), tmp_path, DISPLAY=display
    ).stdout
    listed = {line.split()[1] for line in output.splitlines() if line.startswith("listed ")}
    assert listed >= {"BR", "PS", "PyCM", "PyBM", "PyRM", "PyPS", "PyEPS", "PyRAkEL", "PyAlgL"}
    assert "meka.classifiers.multilabel.PyEPS" in output
    assert reported_accuracy(output) > 0.5
    assert output.endswith("stopped\n")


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
