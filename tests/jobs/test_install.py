"""The built wheel, in a clean environment outside the checkout."""

import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import ROOT, data_file, process, require
from meka_helpers import PACKAGE, library, reported_accuracy

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not os.environ.get("CI"), reason="installs from the network; set CI=1"),
]


def copy_of_checkout(folder):
    listed = process("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.stdout.splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def java_homes():
    """One installed JDK of each version, by version."""
    homes = {}
    for release in Path("/usr/lib/jvm").glob("*/release"):
        version = release.read_text().split('JAVA_VERSION="')[1].split('"')[0].split(".")[0]
        if int(version) >= 11:
            homes[int(version)] = release.parent
    return homes


def test_the_wheel(tmp_path):
    music = data_file("Music.arff")
    library()
    process(
        sys.executable, "-m", "build", "--outdir", tmp_path, copy_of_checkout(tmp_path / "source")
    )
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert [n for n in archive.namelist() if n.endswith(".jar")] == [
            "pyweka_ps/bridge/core.jar"
        ]
    process(sys.executable, "-m", "venv", "--without-pip", tmp_path / "clean é")
    python, command = (tmp_path / "clean é" / "bin" / name for name in ("python", "pyweka-ps"))
    process(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)

    homes = java_homes()
    require(homes, "needs a JDK under /usr/lib/jvm")
    predictions = set()
    for home in homes.values():
        args = (
            "evaluate",
            "yeast",
            "--split",
            0.5,
            "-p",
            3,
            "--json",
            "--predictions",
            "p.csv",
            "--scores",
        )
        done = process(command, *args, cwd=tmp_path, JAVA_HOME=home)
        assert all(line.startswith("Folds ") for line in done.stderr.splitlines())  # If it is slow.
        assert json.loads(done.stdout)["metrics"]["accuracy"] > 0.52
        predictions.add((tmp_path / "p.csv").read_text())
    assert len(predictions) == 1

    args = "meka", "run", PACKAGE + "PyPS", "-t", music
    done = process(command, *args, cwd=tmp_path, JAVA_HOME=homes[max(homes)])
    assert reported_accuracy(done.stdout) > 0.5
    (tmp_path / "s.toml").write_text("cv = 2\n[datasets.sample]\n[methods.PS]\n")
    assert "no plots" in process(command, "run", "s.toml", "--out", "out", cwd=tmp_path).stderr
    done = process(command, "info", "sample", "--plot", "p.png", cwd=tmp_path, ok=False)
    assert "Plots need Matplotlib" in done.stderr


def test_building_without_a_jdk_says_what_to_install(tmp_path):
    args = "-m", "build", "--wheel", copy_of_checkout(tmp_path / "source")
    (tmp_path / "jre" / "lib" / "server").mkdir(parents=True)
    (tmp_path / "jre" / "lib" / "server" / "libjvm.so").touch()
    done = process(sys.executable, *args, ok=False, JAVA_HOME=tmp_path / "jre")
    assert "needs a JDK, version 11 or later" in done.stdout + done.stderr
