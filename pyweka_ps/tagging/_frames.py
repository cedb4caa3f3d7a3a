"""Filling and counting the tags of a DataFrame."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .._errors import InputError
from .._files import PathLike, check_output
from .._read_options import ReadOptions
from .._settings import Embeddings, Seed
from ..data import open_codebook
from ..io import Edits, FrameGrid, Sheet, as_frame, is_pandas_frame, value_text
from ..methods import CalibratedPrunedSets
from ._counting import count_rows
from ._job import tag_rows
from ._partly_tagged import PartlyTagged
from ._report import write_shares_report

if TYPE_CHECKING:
    import narwhals as nw

Frame = TypeVar("Frame")
_NAME = "the DataFrame"


def fill_tags(
    frame: Frame,
    tags: str | Sequence[str] | None = None,
    *,
    labels: int | Sequence[str] | None = None,
    tag_separator: str | None = None,
    ignore: str | Sequence[str] = (),
    blank: str | None = None,
    codebook: object = None,
    new_tags: str | Sequence[str] = (),
    precision: float | None = None,
    sample: int | None = None,
    scores: bool = False,
    objective: str = "accuracy",
    embeddings: Embeddings = "auto",
    report: PathLike | None = None,
    verbose: bool = True,
    n_jobs: int | None = -1,
    random_state: Seed = 0,
) -> Frame:
    """Learn from the tagged rows, and return a copy in which the others are tagged too.

    It does what ``pyweka-ps tag`` does, and adds the same columns.

    Parameters
    ----------
    frame : DataFrame of pandas or Polars, or Arrow table
        The sheet. It is not changed.
    tags : str or list of str, optional
        The column of tags. A cell is a list of names, or a text such as ``work;home``. A missing
        or blank cell is filled, and ``[]`` is a row with no tags. Several columns get a tag each.
    labels : int or list of str, optional
        In place of ``tags``: the label columns, whose missing cells are filled.
    tag_separator, ignore, blank, codebook
        As for ``load_file``. An ignored column is returned too.
    new_tags : str or list of str, optional
        Tags that came after some rows were tagged. They are unknown in those, and suggested there.
    precision : float, optional
        Write only tags that will be this precise, and put the others in a column of suggestions.
    sample : int, optional
        Mark so many filled rows at random, for a person to check. The next call measures on those.
    scores : bool, default=False
        Whether to add a column with each tag's probability.
    objective, embeddings, n_jobs, random_state
        As for ``CalibratedPrunedSets``.
    report : str or path, optional
        An HTML page to write.
    verbose : bool, default=True
        Whether to print what to expect of the new tags.

    Returns
    -------
    DataFrame of the same kind
        The finished sheet, with :doc:`the added columns </reference/tagged-sheets>`. You may
        correct it, and give it to this function again.
    """
    check_output(report)
    options = ReadOptions(labels, tags, tag_separator, ignore, blank=blank, codebook=codebook)
    table, source = _opened(frame, options, new_tags, "fill_tags")
    targets, data = source.targets(), source.dataset()
    method = CalibratedPrunedSets(
        objective, embeddings=embeddings, n_jobs=n_jobs, random_state=random_state
    )
    tagged, sheet = tag_rows(data, targets, method, precision, sample, scores), source.sheet
    if verbose:
        print(*source.account(data), *tagged.lines, sep="\n")
    if report is not None:
        tagged.write_report(_NAME, report)
    own = {
        name: table.columns[place] for name, place in zip(sheet.names, sheet.places, strict=True)
    }
    return _edited(table, {own.get(name, name): cells for name, cells in tagged.edits.items()})


def count_tags(
    frame: Frame,
    tags: str | Sequence[str] | None = None,
    *,
    by: str | None = None,
    per: str | None = None,
    labels: int | Sequence[str] | None = None,
    tag_separator: str | None = None,
    ignore: str | Sequence[str] = (),
    blank: str | None = None,
    date_order: str | None = None,
    codebook: object = None,
    new_tags: str | Sequence[str] = (),
    embeddings: Embeddings = "auto",
    report: PathLike | None = None,
    verbose: bool = True,
    n_jobs: int | None = -1,
    random_state: Seed = 0,
) -> Frame:
    """Estimate the share of the rows that have each tag, as ``pyweka-ps count`` does.

    Parameters
    ----------
    frame : DataFrame of pandas or Polars, or Arrow table
        It is partly tagged, or has been finished by ``fill_tags``.
    by : str, optional
        A column, in each of whose segments the shares are given too.
    per : {"month", "year"}, optional
        How to cut the dates of that column.
    date_order : {"dmy", "mdy", "ymd"}, optional
        The order of day, month and year, for dates such as 03/04/2024.
    tags, labels, tag_separator, ignore, blank, codebook, new_tags
        As for ``fill_tags``.
    embeddings, report, verbose, n_jobs, random_state
        As for ``fill_tags``.

    Returns
    -------
    DataFrame of the same kind
        With the columns ``tag``, ``share``, ``low``, ``high`` and ``rows``. With ``by``, that
        column is missing in the overall rows, and ``differs`` is "higher" or "lower" where a
        segment differs from the other rows by more than chance.
    """
    import narwhals as nw

    check_output(report)
    options = ReadOptions(
        labels, tags, tag_separator, ignore, date_order=date_order, blank=blank, codebook=codebook
    )
    table, source = _opened(frame, options, new_tags, "count_tags")
    segments, targets, data = source.segments(by, per), source.targets(), source.dataset()
    method = CalibratedPrunedSets(embeddings=embeddings, n_jobs=n_jobs, random_state=random_state)
    counts = count_rows(data, targets, method, segments)
    if verbose:
        print(*source.account(data), *counts.lines(), sep="\n")
    if report is not None:
        write_shares_report(counts, _NAME, report)
    return nw.from_dict(dict(counts.columns()), backend=table.implementation).to_native()


def _opened(
    frame: object, options: ReadOptions, new_tags: str | Sequence[str], caller: str
) -> tuple["nw.DataFrame[Any]", PartlyTagged]:
    table = as_frame(frame)
    if table is None or not all(isinstance(name, str) for name in table.columns) or not len(table):
        raise InputError(f"{caller} takes a DataFrame with rows and named columns. Give one.")
    new_tags = [new_tags] if isinstance(new_tags, str) else new_tags
    sheet = Sheet.of(FrameGrid(table))
    return table, PartlyTagged(_NAME, options, sheet, open_codebook(options), new_tags)


def _edited(table: "nw.DataFrame[Any]", edits: Edits) -> Any:
    native, columns = table.to_native(), {}
    for name, changes in edits.items():
        cells = table.get_column(name).to_list() if name in table.columns else [None] * len(table)
        columns[name] = [changes.get(row, cell) for row, cell in enumerate(cells)]
    if not is_pandas_frame(native):
        return table.with_columns(_series(table, *each) for each in columns.items()).to_native()
    copy = native.copy()
    for name, cells in columns.items():
        copy[name] = np.fromiter(cells, object, len(cells))
        # A column that holds only None has no type to keep.
        if name not in native or (native[name].dtype == object and native[name].isna().all()):
            copy[name] = copy[name].convert_dtypes()
            continue
        kind = native[name].dtype
        if kind == "category":
            new = [cell for cell in copy[name].dropna().unique() if cell not in kind.categories]
            kind = native[name].cat.add_categories(new).dtype
        if kind == np.dtype(bool) and copy[name].isna().any():  # It would make those cells False.
            kind = "boolean"
        with suppress(TypeError, ValueError):  # A column keeps its type if the new cells fit it.
            copy[name] = copy[name].astype(kind)
    return copy


def _series(table: "nw.DataFrame[Any]", name: str, cells: list[object]) -> "nw.Series[Any]":
    """Of the column's type if the cells fit that, or else of their own, or else of texts."""
    import narwhals as nw

    for kind in (table.schema.get(name), None):
        with suppress(Exception):  # Each library has its own errors for this.
            return nw.new_series(name, cells, kind, backend=table.implementation)
    texts = [None if cell is None else str(value_text(cell)) for cell in cells]
    return nw.new_series(name, texts, backend=table.implementation)
