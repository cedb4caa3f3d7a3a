import atexit
import os
import re
from functools import cache
from tempfile import TemporaryDirectory

import numpy as np
from helpers import COMMAND, SHORT_LIVED, TESTS, process, require

from pyweka_ps import PywekaError
from pyweka_ps.data import features_of, labels_first
from pyweka_ps.io import write_arff
from pyweka_ps.meka import java_command, meka_library

PACKAGE = "meka.classifiers.multilabel."


@cache
def library():
    try:
        return meka_library()
    except PywekaError as fault:
        require(False, f"needs MEKA: {fault}")


def meka(*args, **options):
    library()
    return process(*COMMAND, "meka", "run", *SHORT_LIVED, *args, **options)


@cache
def compiled():
    """A folder with the classes of the programs in tests/java."""
    classes, with_plugin = TemporaryDirectory(), java_command(library())[-1]
    options = *(f"-J{each}" for each in SHORT_LIVED), "-proc:none", "-d", classes.name
    process("javac", "--release", 11, *options, "-cp", with_plugin, *TESTS.glob("java/**/*.java"))
    atexit.register(classes.cleanup)
    return classes


def java(*args, class_path=None, **options):
    """Runs one of those programs. By default it has MEKA and the plugin."""
    *command, with_plugin = java_command(library())
    class_path = f"{class_path or with_plugin}{os.pathsep}{compiled().name}"
    return process(*command, class_path, *SHORT_LIVED, *args, **options)


def reported(title, output):
    return float(re.search(rf"^{re.escape(title)}  +(\S+)", output, re.MULTILINE)[1])


def reported_accuracy(output):
    return reported("Accuracy", output)


def write_for_meka(path, data):
    table = labels_first(data.Y, data.Y.header, features_of(data))
    write_arff(path, f"{path.stem}: -C {data.Y.shape[1]}", table)
    return path


def meka_scores(train, test, *commands, **options):
    """For each command line or model file, the numbers that MEKA gets for the test rows."""
    output = java("PrintScores", train, test, *commands, **options).stdout
    return [
        np.array(
            [line.split()[1:] for line in part.splitlines() if line[:4] == "row "], dtype=float
        )
        for part in output.split("\nclassifier ")[1:]
    ]
