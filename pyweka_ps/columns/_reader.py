"""The one reader of columns, whatever their source: in training it guesses, and later it obeys."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._errors import InputError, warn
from .._read_options import ReadOptions
from .._table import Column, Header, Table
from ._categories import read_categories
from ._cells import RawColumn
from ._dates import guess_order, order_in, read_dates, refuse_another_order, with_order
from ._guessing import guess_header
from ._numbers import decimal_mark, is_number, read_numbers, refuse_another_reading
from ._parsed_cells import (
    ParsedCells,
    holds_parsed,
    with_booleans_as_numbers,
    with_flags_as_categories,
    with_numbers_parsed,
)
from ._texts import read_texts
from ._units import figures_in, place_of_a_unit, unit_of


def read_for_training(columns: Sequence[RawColumn], options: ReadOptions) -> Table:
    _check_lengths(columns)
    columns = [with_numbers_parsed(column) for column in columns]
    return _read(columns, guess_header(columns, options))


def read_as_trained(columns: Sequence[RawColumn], header: Header, options: ReadOptions) -> Table:
    """Read each column as a model's was read. Only what training left open is guessed.

    The result's header is the model's, with the decimal mark and the orders that were used.
    """
    _check_lengths(columns)
    columns = [_prepared(column, trained) for column, trained in zip(columns, header, strict=True)]
    return _read(columns, _completed(columns, header, options))


def _check_lengths(columns: Sequence[RawColumn]) -> None:
    for column in columns:
        if not isinstance(column.cells, ParsedCells):
            column.check_lengths()


def _prepared(column: RawColumn, trained: Column) -> RawColumn:
    """The column in the form that is quickest to read as the model's."""
    if trained.kind == "nominal":
        return with_flags_as_categories(column)
    if trained.kind != "numeric":
        return column
    column = with_numbers_parsed(with_booleans_as_numbers(column))
    if trained.was_empty and not holds_parsed(column, "numeric"):
        return replace(column, cells=[cell if is_number(cell) else "" for cell in column.cells])
    return column


def _completed(columns: Sequence[RawColumn], header: Header, options: ReadOptions) -> Header:
    """The model's header, with what the user says and what training left open."""
    date_columns = [c for c, trained in zip(columns, header, strict=True) if trained.kind == "date"]
    completed, figures = [], []
    for column, trained in zip(columns, header, strict=True):
        if trained.kind == "numeric":
            unit = _unit(column, trained, options)
            completed.append(trained._replace(unit=unit))
            figures.append(figures_in(column, unit).column)
        elif trained.kind == "date":
            order = options.date_order or _order(column, trained, date_columns)
            completed.append(with_order(trained, order))
        else:
            completed.append(trained)
    mark = options.decimal
    if not mark:
        mark = decimal_mark(figures, usual=header[0].decimal)
        refuse_another_reading(figures, mark, header[0].decimal)
    return tuple(column._replace(decimal=mark) for column in completed)


def _unit(column: RawColumn, trained: Column, options: ReadOptions) -> str:
    if trained.unit or not (place := place_of_a_unit(column)):
        return trained.unit or ""
    if trained.unit is not None:
        raise InputError(
            f"{place} has a unit, but the column had none in training, so it cannot be converted. "
            "Write bare numbers, on the scale of the training rows."
        )
    unit = unit_of(column)
    if unit and column.kind is None and column.name not in options.types:
        warn(
            f"{place} and those below it are read as numbers of '{unit}'. This model's file is too "
            "old to hold the unit of training, so train it again to have units checked."
        )
    return unit


def _order(column: RawColumn, trained: Column, date_columns: Sequence[RawColumn]) -> str:
    trained_order = order_in(trained.date_format)
    order = trained_order or guess_order(column, date_columns)
    if order:
        refuse_another_order(column, order, is_trained=bool(trained_order))
    return order


def _read(columns: Sequence[RawColumn], header: Header) -> Table:
    values = np.empty((len(columns[0].cells), len(columns)), order="F")
    with_texts = list(header)
    for place, (column, how) in enumerate(zip(columns, header, strict=True)):
        if how.kind == "numeric":
            figures = figures_in(column, how.unit or "")
            values[:, place] = figures.converted(read_numbers(figures.column, how.decimal or "."))
        elif how.kind == "date":
            values[:, place] = read_dates(column, order_in(how.date_format))
        elif how.kind == "nominal":
            values[:, place] = read_categories(column, how.values)
        else:
            values[:, place], texts = read_texts(column, how.values)
            with_texts[place] = how._replace(values=texts)
    return Table(np.ascontiguousarray(values), tuple(with_texts))


def under_header(table: Table, header: Header) -> Table:
    """A table that is coded as a model's header says, under that header. It keeps its own texts."""
    columns = (
        trained._replace(values=own.values) if trained.kind == "string" else trained
        for own, trained in zip(table.header, header, strict=True)
    )
    return Table(table.values, tuple(columns))
