"""pyweka-ps explain"""

from collections.abc import Iterable
from functools import partial
from typing import Any

import click

from .._errors import naming, one_line
from .._progress import progress_bar
from ..io import Output, check_table_output, verbatim_if_harmless
from ..model import Explanation, explanations, what_is_shown
from ._answers import Kept, encoder_option, keep_option, model_in, open_for, rows_to_predict
from ._data_options import data_options, take_read_options
from ._options import allow_option, jobs_option, json_option
from ._output import print_json

Row = dict[str, Explanation]


@click.command()
@click.argument("model_file", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", metavar="FILE", help="Write a row for each reason.")
@click.option(
    "--top",
    metavar="K",
    type=click.IntRange(1),
    default=5,
    help="Reasons for and against each tag.  [default: 5]",
)
@keep_option
@json_option
@encoder_option
@allow_option
@jobs_option
@data_options
def explain(
    model_file: str,
    source: str,
    output: str | None,
    top: int,
    keep: tuple[str, ...],
    as_json: bool,
    embeddings: str | None,
    allow: tuple[str, ...],
    n_jobs: int | None,
    **options: Any,
) -> None:
    """Show the words or features that speak most for and against each predicted tag."""
    check_table_output(output)
    model = model_in(model_file, allow, embeddings)
    X, kept = rows_to_predict(model, open_for(model, source, take_read_options(options)), keep)
    click.echo(what_is_shown(model), err=True)
    explained = partial(explanations, model, X, top, -1 if n_jobs is None else n_jobs)
    if not (output or as_json):  # Each row is printed as it is ready, so it needs no bar.
        with naming(source):
            _print(explained(lambda done, total: None), kept, len(model.columns.features) > 1)
        return
    with naming(source), progress_bar("Explaining") as show:
        rows = list(explained(show))
    if output:
        _write(rows, kept, output)
    if as_json:
        print_json({"shown": what_is_shown(model), "rows": _records(rows, kept)})


def _records(rows: list[Row], kept: Kept) -> list[dict[str, object]]:
    return [
        {
            "row": number + 1,
            "kept": {name: cells[number] for name, cells in kept.items()},
            "tags": {
                tag: {
                    "score": why.score,
                    "pro": [reason._asdict() for reason in why.pro],
                    "contra": [reason._asdict() for reason in why.contra],
                }
                for tag, why in row.items()
            },
        }
        for number, row in enumerate(rows)
    ]


def _write(rows: list[Row], kept: Kept, path: str) -> None:
    names = "row", "tag", "score", "column", "value", "effect"
    lines: list[tuple[int, str, float, str, str, float | None]] = []
    for number, row in enumerate(rows, start=1):
        for tag, why in row.items():
            reasons = why.pro + why.contra
            for column, value, effect in reasons:
                lines.append((number, tag, why.score, column, verbatim_if_harmless(value), effect))
            if not reasons:
                lines.append((number, tag, why.score, "", "", None))
    results = [(name, [line[place] for line in lines]) for place, name in enumerate(names)]
    own = {name: [cells[line[0] - 1] for line in lines] for name, cells in kept.items()}
    Output(results, own).write(path)


def _print(rows: Iterable[Row], kept: Kept, with_columns: bool) -> None:
    for number, row in enumerate(rows):
        own = "".join(f", {name} {cells[number]}" for name, cells in kept.items())
        click.echo(one_line(f"Row {number + 1}{own}") + ("" if row else ": no tags"))
        for tag, why in row.items():
            click.echo(one_line(f"  {tag} ({why.score:.2f})"))
            for side, found in (("for:    ", why.pro), ("against:", why.contra)):
                words = (
                    f"{column}={value} {effect:+.3f}" if with_columns else f"{value} {effect:+.3f}"
                    for column, value, effect in found
                )
                click.echo(one_line(f"    {side} {'   '.join(words) or 'nothing'}"))
