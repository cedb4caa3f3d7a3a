"""pyweka-ps meka install, gui, run and export"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from .._errors import InputError
from .._files import check_output
from .._progress import progress_bar
from ..meka import JAR_NAME, build_plugin, export_model, java_command, library_of, meka_library
from ._options import allow_option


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
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False))
@click.option("--experimenter", is_flag=True, help="Open the Experimenter, not the Explorer.")
def gui(file: str | None, experimenter: bool) -> None:
    """Open MEKA's Explorer with the plugin, fetching MEKA if need be."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise InputError("There is no display to open MEKA on. Set DISPLAY, or use `meka run`.")
    window = "experimenter.Experimenter" if experimenter else "explorer.Explorer"
    _become_java([f"meka.gui.{window}", *([file] if file else [])])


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


def _library() -> Path:
    with progress_bar("Fetching MEKA") as show:
        return meka_library(show)


def _become_java(args: Sequence[str]) -> None:
    command = [*java_command(_library()), *args]
    if os.name == "posix":
        os.execv(command[0], command)  # So that a signal to this process reaches MEKA.
    sys.exit(subprocess.call(command))
