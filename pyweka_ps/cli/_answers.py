"""What the commands that write answers share: their options, and the rows to predict."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from .._errors import InputError, listed, warn
from .._read_options import ReadOptions
from .._settings import EMBEDDINGS
from .._table import Array, Header, Table
from ..data import Layout, Source, open_in_parts, open_source
from ..model import Model, with_embeddings
from ._options import together

Kept = Mapping[str, Sequence[str]]  # The cells of the columns to copy through, by name.

keep_option = click.option(
    "--keep", metavar="COLUMNS", multiple=True, help="Copy these columns through, as typed."
)
encoder_option = click.option(
    "--embeddings",
    metavar="ENCODER",
    help="Where the model's sentence encoder is, if it has moved.",
)
precision_option = click.option(
    "--precision",
    metavar="SHARE",
    type=float,
    help="Write only tags that will be this precise, such as 0.9, and suggest the others.",
)
layout_options = together(
    keep_option,
    click.option("--as-tags", is_flag=True, help="Write one column of the tags' names."),
    click.option("--scores", is_flag=True, help="Add each label's score."),
    click.option(
        "--top", metavar="K", type=click.IntRange(1), help="Add the K likeliest tags, with scores."
    ),
    click.option("--confidence", is_flag=True, help="cps: add each row's expected score."),
)


def take_layout(options: dict[str, Any]) -> Layout:
    """Removes the layout's options from ``options``, all but the tag separator."""
    given = {key: options.pop(key) for key in ("scores", "as_tags", "top", "confidence")}
    return Layout(**given, tag_separator=options["tag_separator"])


def check_confidence(layout: Layout, method: str, has_confidence: bool) -> None:
    if layout.confidence and not has_confidence:
        raise InputError(
            f"--confidence needs the probabilities of label sets, and {method} has none. Train "
            "with --method cps, or see the scores with --scores or --top."
        )


def picked(kept: Kept, rows: Array) -> Kept:
    return {name: [cells[row] for row in rows.tolist()] for name, cells in kept.items()}


def model_in(path: str, allow: Sequence[str], embeddings: str | None) -> Model:
    model = Model.load(path, allow=allow)
    return with_embeddings(model, str(EMBEDDINGS.parse(embeddings))) if embeddings else model


def open_for(model: Model, path: str, read_options: ReadOptions) -> Source:
    return open_source(path, read_options, model.columns.features * model.columns.named)


def parts_to_predict(
    model: Model, path: str, read_options: ReadOptions, keep: Sequence[str]
) -> Iterator[tuple[Table, Kept]]:
    """As ``rows_to_predict``, for one part of the file at a time."""
    if not model.columns.named:  # Its columns are known only once the file is open.
        yield rows_to_predict(model, open_for(model, path, read_options), keep)
        return
    for source in open_in_parts(path, read_options, model.columns.features):
        yield rows_to_predict(model, source, keep)


def rows_to_predict(model: Model, source: Source, keep: Sequence[str]) -> tuple[Table, Kept]:
    """The file's features, and its columns to keep."""
    table = source.features(features_in(source, model))
    if source.empty_lines and not keep:
        warn(
            f"Empty rows get no prediction: lines {listed(source.empty_lines)}. To tell which "
            "answer is whose, copy an id through with --keep."
        )
    return table, source.typed(keep)


def features_in(source: Source, model: Model) -> Header:
    """The model's columns, under the names that they have in the file."""
    header = model.columns.features
    return header if model.columns.named else source.by_position(header)
