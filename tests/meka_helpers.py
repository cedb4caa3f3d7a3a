import re
from functools import cache

from helpers import COMMAND, process, require

from pyweka_ps import PywekaError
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


def reported_accuracy(output):
    return float(re.search(r"^Accuracy +(\S+)", output, re.MULTILINE)[1])
