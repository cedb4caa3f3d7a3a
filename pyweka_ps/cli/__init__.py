"""The ``pyweka-ps`` command.

The subcommand NAME is the function NAME in the module ``_NAME``. That module is imported only when
the subcommand is run, so that none waits for the libraries of the others.
"""

import errno
import io
import os
import sys
import warnings
from importlib import import_module

import click

from .._errors import PywekaError, PywekaWarning, printable, show_warning
from .._files import guarding_inputs
from .._progress import signs_of_life
from .._quick_start import import_scikit_learn
from .._version import __version__

__all__ = ["main"]

# The first line of each subcommand's help, so that listing them imports none.
_SUMMARIES = {
    "count": "Estimate the share of a sheet's rows that have each tag, with 95% intervals.",
    "evaluate": (
        "Train a method and measure it on held-out rows, or measure a saved model on DATA."
    ),
    "explain": "Show the words or features that speak most for and against each predicted tag.",
    "info": "Describe a data set or a model.",
    "meka": "Use the methods in MEKA.",
    "predict": "Predict labels with a saved model.",
    "run": "Run a study: methods on data sets, fold by fold, with reports.",
    "tag": "Learn from a sheet's tagged rows, and fill its blank ones.",
    "train": "Train a model on all rows and save it.",
    "transform": "Write a method's single-label problem as ARFF, with the class last.",
    "weka": "Use FastSMO in Weka.",
}
_WITH_METHOD_OPTIONS = ("count", "evaluate", "tag", "train", "transform")


class _Commands(click.Group):
    """Its ``commands`` are stand-ins with only a name and a summary."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            return None
        if cmd_name in _WITH_METHOD_OPTIONS:
            import_scikit_learn()  # Before the methods import it the slow way.
        return getattr(import_module(f"._{cmd_name}", __name__), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group(commands=self.commands).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> object:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the terminal's encoding.
            encoding = None if sys.stdout.isatty() else "utf-8"  # As in every file of results.
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        with warnings.catch_warnings(), signs_of_life(), guarding_inputs():
            warnings.showwarning = show_warning
            warnings.simplefilter("default", PywekaWarning)
            try:
                return super().invoke(ctx)
            except PywekaError as fault:
                raise click.ClickException(str(fault)) from None
            except BrokenPipeError:
                raise  # Click ends quietly.
            except OSError as fault:
                if fault.errno == errno.EINVAL and not fault.filename and os.name == "nt":
                    raise BrokenPipeError(errno.EPIPE, "") from None  # How Windows reports one.
                place = f"{fault.filename}: " if fault.filename else ""
                raise click.ClickException(
                    printable(f"{place}{fault.strerror or fault}.")
                ) from None
            except MemoryError:
                raise click.ClickException("Out of memory. Use fewer rows or labels.") from None


@click.group(
    cls=_Commands,
    commands=[click.Command(name, help=summary) for name, summary in _SUMMARIES.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pyweka-ps")
def main() -> None:
    """Multi-label classification by Pruned Sets, trained by Weka.

    DATA is a file of CSV, xlsx, Parquet, JSON Lines, ARFF, LIBSVM or fastText, or a name from
    the catalogue, such as yeast or sample.
    """
