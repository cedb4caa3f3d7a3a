"""pyweka-ps train and predict"""

from typing import Any

import click

from .._files import check_output
from ._options import (
    data_options,
    jobs_option,
    learning_options,
    make_estimator,
    take_reading,
)
from ._output import progress_bar, tuning_lines, tuning_record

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
    from ..methods._description import describe

    reading = take_reading(options)
    estimator = make_estimator(options)
    data = reading.load(source)
    with progress_bar("Training"):
        estimator.fit(data).save(output)
    if options["tune"]:
        click.echo("Tuning " + "\n".join(tuning_lines(tuning_record(estimator))))
    click.echo(describe(getattr(estimator, "best_estimator_", estimator)))
    click.echo(f"Saved {output}", err=True)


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
    from ..data._arrays import with_header
    from ..data._predictions import predictions_csv, write_predictions
    from ..data._text import naming
    from ..methods import load_model

    model = load_model(model_file, allow=allow).set_params(n_jobs=-1 if n_jobs is None else n_jobs)
    reading = take_reading(options)
    if model._schema.named:
        table = reading.load_features(source, model._schema.features)
        X = with_header(table.values, table.header)
    else:  # Trained on a bare array: the features count by position.
        X = reading.load(source).X
    with naming(source):
        all_scores = model._scores(X)
    result = model.label_names_, model._decide(all_scores), all_scores if scores else None
    if output:
        write_predictions(output, *result, {})
    else:
        click.echo(predictions_csv(*result, {}), nl=False)
