"""Training Weka's filters, and passing tables through them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import jpype

from .._table import Array, Header, Table
from ._jvm import core_class, explained, run
from ._learning import int_rows
from ._transfer import JavaTable, from_java, ints, java_bytes, strings


class TrainedFilter:
    """A trained filter in the JVM, or one for each label."""

    def __init__(self, java: jpype.JObject) -> None:
        self._java = java

    @cached_property
    def header(self) -> Header:
        with explained():
            return from_java(self._java.header()).header

    def apply(self, table: Table) -> Table:
        return from_java(run(self._java.applying(JavaTable(table).java)))

    def keeping(self, columns: Sequence[int]) -> "TrainedFilter":
        return TrainedFilter(self._java.keeping(ints(columns)))

    def to_bytes(self) -> bytes:
        with explained():
            return bytes(memoryview(self._java.toBytes()))

    @staticmethod
    def from_bytes(data: bytes, allow: Sequence[str]) -> "TrainedFilter":
        read = core_class("filter.TrainedFilter").fromBytes
        with explained():
            return TrainedFilter(read(java_bytes(data), strings(allow)))

    def __reduce__(
        self,
    ) -> tuple[Callable[[bytes, Sequence[str]], "TrainedFilter"], tuple[bytes, list[str]]]:
        # A pickle can run anything already, so an allow-list would only be in the way.
        return TrainedFilter.from_bytes, (self.to_bytes(), ["*"])


class FilterCommand:
    """Training gives the filter, and its output for those rows. A class of -1 is missing."""

    def __init__(self, command: str) -> None:
        parse = core_class("filter.FilterCommand").parse
        with explained():
            self._java = parse(command)
        self.is_supervised = bool(self._java.isSupervised())
        self.uses_weights = bool(self._java.usesWeights())

    def train(self, table: JavaTable, classes: Array | None) -> tuple[TrainedFilter, Table]:
        if classes is None:
            return _trained(self._java.train(table.java, None, 0))
        return _trained(self._java.train(table.java, ints(classes), max(classes.max() + 1, 2)))

    def train_by_label(
        self, table: JavaTable, Y: Array, names: Sequence[str], combine: str
    ) -> tuple[TrainedFilter, Table]:
        return _trained(self._java.trainByLabel(table.java, int_rows(Y.T), strings(names), combine))


def _trained(job: jpype.JObject) -> tuple[TrainedFilter, Table]:
    training = run(job)
    with explained():
        return TrainedFilter(training.trained()), from_java(training.output())
