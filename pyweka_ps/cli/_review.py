"""The file of rows whose given tags are doubted."""

from collections.abc import Sequence

import click
import numpy as np

from .._table import Array
from ..data import Dataset, Source
from ..evaluation import doubts
from ..io import Output
from ._answers import Kept, picked

review_option = click.option(
    "--review", metavar="FILE", help="Write a short list of the rows whose given tags seem wrong."
)


def write_review(
    path: str, file: Source, data: Dataset, in_file: Array, tested: Array, scores: Array, kept: Kept
) -> None:
    """``scores`` are of the rows ``tested`` of the data, whose rows are ``in_file`` of the file."""
    found = doubts(data.Y, tested, scores)
    rows = in_file[found.rows]
    results: dict[str, Array | Sequence[str]] = {"row": rows + 1}
    if file.lines:
        results["line"] = np.array(file.lines)[rows]
    results["doubt"] = found.doubt.round(3)
    tags = {"given": data.Y[found.rows], "missing": found.missing, "wrong": found.wrong}
    for name, Y in tags.items():
        results[name] = file.tag_cells(Y, data.label_names)
    if not kept and file.lines:  # A reader needs the text to judge by.
        kept = file.typed([column.name for column in data.X.header if column.kind == "string"])
    Output(results.items(), picked(kept, rows)).write(path)
    click.echo(f"Wrote {len(rows)} doubted rows of {len(set(tested))} to {path}", err=True)
