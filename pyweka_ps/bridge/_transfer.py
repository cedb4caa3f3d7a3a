"""Tables across the bridge, in a few large arrays."""

import copy
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import jpype
import numpy as np
from numpy.typing import ArrayLike

from .._errors import listed, warn
from .._table import Array, Header, Table, numbered
from . import wire
from ._jvm import core_class, explained, run

if TYPE_CHECKING:
    from weka.core.dataset import Instances


def ints(values: ArrayLike) -> jpype.JArray:
    return jpype.JArray(jpype.JInt)(np.ascontiguousarray(values, dtype=np.int32))


def doubles(values: ArrayLike) -> jpype.JArray:
    return jpype.JArray(jpype.JDouble)(np.ascontiguousarray(values, dtype=np.float64))


def strings(texts: Sequence[str]) -> jpype.JArray:
    return jpype.JArray(jpype.JString)(list(texts))


def java_bytes(data: bytes) -> jpype.JArray:
    return jpype.JArray(jpype.JByte)(np.frombuffer(data, dtype=np.int8))


def to_numpy(array: jpype.JArray) -> Array:
    return np.array(memoryview(array))


@lru_cache(maxsize=2)
def java_header(header: Header) -> jpype.JObject:
    kinds, counts, texts = wire.flat_header(header)
    return core_class("table.Header")(ints(kinds), ints(counts), strings(texts))


def _with_distinct_texts(table: Table) -> Table:
    """Weka keeps each text of a column once, so the indices after a repeated one would be off."""
    for place, column in enumerate(table.header):
        if column.kind == "string" and len(pool := dict.fromkeys(column.values)) < len(
            column.values
        ):
            values = table.values.copy()
            cells = values[:, place] if isinstance(values, np.ndarray) else values.data
            own = slice(None) if isinstance(values, np.ndarray) else values.indices == place
            codes = np.append(numbered(column.values), np.nan)
            cells[own] = codes[np.nan_to_num(cells[own], nan=-1).astype(int)]
            distinct = column._replace(values=tuple(pool))
            table = Table(values, (*table.header[:place], distinct, *table.header[place + 1 :]))
    return table


class JavaTable:
    """A copy of a table in the JVM, which any number of problems can share."""

    def __init__(self, table: Table, weights: Array | None = None) -> None:
        self.n_rows, table = table.n_rows, _with_distinct_texts(table)
        make = core_class("table.Table")
        starts, columns, entries = wire.flat_rows(table)
        with explained():
            arrays = ints(starts), None if columns is None else ints(columns), doubles(entries)
            row_weights = doubles(np.ones(self.n_rows) if weights is None else weights)
            self.java = make(java_header(table.header), *arrays, row_weights)

    def after_labels(self, labels: Array) -> "JavaTable":
        """This table with some boolean columns before its own."""
        every = range(labels.shape[1])
        known = known_labels([f"label{number}" for number in every], labels)
        extended = copy.copy(self)
        with explained():
            extended.java = known.before(self.java, ints(every))
        return extended

    def as_instances(self, relation: str) -> "Instances":
        from weka.core.dataset import Instances

        with explained():
            return Instances(self.java.toInstances(relation))


def known_labels(names: Sequence[str], Y: Array) -> jpype.JObject:
    return core_class("table.KnownLabels")(strings(names), java_bytes(Y.astype(np.int8).tobytes()))


def header_after_labels(features: Header, names: Sequence[str], chosen: Array) -> jpype.JObject:
    return known_labels(names, np.empty(0)).before(java_header(features), ints(chosen))


def is_instances(value: object) -> bool:
    wrapper = sys.modules.get("weka.core.dataset")
    return wrapper is not None and isinstance(value, wrapper.Instances)


def parse_arff(utf8: bytes) -> tuple[Table, Array, str]:
    reader = core_class("table.StrictArffReader")
    with explained():
        text = java_bytes(utf8)
    return read_instances(run(reader.read(text)))


def read_instances(instances: jpype.JObject) -> tuple[Table, Array, str]:
    """The table, the row weights and the relation name of a Java Instances."""
    with explained():
        java = core_class("table.Table").of(instances)
    if weighted := [*map(str, core_class("table.Table").weightedColumns(instances))]:
        warn(
            f"The attribute weights of {listed(weighted)} are not used. Scale the columns instead."
        )
    return from_java(java), to_numpy(java.weights), str(instances.relationName())


def from_java(table: jpype.JObject) -> Table:
    flat, texts = table.header, [str(text) for text in table.header.texts]
    header = wire.header_of(to_numpy(flat.kinds), to_numpy(flat.counts), texts)
    columns = None if table.columns is None else to_numpy(table.columns)
    return wire.table_of(header, to_numpy(table.starts), columns, to_numpy(table.values))
