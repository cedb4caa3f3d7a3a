"""pyweka-ps predict"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from .._errors import naming
from ..data import account_of_reading
from ..io import Output, check_table_output, write_outputs
from ..model import cut_for
from ._answers import (
    check_confidence,
    encoder_option,
    layout_options,
    model_in,
    parts_to_predict,
    precision_option,
    take_layout,
)
from ._data_options import data_options, take_read_options
from ._options import allow_option, jobs_option
from ._output import print_csv
from ._row_warnings import Unanswerable


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="CSV, or by its ending xlsx, Parquet, JSON Lines or ARFF.  [default: stdout]",
)
@layout_options
@precision_option
@encoder_option
@allow_option
@jobs_option
@data_options
def predict(
    model_file: str,
    source: str,
    output: str | None,
    keep: tuple[str, ...],
    precision: float | None,
    embeddings: str | None,
    allow: tuple[str, ...],
    n_jobs: int | None,
    **options: Any,
) -> None:
    """Predict labels with a saved model. Columns are matched by name; others are passed over."""
    check_table_output(output)
    model = model_in(model_file, allow, embeddings)
    layout = take_layout(options)
    if precision is not None:
        layout = replace(layout, cut=cut_for(model.rule, precision))
    check_confidence(layout, model.recipe.method, model.rule.has_confidence)

    unanswerable = Unanswerable(model)

    def parts() -> Iterator[Output]:
        for X, kept in parts_to_predict(model, source, take_read_options(options), keep):
            with naming(source):
                table = model.read(X)
                jobs = -1 if n_jobs is None else n_jobs
                answers = model.answers_for(table, jobs, layout.confidence)
            is_familiar = unanswerable.add(table)
            for_cut = None if precision is None else model.for_cut(answers.labels, answers.scores)
            yield layout.output(model.label_names, answers, kept, {}, is_familiar, for_cut)
        unanswerable.warn(source, has_precision=precision is not None)

    with account_of_reading(sys.stderr):  # Training has settled the columns: only notes remain.
        if output:
            write_outputs(parts(), output)
            return
        for number, part in enumerate(parts()):
            print_csv(part.csv(with_header=not number))
