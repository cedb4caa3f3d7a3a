"""pyweka-ps transform"""

from pathlib import Path
from typing import Any

import click

from .._files import check_output
from .._settings import generator
from ..data import read_examples
from ..learning import write_problems
from ._data_options import data_options, read_data, take_read_options
from ._method_options import make_estimator, method_options
from ._options import json_option
from ._output import print_json


@click.command()
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", metavar="FILE", required=True, help="The ARFF file to write.")
@json_option
@method_options("ps", but=("threshold", "learner", "engine", "n_jobs", "scores_from"))
@data_options
def transform(source: str, output: str, as_json: bool, **options: Any) -> None:
    """Write a method's single-label problem as ARFF, with the class last.

    It reports what pruning did. A method with several problems writes FILE-1.arff, FILE-2.arff and
    so on. cps has no such problem, and is refused.
    """
    check_output(output)
    read_options = take_read_options(options)
    method, data = make_estimator(options), read_data(source, read_options)
    examples = read_examples(data, None, None, method.needs_whole_sets)
    problems = method.make_problems(examples.Y, generator(method.random_state))
    if not examples.labels.are_all_known:
        problems = [problem.where_known(examples.labels.known) for problem in problems]
    relation = f"{data.name}-{options['method']}"
    written = write_problems(problems, examples, relation, Path(output))
    if as_json:
        print_json(written)
        return
    for facts in written:
        click.echo("{file}: {rows} rows, {classes} classes".format(**facts))
        if "sets" in facts:
            click.echo(
                "  {sets_kept} of {sets} label sets kept; {rows_kept} rows kept, "
                "{rows_decomposed} decomposed, {rows_dropped} dropped".format(**facts)
            )
