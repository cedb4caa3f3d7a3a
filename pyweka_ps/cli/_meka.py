"""pyweka-ps meka install, gui, run, export, import and report"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, NoReturn

import click

from .._errors import InputError, warn
from .._files import check_output
from .._progress import progress_bar
from ..data import Dataset, open_source, with_test_set, xml_beside
from ..meka import (
    JAR_NAME,
    build_plugin,
    explorer_input,
    export_model,
    import_model,
    java_command,
    library_of,
    meka_library,
)
from ._data_options import data_options, read_data, take_read_options
from ._options import allow_option, given_options


@click.group()
def meka() -> None:
    """Use the methods in MEKA."""


@meka.command()
@click.option(
    "--home", metavar="DIR", envvar="MEKA_HOME", help="MEKA's folder.  [default: MEKA_HOME]"
)
@click.option("--uninstall", is_flag=True, help="Remove the plugin.")
def install(home: str | None, uninstall: bool) -> None:
    """Put the plugin into your MEKA, or upgrade it there."""
    if not home:
        raise InputError(
            "Name your MEKA's folder with --home or MEKA_HOME. If you have none, "
            "`pyweka-ps meka gui` fetches one."
        )
    jar = library_of(Path(home)) / JAR_NAME
    if uninstall:
        click.echo(f"Removed {jar}" if jar.exists() else f"There is no plugin in {jar.parent}")
        jar.unlink(missing_ok=True)
    else:
        build_plugin(jar.parent, jar)
        click.echo(f"Installed {jar}, which trains with {sys.executable}. Restart MEKA.")


@meka.command()
@click.argument("file", metavar="[DATA]", required=False)
@click.option("--test", metavar="DATA", help="The Explorer's test set.")
@click.option("--experimenter", is_flag=True, help="Open the Experimenter, not the Explorer.")
@data_options
def gui(file: str | None, test: str | None, experimenter: bool, **options: Any) -> None:
    """Open MEKA's Explorer with the plugin, fetching MEKA if need be."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("There is no display to open MEKA on. Set DISPLAY, or use `meka run`.")
    reading = [flag for name, flag in given_options().items() if name in (*options, "test")]
    if reading and (experimenter or not file):
        raise InputError(f"{reading[0]} is for the Explorer with DATA. Name that, or leave it out.")
    if experimenter and file and not Path(file).is_file():
        raise InputError(f"There is no file '{file}'. Name a saved experiment.")
    if experimenter or not file or (not reading and _meka_reads(Path(file))):
        window = "experimenter.Experimenter" if experimenter else "explorer.Explorer"
        _become_java([f"meka.gui.{window}", *([file] if file else [])])
    read_options = take_read_options(options)
    sets: Sequence[Dataset] = [read_data(file, read_options)]
    if test:
        sets = with_test_set(sets[0], open_source(test, read_options))
    with tempfile.TemporaryFile() as rows:  # It has no name, and goes when MEKA ends.
        rows.writelines(map(explorer_input, sets))
        rows.seek(0)
        _become_java(["pywekaps.meka.OpenExplorer"], rows)


def _meka_reads(path: Path) -> bool:
    """Then MEKA opens the file itself, and knows it by its name."""
    if not path.is_file() or xml_beside(path):
        return False
    # Weka takes other letters in the machine's encoding, and refuses a byte order mark.
    if path.suffix != ".arff" or not (content := path.read_bytes()).isascii():
        return path.suffix in (".xrff", ".bsi")
    if not re.search(rb"(?im)^\s*@relation.*-c\s+-?\d", content):
        warn(
            f"Nothing in {path} says which columns are labels. Give --labels, or set them in MEKA."
        )
    return True


@meka.command(
    context_settings={
        "ignore_unknown_options": True,
        "allow_interspersed_args": False,
        "help_option_names": ["--help"],  # Click would find -h inside an option of Java's.
    }
)
@click.argument("args", nargs=-1, required=True, type=click.UNPROCESSED)
def run(args: tuple[str, ...]) -> None:
    """Run `java ARGS...` with MEKA and the plugin on the class path."""
    _become_java(args)


@meka.command()
@click.argument("model_file", metavar="MODEL")
@click.option("-o", "--output", metavar="FILE", required=True, help="The MEKA model to write.")
@allow_option
def export(model_file: str, output: str, allow: tuple[str, ...]) -> None:
    """Turn a model file into one that MEKA opens."""
    check_output(output)
    from ..methods import load_model  # Late, since the other commands need no scikit-learn.

    model = load_model(model_file, allow=allow)
    _library()
    export_model(model, output)
    click.echo(f"Saved {output}", err=True)


@meka.command("import")
@click.argument("model_file", metavar="MODEL")
@click.option("-o", "--output", metavar="FILE", required=True, help="The model file to write.")
def import_(model_file: str, output: str) -> None:
    """Turn a Py classifier that MEKA saved into a model file. MODEL must be trusted.

    It may be of any release, and its answers stay the same.
    """
    check_output(output)
    _library()
    from ..methods import Method  # Late, since the other commands need no scikit-learn.

    if not isinstance(estimator := import_model(model_file), Method):
        raise InputError(
            f"{model_file} is MEKA's own {estimator.command.split()[0]}, which a model file cannot "
            "hold. In Python, pyweka_ps.meka.import_model gives it as a fitted MekaClassifier."
        )
    estimator.save(output)
    click.echo(f"Saved {output}", err=True)


@meka.command()
@click.argument("files", metavar="RESULTS...", nargs=-1, required=True)
@click.option("--out", metavar="DIR", required=True, help="The folder for the reports.")
@click.option("--baseline", "baselines", metavar="METHOD", multiple=True, help="Test against this.")
def report(files: tuple[str, ...], out: str, baselines: tuple[str, ...]) -> None:
    """Give the Experimenter's saved results a study's tables, tests and diagrams.

    A serialised file, which ends in .ser, must be trusted.
    """
    from ..study import run_study  # Late, since the other commands need no scikit-learn.
    from ._run import echo_outputs

    study = {"title": Path(files[0]).stem, "meka_results": list(files)}
    results = run_study(study | ({"baselines": list(baselines)} if baselines else {}), out)
    echo_outputs(results, out)


def _library() -> Path:
    with progress_bar("Fetching MEKA") as show:
        return meka_library(show)


def _become_java(args: Sequence[str], stdin: IO[bytes] | None = None) -> NoReturn:
    command = [*java_command(_library()), *args]
    if os.name == "posix":
        if stdin:
            os.dup2(stdin.fileno(), 0)
        os.execv(command[0], command)  # So that a signal to this process reaches MEKA.
    sys.exit(subprocess.call(command, stdin=stdin))
