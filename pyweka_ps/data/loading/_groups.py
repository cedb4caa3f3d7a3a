"""The groups whose rows must stay in one fold."""

from collections.abc import Sequence
from dataclasses import replace

from ..._errors import InputError, naming
from ..._read_options import ReadOptions
from ..._table import Array, numbered
from ...columns import cell_texts, find_columns
from .._arrays import with_header
from .._dataset import Dataset, features_of
from .._splitting import feature_columns
from ._opening import open_source
from ._source import Source


def open_grouped(
    path: str, options: ReadOptions, column: str | None
) -> tuple[Source, Array | None]:
    """The file, read without its column of groups, and each row's group."""
    if column is None:
        return open_source(path, options), None
    ignored = [options.ignore] if isinstance(options.ignore, str) else options.ignore
    source = open_source(path, replace(options, ignore=[*ignored, column]))
    try:
        (cells,) = source.typed([column]).values()
    except InputError as fault:
        raise InputError(str(fault).replace("--keep", "the group")) from None
    with naming(path):
        return source, group_numbers(cells, source.lines)


def without_group(data: Dataset, column: str) -> tuple[Dataset, Array]:
    """As ``open_grouped``, for a data set in memory."""
    table = features_of(data)
    (place,) = find_columns([column], table.names, "the group")
    rest = table.select(feature_columns(table.names, [place], ()))
    groups = group_numbers(cell_texts(table, place))
    return replace(data, X=with_header(rest.values, rest.header)), groups


def group_numbers(cells: Sequence[object], lines: Sequence[int] = ()) -> Array:
    """By first appearance. Letter case and outer spaces do not tell two groups apart."""
    keys = [str(cell).strip().casefold() for cell in cells]
    for row, key in enumerate(keys):
        if cells[row] is None or key in ("", "?", "nan", "<na>"):
            place = f"line {lines[row]}" if lines else f"row {row + 1}"
            raise InputError(f"{place} has no group. Give it one, or remove the row.")
    return numbered(keys)
