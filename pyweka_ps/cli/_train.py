"""pyweka-ps train"""

from typing import Any

import click

from .._files import check_output
from .._progress import progress_bar
from ..evaluation import TunedCV, after_filters, trained_model, tuning_record
from ..model import describe, rows_held
from ._data_options import codebook_option, data_options, read_data, take_read_options
from ._method_options import learning_options
from ._output import tuning_lines
from ._outside import chosen_estimator, filter_options, python_options, take_filters
from ._row_warnings import warn_of_deciding_columns


@click.command()
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@learning_options
@python_options
@filter_options
@codebook_option
@data_options
def train(source: str, output: str, **options: Any) -> None:
    """Train a model on all rows and save it.

    The model file is for predict, explain, evaluate and meka export.
    """
    check_output(output)
    read_options = take_read_options(options)
    filters = take_filters(options)
    estimator = chosen_estimator(options)
    data = read_data(source, read_options)
    warn_of_deciding_columns(data)
    with progress_bar("Training"):
        model = trained_model(after_filters(filters, estimator), data)
        model.save(output)
    if isinstance(estimator, TunedCV):
        click.echo("Tuning " + "\n".join(tuning_lines(tuning_record(estimator))))
    click.echo(describe(model))
    click.echo(f"Privacy:   {rows_held(model)}")
    click.echo(f"Saved {output}", err=True)
