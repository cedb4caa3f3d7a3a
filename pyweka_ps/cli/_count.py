"""pyweka-ps count"""

import sys
from pathlib import Path
from typing import Any

import click

from .._errors import InputError, one_line
from .._files import check_output
from .._settings import EMBEDDINGS, SEED
from ..data import account_of_reading
from ..embeddings import prepare_to_choose
from ..io import check_table_output
from ..methods import CalibratedPrunedSets, make_method
from ..tagging import PERIODS, count_rows, open_to_fill, reuse_vectors, write_shares_report
from ._data_options import codebook_option, data_options, new_tag_option, take_read_options
from ._options import jobs_option, setting_option
from ._output import print_csv


@click.command()
@click.argument("source", metavar="SHEET")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="The table: CSV, or by its ending .xlsx and the like.  [default: print CSV]",
)
@click.option("--by", metavar="COLUMN", help="Give the shares in each of this column's segments.")
@click.option(
    "--per",
    type=click.Choice(tuple(PERIODS), case_sensitive=False),
    help="Cut the dates of --by into months or years.",
)
@click.option("--report", metavar="FILE", help="Write an HTML page with the shares as bars.")
@codebook_option
@new_tag_option
@setting_option(EMBEDDINGS, shown="auto")
@setting_option(SEED, shown=0)
@jobs_option
@data_options
def count(
    source: str,
    output: str | None,
    by: str | None,
    per: str | None,
    report: str | None,
    new_tags: tuple[str, ...],
    **options: Any,
) -> None:
    """Estimate the share of a sheet's rows that have each tag, with 95% intervals.

    SHEET is partly tagged, or has been finished by `tag`. People's tags are counted, and a model's
    probabilities for the other rows are corrected by its errors on a random sample.
    """
    check_table_output(output)
    check_output(report)
    if output and report and Path(output).resolve() == Path(report).resolve():
        raise InputError(f"-o and --report are both {report}. Give each its own file.")
    read_options = take_read_options(options)
    method = make_method("cps", {key: value for key, value in options.items() if value is not None})
    assert isinstance(method, CalibratedPrunedSets)
    prepare_to_choose(str(method.embeddings))
    with account_of_reading(sys.stderr) as account:
        file = open_to_fill(source, read_options, new_tags)
        segments, targets, data = file.segments(by, per), file.targets(), file.dataset()
        account += file.account(data)
    reuse_vectors(source, source)
    counts = count_rows(data, targets, method, segments)
    for line in counts.lines():
        click.echo(one_line(line), err=not output)
    if output:
        counts.output().write(output)
        click.echo(f"Saved {output}", err=True)
    else:
        print_csv(counts.output().csv())
    if report:
        write_shares_report(counts, Path(source).name, report)
        click.echo(f"Saved {report}", err=True)
