"""pyweka-ps train and predict"""

from typing import Any

import click

from .._errors import naming
from .._files import check_output
from .._progress import progress_bar
from ._options import (
    data_options,
    jobs_option,
    learning_options,
    make_estimator,
    suggest_cps,
    take_reading,
)
from ._output import tuning_lines

allow_option = click.option(
    "--allow", metavar="CLASS", multiple=True, help="Accept this Java class in a trusted model."
)


@click.command()
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@learning_options
@data_options
def train(source: str, output: str, **options: Any) -> None:
    """Train a model on all rows and save it."""
    check_output(output, source)
    from ..evaluation import tuning_record
    from ..model import describe

    reading = take_reading(options)
    estimator = make_estimator(options)
    data = reading.load(source)
    with progress_bar("Training"):
        estimator.fit(data).save(output)
    if options["tune"]:
        click.echo("Tuning " + "\n".join(tuning_lines(tuning_record(estimator))))
    click.echo(describe(estimator.model_))
    click.echo(f"Saved {output}", err=True)
    suggest_cps()


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option(
    "-o", "--output", metavar="FILE", help="CSV, or ARFF by its ending.  [default: stdout]"
)
@click.option("--scores", is_flag=True, help="Add each label's score.")
@allow_option
@jobs_option
@data_options
def predict(
    model_file: str,
    source: str,
    output: str | None,
    scores: bool,
    allow: tuple[str, ...],
    n_jobs: int | None,
    **options: Any,
) -> None:
    """Predict labels with a saved model. Columns are matched by name; others are passed over."""
    check_output(output, model_file, source)
    from ..data import predictions_csv, with_header, write_predictions
    from ..model import Model

    model = Model.load(model_file, allow=allow)
    reading = take_reading(options)
    if model.columns.named:
        table = reading.load_features(source, model.columns.features)
        X = with_header(table.values, table.header)
    else:  # Trained on a bare array: the features count by position.
        X = reading.load(source).X
    with naming(source):
        predicted, all_scores = model.labels_and_scores(X, -1 if n_jobs is None else n_jobs)
    result = model.label_names, predicted, all_scores if scores else None
    if output:
        write_predictions(output, *result, {})
    else:
        click.echo(predictions_csv(*result, {}), nl=False)
