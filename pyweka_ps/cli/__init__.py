"""The ``pyweka-ps`` command. Each command imports the library itself, so that --help is quick."""

import io
import sys
import warnings
from typing import Any

import click

from .._errors import PywekaError, PywekaWarning, show_warning
from .._files import guarding_inputs
from .._progress import signs_of_life
from .._version import __version__
from ._evaluate import evaluate
from ._explain import explain
from ._info import info
from ._meka import meka
from ._models import predict, train
from ._run import run
from ._transform import transform

__all__ = ["main"]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A name may not fit the terminal's encoding.
            sys.stdout.reconfigure(errors="backslashreplace")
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
                place = f"{fault.filename}: " if fault.filename else ""
                raise click.ClickException(f"{place}{fault.strerror or fault}.") from None
            except MemoryError:
                raise click.ClickException("Out of memory. Use fewer rows or labels.") from None


@click.group(
    cls=_Commands,
    commands=[info, evaluate, train, predict, explain, transform, run, meka],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pyweka-ps")
def main() -> None:
    """Multi-label classification by Pruned Sets, trained by Weka.

    DATA is a file of CSV, xlsx, JSON Lines, ARFF, LIBSVM or fastText, or a name from the
    catalogue, such as yeast or sample.
    """
