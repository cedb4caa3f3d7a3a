"""The JVM's life in a process. Each test needs a new one."""

import signal
import subprocess
import sys
from textwrap import dedent

import numpy as np
import pytest
from helpers import COMMAND, INPUTS, posix_only, process, python

from pyweka_ps._java import java_home

pytestmark = pytest.mark.slow

FIT = "import pyweka_ps as ps; data = ps.load_dataset('sample'); m = ps.PrunedSets().fit(data)\n"
WRAPPER = "import weka.core.jvm as jvm; jvm.start(logging_level=40)\n"
USE_WRAPPER = "from weka.classifiers import Classifier; Classifier('weka.classifiers.trees.J48')\n"


def test_import_and_help_are_light():
    code = """
        import sys, pyweka_ps
        from pyweka_ps.cli import main
        for args in (["--help"], ["--version"]):
            main(args, standalone_mode=False)
        assert not {"sklearn", "jpype", "numpy"} & set(sys.modules)
        pyweka_ps.EnsemblePrunedSets(), pyweka_ps.load_dataset("sample")
        assert not sys.modules["jpype"].isJVMStarted()
    """
    assert "evaluate" in python(code).stdout


def test_accents_under_an_ascii_locale():
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "café" in process(*COMMAND, "info", INPUTS / "clean.arff", **ascii_only).stdout


def test_the_start_is_quiet_and_leaves_logging_alone():
    check = "ps.PrunedSets(learner='ClassificationViaRegression').fit(data)\n"
    done = python(FIT + check + "import logging; assert not logging.root.handlers")
    assert (done.stdout, done.stderr) == ("", "")


@pytest.mark.parametrize(
    "code",
    [
        WRAPPER + FIT + USE_WRAPPER,
        FIT + WRAPPER + USE_WRAPPER,
        WRAPPER.replace("start(", "start(max_heap_size='300m', packages=True, ") + FIT,
        "import jpype; jpype.startJVM()\n" + FIT,
    ],
    ids=["theirs first", "ours first", "with options", "bare JPype"],
)
def test_either_side_may_start_the_jvm(code):
    assert python(code + "print(m.engine_, m.score(data.X, data.Y) > 0.7)").stdout == "fast True\n"


def test_a_stopped_jvm_is_explained():
    assert (
        "cannot start again" in python(WRAPPER + FIT + "jvm.stop(); m.fit(data)", ok=False).stderr
    )


def test_a_start_off_the_main_thread_lets_the_process_exit():
    code = f"import threading; t = threading.Thread(target=exec, args=({FIT!r} + 'print(1)', {{}}))"
    assert python(code + "; t.start(); t.join()").stdout == "1\n"


@posix_only
def test_a_forked_child_gets_an_error():
    code = """
        import os
        if not os.fork():
            try:
                m.predict(data.X)
            except ps.PywekaError as fault:
                print(fault, flush=True)
            os._exit(0)
        os.wait()
    """
    assert '"spawn"' in python(FIT + dedent(code)).stdout


@pytest.mark.parametrize(("start", "engine"), [("", "fast"), ("", "stock"), (WRAPPER, "fast")])
@posix_only
def test_ctrl_c_stops_java_and_leaves_python_usable(start, engine):
    code = f"""
        import jpype, numpy as np, signal, threading
        random = np.random.RandomState(0)
        X, Y = random.rand(2000, 30), random.randint(2, size=(2000, 2))
        def workers():
            threads = jpype.JClass("java.lang.Thread").getAllStackTraces().keySet()
            return sum(thread.getName() == "pyweka-ps" for thread in threads)
        def announce():
            while workers() < 2:
                pass
            print("training", flush=True)
        threading.Thread(target=announce, daemon=True).start()
        try:  # Hours of work.
            ps.BinaryRelevance(learner="SMO -C 1e9", engine="{engine}", n_jobs=2).fit(X, Y)
        except KeyboardInterrupt:
            print(workers(), m.fit(data).engine_)
    """
    command = [sys.executable, "-c", start + FIT + dedent(code)]

    def hear_ctrl_c():  # Background jobs inherit an ignored SIGINT.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as child:
        try:
            assert child.stdout.readline() == "training\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == "0 fast\n"
        finally:
            child.kill()


def test_running_out_of_heap_says_how_to_raise_it():
    code = """
        import numpy as np
        try:
            ps.PrunedSets().fit(np.random.rand(4000, 1000), np.tile(data.Y, (10, 1)))
        except MemoryError as fault:
            print(fault)
        print(m.fit(data).engine_)
    """
    assert python(FIT + dedent(code), PYWEKA_PS_HEAP="64m").stdout.count("PYWEKA_PS_HEAP=1g") == 1


@pytest.mark.parametrize("heap", ["4096", "lots", "1k"])
def test_a_bad_heap_size_is_refused(heap):
    done = process(*COMMAND, "evaluate", "sample", ok=False, PYWEKA_PS_HEAP=heap)
    assert done.stderr.startswith(f"Error: PYWEKA_PS_HEAP is '{heap}'")


def test_a_missing_java_says_what_to_install(tmp_path):
    code = """
import jpype, subprocess
def fail():
    raise subprocess.CalledProcessError(1, "java_home")  # As on macOS.
jpype.getDefaultJVMPath = fail
"""
    said = python(code + FIT, ok=False, PATH=tmp_path, JAVA_HOME=None).stderr
    assert "No usable Java was found. Install a JDK" in said


@posix_only
def test_python_and_meka_get_the_same_java_and_a_wrong_home_is_named(tmp_path):
    home = java_home(print)
    launcher = tmp_path / "java"
    launcher.write_text(f'#!/bin/sh\nexec "{home}/bin/java" "$@"\n')
    launcher.chmod(0o755)
    code = f"""{FIT}
import jpype
from pyweka_ps.meka._plugin import java_program
print(jpype.JClass("java.lang.System").getProperty("java.home"), java_program("javac"))
"""
    done = python(code, PATH=tmp_path, JAVA_HOME=tmp_path / "gone")
    assert done.stdout.split() == [str(home.resolve()), f"{home.resolve()}/bin/javac"]
    assert f"JAVA_HOME is {tmp_path / 'gone'}, which holds no Java" in done.stderr


def test_dates_are_the_same_in_every_time_zone(write):
    days = "2024-09-29T02:30:00", "2024-01-01T23:30:00"  # Auckland's clocks skipped the first.
    columns = "@attribute a {0,1}\n@attribute at date\n@attribute zoned date yyyy-MM-ddXXX\n"
    rows = "".join(f"1,{day},2024-01-01+02:00\n" for day in days)
    code = """
    import sys, jpype, pyweka_ps as ps
    data = ps.load_arff(sys.argv[1])
    print(data.X.tolist())
    from weka.core.dataset import Instances
    text = open(sys.argv[1]).read().replace("1,2024-09-29T02", "%")
    own = Instances(jpype.JClass("weka.core.Instances")(jpype.JClass("java.io.StringReader")(text)))
    print(ps.from_instances(own).X.tolist(), str(ps.to_instances(data).get_instance(1))[:21])
    """
    path = write(f"@relation 'd: -C 1'\n{columns}@data\n{rows}", "d.arff")
    X = [
        [float(np.datetime64(day, "ms").astype(int)) for day in (each, "2023-12-31T22")]
        for each in days
    ]
    assert python(code, path, TZ="Pacific/Auckland").stdout == f"{X}\n{X[1:]} 1,{days[1]}\n"
