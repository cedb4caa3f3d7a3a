"""Fetching MEKA, installing the plugin, and what happens when Python fails it."""

import os
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest
from helpers import COMMAND, INPUTS, cli, environment, posix_only, process
from meka_helpers import PACKAGE, library, meka, reported_accuracy
from servers import serving

from pyweka_ps import PywekaError
from pyweka_ps.meka import meka_library

pytestmark = pytest.mark.slow

TRAIN = PACKAGE + "PyPS", "-t", INPUTS / "clean.arff", "-T", INPUTS / "clean.arff"


@pytest.fixture
def home(tmp_path):
    shutil.copytree(library(), tmp_path / "my MEKA é" / "lib")
    return tmp_path / "my MEKA é"


def own_meka(home, **env):
    return process("java", "-cp", f"{home / 'lib'}{os.sep}*", *TRAIN, ok=None, **env)


def test_install_upgrade_and_uninstall(home):
    before = set(home.rglob("*"))
    jar = home / "lib" / "pyweka-ps.jar"
    cli("meka", "install", "--home", home)
    with zipfile.ZipFile(jar) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(jar, "w") as archive:
        for name, data in (entries | {"pywekaps/meka/version.txt": b"0.0.1"}).items():
            archive.writestr(name, data)
    assert "plugin has version 0.0.1" in own_meka(home).stderr
    cli("meka", "install", "--home", home)
    assert reported_accuracy(own_meka(home).stdout) > 0.5
    cli("meka", "install", "--home", home, "--uninstall")
    assert set(home.rglob("*")) == before


def test_install_needs_a_meka(tmp_path):
    assert "is not a MEKA" in cli("meka", "install", "--home", tmp_path, ok=False).stderr


def test_fetching(monkeypatch, tmp_path):
    jars = {jar.name: jar.read_bytes() for jar in library().iterdir()}
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.delenv("MEKA_HOME", raising=False)
    monkeypatch.setenv("PYWEKA_PS_CACHE", str(tmp_path))
    whole = jars["meka-1.9.9.jar"]
    with serving(lambda path: jars.get(path.rsplit("/", 1)[1])) as (address, asked):
        monkeypatch.setenv("PYWEKA_PS_MAVEN", address)
        jars["meka-1.9.9.jar"] = whole[:-9]
        with pytest.raises(PywekaError, match=r"meka-1\.9\.9\.jar.*SHA-256 differs"):
            meka_library()
        assert not list(tmp_path.rglob("meka-1.9.9.jar"))
        jars["meka-1.9.9.jar"] = whole
        folder = meka_library()
        assert {jar.name: jar.read_bytes() for jar in folder.iterdir()} == jars
        assert (
            sum(path.endswith(".jar") for path in asked) == len(jars) + 3 == len(asked)
        )  # Three tries.
    assert meka_library() == folder
    (folder / "meka-1.9.9.jar").write_bytes(b"damaged")
    with pytest.raises(PywekaError, match="set MEKA_HOME"):
        meka_library()
    monkeypatch.setenv("MEKA_HOME", str(folder.parent))
    assert meka_library() == folder


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (None, "Training needs Python, and none was found at"),
        ("kill -9 $$", "ended without an answer, with exit code 137"),
        (f'exec "{sys.executable}" -I -S "$@"', "No module named 'pyweka_ps'"),
        ("echo hello; exec sleep 600", "ended without an answer"),
    ],
    ids=["absent", "killed", "no package", "not Python"],
)
@posix_only
def test_a_failing_python_is_a_plain_message(script, message, tmp_path):
    python = tmp_path / "pythön 3"
    if script:
        python.write_text(f"#!/bin/sh\n{script}\n")
        python.chmod(0o755)
    errors = meka(*TRAIN, ok=False, PYWEKA_PS_PYTHON=python).stderr
    assert message in errors
    assert "\tat " not in errors


def test_a_bad_setting_is_a_plain_message():
    assert meka(*TRAIN, "-P", 50, ok=False).stderr.startswith("p=50 prunes every label set")


def test_killing_meka_leaves_no_process_and_no_file(tmp_path):
    meka(*TRAIN)  # Builds the plugin.
    endless = "-W", "weka.classifiers.functions.MultilayerPerceptron", "--", "-N", "2000000000"
    env = environment(TMPDIR=tmp_path, JAVA_TOOL_OPTIONS=f"-Djava.io.tmpdir={tmp_path}")
    command = [*COMMAND, "meka", "run", *map(str, TRAIN), *endless]
    with psutil.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.DEVNULL) as java:
        try:
            for _ in range(600):
                children = [child for child in java.children() if child.num_threads() > 10]
                if children:  # Its own JVM is up.
                    break
                time.sleep(0.1)
        finally:
            java.kill()
    (child,) = children
    for _ in range(300):
        if not child.is_running() or child.status() == psutil.STATUS_ZOMBIE:
            break
        time.sleep(0.1)
    else:
        child.kill()
        pytest.fail("Python outlived MEKA")
    assert not list(tmp_path.iterdir())


@posix_only
def test_all_folds_share_one_python(tmp_path):
    python, starts = tmp_path / "python", tmp_path / "starts"
    python.write_text(f'#!/bin/sh\necho $$ >> "{starts}"\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    assert reported_accuracy(meka(*TRAIN[:3], "-P", 0, "-x", 4, PYWEKA_PS_PYTHON=python).stdout) > 0
    (child,) = starts.read_text().split()
    with suppress(psutil.NoSuchProcess):
        left = psutil.wait_procs([psutil.Process(int(child))], timeout=10)[1]
        assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)
