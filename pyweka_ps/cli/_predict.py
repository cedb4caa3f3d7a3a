"""pyweka-ps predict"""

from collections.abc import Iterator
from typing import Any

import click

from .._errors import naming
from .._files import check_output
from ..data import Output, write_outputs
from ..model import Model
from ._answers import check_confidence, layout_options, parts_to_predict, take_layout
from ._data_options import data_options, take_read_options
from ._options import allow_option, jobs_option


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
    model = Model.load(model_file, allow=allow)
    layout = take_layout(options)
    check_confidence(layout, model.recipe.method, model.rule.has_confidence)

    def parts() -> Iterator[Output]:
        for X, kept in parts_to_predict(model, source, take_read_options(options), keep):
            with naming(source):
                answers = model.answers(X, -1 if n_jobs is None else n_jobs, layout.confidence)
            yield layout.output(model.label_names, answers, kept, {})

    if output:
        write_outputs(parts(), output)
        return
    for number, part in enumerate(parts()):
        # Without color, Click would take escape codes out of the kept texts.
        click.echo(part.csv(with_header=not number), nl=False, color=True)
