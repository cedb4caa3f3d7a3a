"""pyweka-ps tag"""

import sys
from pathlib import Path
from typing import Any

import click
import numpy as np

from .._errors import InputError, one_line, warn
from .._files import check_output
from .._settings import EMBEDDINGS, OBJECTIVE, SEED
from ..data import account_of_reading
from ..embeddings import prepare_to_choose
from ..io import check_sheet_output, check_table_output, write_sheet
from ..methods import CalibratedPrunedSets, make_method
from ..tagging import keep_vectors, open_to_fill, reuse_vectors, tag_rows
from ._answers import precision_option
from ._data_options import codebook_option, data_options, new_tag_option, take_read_options
from ._options import jobs_option, setting_option
from ._review import review_option, write_review


@click.command()
@click.argument("source", metavar="SHEET")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help="The finished sheet: CSV, or by its ending .xlsx, .xlsm, .parquet, .jsonl, .json or .tsv.",
)
@codebook_option
@new_tag_option
@precision_option
@click.option(
    "--sample",
    metavar="N",
    type=click.IntRange(1),
    help="Mark N filled rows at random for a person to check. The next run measures on those.",
)
@click.option("--report", metavar="FILE", help="Write an HTML page on the quality of the tags.")
@review_option
@click.option("--scores", is_flag=True, help="Add a column with each tag's probability.")
@setting_option(EMBEDDINGS, shown="auto")
@click.option(
    "--no-vectors",
    is_flag=True,
    help="Neither keep the texts' vectors beside the output, nor use those of an earlier run.",
)
@setting_option(OBJECTIVE, shown="accuracy")
@setting_option(SEED, shown=0)
@jobs_option
@data_options
def tag(
    source: str,
    output: str,
    precision: float | None,
    sample: int | None,
    report: str | None,
    review: str | None,
    scores: bool,
    new_tags: tuple[str, ...],
    no_vectors: bool,
    **options: Any,
) -> None:
    """Learn from a sheet's tagged rows, and fill its blank ones.

    It fills one column of tags, several with a tag each, or label columns. With a codebook and no
    tagged rows, it suggests tags and marks a sample to begin with.
    """
    _check_outputs(output, report, review)
    read_options = take_read_options(options)
    method = make_method("cps", {key: value for key, value in options.items() if value is not None})
    assert isinstance(method, CalibratedPrunedSets)
    prepare_to_choose(str(method.embeddings))
    with account_of_reading(sys.stderr) as account:
        file = open_to_fill(source, read_options, new_tags)
        check_sheet_output(file.sheet, output)
        targets, data = file.targets(), file.dataset()
        account += file.account(data)
    if not no_vectors:
        reuse_vectors(source, output)
    tagged = tag_rows(data, targets, method, precision, sample, scores)
    write_sheet(targets.sheet, tagged.edits, output)
    for line in tagged.lines:
        click.echo(one_line(line))
    click.echo(f"Saved {output}", err=True)
    if report and tagged.write_report(Path(source).name, report):
        click.echo(f"Saved {report}", err=True)
    if (filling := tagged.filling) is None:
        if review:
            warn(f"{review} is not written, since no model was learned.")
        return
    if review:
        places = filling.held_out.places
        tested = np.flatnonzero(places >= 0)
        chances = filling.held_out.chances[places[tested]]
        write_review(review, file, filling.tagged, filling.tagged_rows, tested, chances, {})
    if not no_vectors and (kept := keep_vectors(method.model_, data, output)):
        click.echo(
            f"Saved {kept}, which makes the next round faster. It gives the texts away as the "
            "sheet does, and can be deleted.",
            err=True,
        )


def _check_outputs(output: str, report: str | None, review: str | None) -> None:
    check_output(output)
    check_output(report)
    check_table_output(review)
    paths = [Path(path).resolve() for path in (output, report, review) if path]
    if len(set(paths)) < len(paths):
        raise InputError("Two of -o, --report and --review are one file. Give each its own.")
