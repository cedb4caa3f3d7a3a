import os
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent

import numpy as np
import pytest
from click.testing import CliRunner

from pyweka_ps import PywekaError, load_dataset
from pyweka_ps.cli import main
from pyweka_ps.embeddings import ENGLISH_ENCODER
from pyweka_ps.embeddings._hub import downloaded, on_this_machine
from pyweka_ps.evaluation import holdout
from pyweka_ps.methods import BY_SHORT_NAME

TESTS = Path(__file__).parent
ROOT = TESTS.parent
INPUTS = TESTS / "inputs"
METHODS = sorted(
    name for name, kind in BY_SHORT_NAME.items() if kind.__module__ == "pyweka_ps.methods"
)
COMMAND = [sys.executable, "-m", "pyweka_ps"]
# Java's options for a run that ends before a better compiler or collector would pay.
SHORT_LIVED = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or a POSIX shell")


def require(available, reason):
    """Skip on a user's machine; in CI every test must run."""
    if not available and os.environ.get("CI"):
        pytest.fail(reason)
    if not available:
        pytest.skip(reason, allow_module_level=True)


def require_text_extra():
    require(find_spec("onnxruntime"), "needs the extra 'text'")


def data_file(name):
    path = Path(os.environ.get("PYWEKA_PS_DATA", ""), name).absolute()
    require(path.is_file(), "needs the benchmark files in the folder that PYWEKA_PS_DATA names")
    return path


@cache
def real(name):
    data_file("Music.arff")
    return load_dataset(name)


@cache
def encoder_folder(name=ENGLISH_ENCODER):
    require_text_extra()
    try:
        return (on_this_machine(name) or downloaded(name)).files.tokenizer.parent
    except PywekaError as fault:
        require(False, f"needs the sentence encoder {name}: {fault}")


def halves(data, rows=None):
    if rows:
        data = data.take(np.random.RandomState(0).permutation(len(data.Y))[:rows])
    return [data.take(part) for part in holdout(len(data.Y))[0]]


def sets(*rows, labels="abcde"):
    """sets("ab", "", "c") as a boolean matrix."""
    return np.array([[label in row for label in labels] for row in rows])


def cli(*args, ok=True):
    """The command in this process."""
    result = CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result


def environment(**changes):
    changes = {"JDK_JAVA_OPTIONS": None} | changes  # Java would announce them on stderr.
    merged = os.environ | {name: value and str(value) for name, value in changes.items()}
    return {name: value for name, value in merged.items() if value is not None}


def process(*args, ok=True, cwd=None, **env):
    done = subprocess.run(
        [str(arg) for arg in args],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=400,
        cwd=cwd,
        env=environment(**env),
        check=False,
    )
    assert ok is None or (done.returncode == 0) == ok, done.stdout + done.stderr
    return done


def python(code, *args, **options):
    return process(sys.executable, "-c", dedent(code), *args, **options)


def error_of(result):
    """A failed command's error, which is one line. Only the account of a reading may precede it."""
    *account, error = result.stderr.splitlines()
    assert all(line.startswith(("Read ", "  ")) for line in account), result.stderr
    assert error.startswith("Error: ") and not result.stdout
    return error
