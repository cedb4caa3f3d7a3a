"""Reading CSV and TSV files as multi-label data."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from .._errors import InputError, listed, naming, warn
from .._files import PathLike
from .._table import Array, Header
from ._csv_cells import NOT_AVAILABLE, UNKNOWN, read_features, warn_of_lookalikes
from ._csv_rows import Sheet, read_sheet
from ._dataset import Dataset, make_dataset
from ._labels import (
    HOW_TO_NAME_LABELS,
    Labels,
    binary_column,
    check_label_cells,
    feature_columns,
    find_columns,
    label_columns,
    label_value,
    xml_beside,
)
from ._text import bare_name, read_text

_OFF_OR_UNKNOWN = NOT_AVAILABLE - UNKNOWN
_HOW_TO_NAME_TAGS = "For one column of tags such as work;home, use --tags (in Python, tags=)."


def load_csv(
    path: PathLike,
    labels: Labels | None = None,
    *,
    tags: str | None = None,
    ignore: str | Sequence[str] = (),
    types: Mapping[str, str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read a CSV or TSV file with a header row.

    Parameters
    ----------
    path : str or path
    labels : int, path or list of str, optional
        The label columns, as for ``load_arff``.
    tags : str, optional
        In place of ``labels``: one column whose cells list tags, such as ``work;home``.
    ignore : list of str, optional
        Columns to leave out.
    types : dict, optional
        "numeric", "nominal", "string" or "date" for columns whose type should not be guessed.
    separator, decimal : str, optional
        The field separator and the decimal mark. By default the content tells them.
    """
    path = Path(path)
    with naming(path):
        sheet = read_sheet(read_text(path), separator)
        find_columns(list(types or ()), sheet.names, "--type")
        if labels is None and tags is None:
            labels = xml_beside(path)
        Y, header, chosen = read_labels(sheet, labels, tags)
        wanted = feature_columns(sheet.names, chosen, ignore)
        features = read_features(sheet, wanted, types or {}, decimal)
        return make_dataset(bare_name(path).stem, features, Y, header)


def read_labels(
    sheet: Sheet, labels: Labels | None, tags: str | None
) -> tuple[Array, Header, list[int]]:
    """Y, its columns, and the sheet's columns that it came from."""
    if tags is not None and labels is not None:
        raise InputError("both --labels and --tags are given. Give one.")
    if tags is not None:
        chosen = find_columns([tags], sheet.names, "--tags")
        return *_read_tags(sheet, chosen[0]), chosen
    if labels is None:
        raise InputError(
            f"nothing says which columns are labels. {HOW_TO_NAME_LABELS} {_HOW_TO_NAME_TAGS}"
        )
    chosen = label_columns(labels, sheet.names)
    return *_read_columns(sheet, chosen), chosen


def _read_columns(sheet: Sheet, chosen: Sequence[int]) -> tuple[Array, Header]:
    Y = np.empty((len(sheet.lines), len(chosen)))
    for place, index in enumerate(chosen):
        cells = sheet.columns[index]
        meaning = {cell: label_value(cell) for cell in dict.fromkeys(cells)}
        for cell, value in meaning.items():
            if value is None and cell.lower() not in NOT_AVAILABLE:
                raise InputError(
                    f"line {sheet.lines[cells.index(cell)]}: '{cell}' in the label column "
                    f"'{sheet.names[index]}' is not 0 or 1, yes or no, or true or false. Correct "
                    f"it, or check --labels. {_HOW_TO_NAME_TAGS}"
                )
        Y[:, place] = np.array([meaning[cell] for cell in cells], dtype=float)
    unclear = {cell.lower() for i in chosen for cell in set(sheet.columns[i])} & _OFF_OR_UNKNOWN
    if unclear and (Y == 1).any() and not (Y == 0).any():
        raise InputError(
            f"no label is marked as off, and {listed(sorted(unclear))} could mean off or unknown. "
            "Write 0 for off, or ? for unknown."
        )
    return Y, tuple(binary_column(sheet.names[index], index) for index in chosen)


def _read_tags(sheet: Sheet, index: int) -> tuple[Array, Header]:
    cells = sheet.columns[index]
    mark = next((mark for mark in ";|," if any(mark in cell for cell in cells)), ";")
    rows = [{"?"} if cell.lower() in UNKNOWN else _tags(cell, mark) for cell in cells]
    names = sorted(set().union(*rows) - {"?"})
    if unsplit := [name for name in names if re.search("[|,]", name)]:
        warn(
            f"Tags are split at '{mark}' in this file, so {listed(unsplit)} each count as one tag."
        )
    warn_of_lookalikes(sheet.names[index], names)
    check_label_cells(len(rows), len(names))
    place = {name: number for number, name in enumerate(names)}
    Y = np.zeros((len(rows), len(names)))
    for row, tags in enumerate(rows):
        if "?" in tags:
            Y[row] = np.nan
        else:
            Y[row, [place[tag] for tag in tags]] = 1
    return Y, tuple(map(binary_column, names))


def _tags(cell: str, mark: str) -> set[str]:
    if re.fullmatch(r"""\[(['"].*['"])?\]""", cell):  # A list, as pandas or JSON writes it.
        with suppress(ValueError, SyntaxError, RecursionError):
            return set(map(str, ast.literal_eval(cell)))
    return {tag.strip() for tag in re.split(f"[{mark}\n]", cell)} - {""}
