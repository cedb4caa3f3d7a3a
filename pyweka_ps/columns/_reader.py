"""The one reader of columns, whatever their source: in training it guesses, and later it obeys."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .._errors import InputError
from .._read_options import ReadOptions
from .._table import Column, Header, Kind, Table
from ._categories import Categories
from ._cells import RawColumn
from ._code_lists import holds_lists_of_codes
from ._dates import Dates
from ._figures import decimal_mark, refuse_another_reading
from ._numbers import Numbers
from ._parsed_cells import ParsedCells, with_numbers_parsed
from ._reading import Reading
from ._texts import Texts

# In the order in which they are tried. Anything can be a category.
_KINDS: dict[str, type[Reading]] = {each.kind: each for each in (Numbers, Dates, Texts, Categories)}


def read_for_training(columns: Sequence[RawColumn], options: ReadOptions) -> Table:
    _check_lengths(columns)
    columns = [with_numbers_parsed(column) for column in columns]
    kinds = [column.kind or _guessed_kind(column, options) for column in columns]
    alike = _by_kind(columns, kinds)
    readings = [
        _KINDS[kind].guess(column, alike[kind], options)
        for column, kind in zip(columns, kinds, strict=True)
    ]
    return _read(columns, readings, options.decimal or decimal_mark(_figures(columns, readings)))


def read_as_trained(columns: Sequence[RawColumn], header: Header, options: ReadOptions) -> Table:
    """Read each column as a model's was read. Only what training left open is guessed.

    The result's header is the model's, with the decimal mark and the orders that were used.
    """
    _check_lengths(columns)
    readings = [*map(reading_of, header)]
    columns = [each.prepared(column) for column, each in zip(columns, readings, strict=True)]
    alike = _by_kind(columns, [trained.kind for trained in header])
    readings = [
        each.completed(column, alike[each.kind], options)
        for column, each in zip(columns, readings, strict=True)
    ]
    if not (mark := options.decimal):
        figures = _figures(columns, readings)
        mark = decimal_mark(figures, usual=header[0].decimal)
        refuse_another_reading(figures, mark, header[0].decimal)
    return _read(columns, readings, mark)


def reading_of(column: Column) -> Reading:
    return _KINDS[column.kind](column)


def declared_kind(name: str, word: object) -> Kind:
    if (kind := _KINDS.get(str(word).lower())) is None:
        raise InputError(f"the type of '{name}' is '{word}'. Give {', '.join(_KINDS)}.")
    return kind.kind


def _check_lengths(columns: Sequence[RawColumn]) -> None:
    for column in columns:
        if not isinstance(column.cells, ParsedCells):
            column.check_lengths()


def _guessed_kind(column: RawColumn, options: ReadOptions) -> Kind:
    if options.decimal != "," and holds_lists_of_codes(column):  # They would pass for numbers.
        return Texts.kind
    return next(kind.kind for kind in _KINDS.values() if kind.suits(column))


def _by_kind(columns: Sequence[RawColumn], kinds: Sequence[Kind]) -> dict[str, list[RawColumn]]:
    alike: dict[str, list[RawColumn]] = defaultdict(list)
    for column, kind in zip(columns, kinds, strict=True):
        alike[kind].append(column)
    return alike


def _figures(columns: Sequence[RawColumn], readings: Sequence[Reading]) -> list[RawColumn]:
    """The numeric columns without their units. One decimal mark holds for them all."""
    pairs = zip(columns, readings, strict=True)
    return [each.figures(column).column for column, each in pairs if isinstance(each, Numbers)]


def _read(columns: Sequence[RawColumn], readings: Sequence[Reading], mark: str) -> Table:
    values, header = np.empty((len(columns[0].cells), len(columns)), order="F"), []
    for place, (column, reading) in enumerate(zip(columns, readings, strict=True)):
        values[:, place], stored = reading.storing(decimal=mark).apply(column)
        header.append(stored)
    return Table(np.ascontiguousarray(values), tuple(header))


def under_header(table: Table, header: Header) -> Table:
    """A table that is coded as a model's header says, under that header. It keeps its own texts."""
    columns = (
        trained._replace(values=own.values) if trained.kind == "string" else trained
        for own, trained in zip(table.header, header, strict=True)
    )
    return Table(table.values, tuple(columns))
