import re
from functools import cache

import numpy as np
from helpers import COMMAND, TESTS, process, require

from pyweka_ps import PywekaError
from pyweka_ps.data import features_of, labels_first
from pyweka_ps.io import write_arff
from pyweka_ps.meka import meka_library

PACKAGE = "meka.classifiers.multilabel."


@cache
def library():
    try:
        return meka_library()
    except PywekaError as fault:
        require(False, f"needs MEKA: {fault}")


def meka(*args, **options):
    library()
    quick = "-XX:TieredStopAtLevel=1"  # These runs end before a better compiler would pay.
    return process(*COMMAND, "meka", "run", quick, *args, **options)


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
    output = meka(TESTS / "java" / "PrintScores.java", train, test, *commands, **options).stdout
    return [
        np.array(
            [line.split()[1:] for line in part.splitlines() if line[:4] == "row "], dtype=float
        )
        for part in output.split("\nclassifier ")[1:]
    ]
