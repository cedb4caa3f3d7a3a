"""Tables across the bridge, in a few large arrays."""

import copy
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import jpype
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .._errors import InputError, listed, warn
from .._table import Array, Column, Header, Kind, Table
from ._jvm import core_class, explained, run

if TYPE_CHECKING:
    from weka.core.dataset import Instances

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")  # Weka's order.
_MAX_ENTRIES = 2**31 - 16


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


def flat_header(header: Header) -> tuple[list[int], list[int], list[str]]:
    """The three arrays of Java's Header."""
    counts, texts = [], []
    for column in header:
        extra = (column.date_format,) if column.kind == "date" else column.values
        counts.append(len(extra))
        texts += [column.name, *extra]
    return [_KINDS.index(column.kind) for column in header], counts, texts


@lru_cache(maxsize=2)
def java_header(header: Header) -> jpype.JObject:
    kinds, counts, texts = flat_header(header)
    return core_class("table.Header")(ints(kinds), ints(counts), strings(texts))


class JavaTable:
    """A copy of a table in the JVM, which any number of problems can share."""

    def __init__(self, table: Table, weights: Array | None = None) -> None:
        self.n_rows = table.n_rows
        make = core_class("table.Table")
        values = table.values
        if values.size > _MAX_ENTRIES:
            raise InputError(
                f"The data has {values.size:,} stored values, and the limit is {_MAX_ENTRIES:,}. "
                "Use fewer rows, or a sparse matrix."
            )
        with explained():
            if isinstance(values, np.ndarray):
                starts = np.arange(self.n_rows + 1) * values.shape[1]
                arrays = ints(starts), None, doubles(values.ravel())
            else:
                arrays = ints(values.indptr), ints(values.indices), doubles(values.data)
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

    def packed(self) -> bytes:
        """What Java's Table.fromBytes reads."""
        with explained():
            return bytes(memoryview(self.java.toBytes()))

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
    table, weights = _python_table(java)
    return table, weights, str(instances.relationName())


def read_packed_table(data: bytes) -> tuple[Table, Array]:
    """The table and the row weights that Java's Table.toBytes wrote."""
    return _python_table(core_class("table.Table").fromBytes(java_bytes(data)))


def _python_table(java: jpype.JObject) -> tuple[Table, Array]:
    header = _python_header(java.header)
    weights = to_numpy(java.weights)
    shape = len(weights), len(header)
    entries = to_numpy(java.values)
    if java.columns is None:
        return Table(entries.reshape(shape), header), weights
    matrix = sparse.csr_matrix((entries, to_numpy(java.columns), to_numpy(java.starts)), shape)
    matrix.eliminate_zeros()
    return Table(matrix, header), weights


def _python_header(java: jpype.JObject) -> Header:
    texts = [str(text) for text in java.texts]
    columns: list[Column] = []
    start = 0
    for code, count in zip(to_numpy(java.kinds), to_numpy(java.counts).tolist(), strict=True):
        name, *extra = texts[start : start + 1 + count]
        column = Column(name, _KINDS[code], position=len(columns))
        if column.kind == "date":
            columns.append(column._replace(date_format=extra[0]))
        else:
            columns.append(column._replace(values=tuple(extra)))
        start += 1 + count
    return tuple(columns)
