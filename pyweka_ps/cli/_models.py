"""pyweka-ps train and predict"""

from collections.abc import Iterator
from typing import Any

import click

from .._errors import naming
from .._files import check_output
from .._progress import progress_bar
from .._quick_start import import_scikit_learn
from ._answers import check_confidence, layout_options, parts_to_predict, take_layout
from ._options import (
    allow_option,
    data_options,
    jobs_option,
    learning_options,
    make_estimator,
    suggest_cps,
    take_reading,
)
from ._output import tuning_lines


@click.command()
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", metavar="MODEL", required=True, help="The model file to write.")
@learning_options
@data_options
def train(source: str, output: str, **options: Any) -> None:
    """Train a model on all rows and save it."""
    check_output(output)
    import_scikit_learn()
    from ..data import open_source
    from ..evaluation import tuning_record
    from ..model import describe

    reading = take_reading(options)
    estimator = make_estimator(options)
    data = open_source(source, reading).dataset()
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
@layout_options
@allow_option
@jobs_option
@data_options
def predict(
    model_file: str,
    source: str,
    output: str | None,
    keep: tuple[str, ...],
    allow: tuple[str, ...],
    n_jobs: int | None,
    **options: Any,
) -> None:
    """Predict labels with a saved model. Columns are matched by name; others are passed over."""
    check_output(output)
    from ..data import Output, write_outputs
    from ..model import Model

    model = Model.load(model_file, allow=allow)
    layout = take_layout(options)
    check_confidence(layout, model.recipe.method)

    def parts() -> Iterator[Output]:
        for X, kept in parts_to_predict(model, source, take_reading(options), keep):
            with naming(source):
                answers = model.answers(X, -1 if n_jobs is None else n_jobs, layout.confidence)
            yield layout.output(model.label_names, answers, kept, {})

    if output:
        write_outputs(parts(), output)
        return
    for number, part in enumerate(parts()):
        # Without color, Click would take escape codes out of the kept texts.
        click.echo(part.csv(with_header=not number), nl=False, color=True)
