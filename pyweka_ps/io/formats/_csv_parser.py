"""The one parser of CSV, which is Arrow's. Every cell is a string, so 007 stays 007.

Arrow's own conversions to NumPy and from lists import pandas, so its buffers are used instead.
"""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..._errors import InputError
from ..._table import Array
from ._sheet import column_numbers

if TYPE_CHECKING:
    import pyarrow as pa
    from pyarrow.csv import InvalidRow

IF_QUOTES_ARE_TEXT = "If quotes are only text here, give --quote none (in Python, quote='none')."
_WEKA_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "%": "%", "n": "\n", "t": "\t", "r": "\r"}
_ESCAPE = re.compile(r"\\(.)")


class Dialect(NamedTuple):
    separator: str
    quote: str  # Empty if quotes are only text.

    def fields(self, then: str) -> re.Pattern[str]:
        """Matches at each quote that opens a field: up to its closing one, or else ``then``."""
        edge, quote = rf"{re.escape(self.separator)}\n", re.escape(self.quote)
        inside = f"[^{quote}]*(?:{quote}{quote}[^{quote}]*)*"
        closed = rf"{inside}{quote}(?![^{edge}])"
        return re.compile(rf"{quote}(?<![^{edge}]{quote})(?:{closed}|({then.format(inside)}))")

    def ends_in_a_quote(self, text: str) -> bool:
        return bool(self.quote) and any(self.fields(r"{}\Z").findall(self.unpadded(text))[-1:])

    def unpadded(self, text: str) -> str:
        """Without the spaces around quoted fields."""
        edge, quote = rf"{re.escape(self.separator)}\n", re.escape(self.quote)
        if self.separator == " " or not self.quote or self.quote not in text:
            return text
        if f" {self.quote}" not in text or not re.search(rf"[{edge}] +{quote}", f"\n{text}"):
            return text
        return re.sub(rf"(?<![^{edge}]) *((?:{quote}[^{quote}]*{quote})+)", r"\1", text)


class Parser:
    """Arrow takes neither Weka's backslashes nor marks beyond ASCII, so those are respelled."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        escapes = set(_ESCAPE.findall(text)) if dialect.quote == "'" else set()
        self._has_escapes = bool(escapes) and escapes <= _WEKA_ESCAPES.keys()
        if self._has_escapes:
            text = _ESCAPE.sub(lambda found: "''" if found[1] == "'" else found[0], text)
        self._swaps: dict[int, str] = {}
        for mark, stand_in in zip(dialect, "\x1c\x1d", strict=True):
            if not mark.isascii():
                self._swaps |= {ord(mark): stand_in, ord(stand_in): mark}
        text = dialect.unpadded(text if text.endswith("\n") else f"{text}\n")
        self.text = text.translate(self._swaps) if self._swaps else text
        self.dialect = Dialect(*(mark.translate(self._swaps) for mark in dialect))

    @property
    def respells(self) -> bool:
        return self._has_escapes or bool(self._swaps)

    def restored(self, cell: str) -> str:
        cell = cell.translate(self._swaps)
        return _ESCAPE.sub(lambda at: _WEKA_ESCAPES[at[1]], cell) if self._has_escapes else cell

    def check_quotes(self, shift: int) -> None:
        """Arrow would read on past a quote that is not closed."""
        if self.dialect.quote and self.dialect.quote in self.text:
            for rest in filter(None, self.dialect.fields("(?s:.+)").findall(self.text)[-1:]):
                line = shift + 1 + self.text.count("\n", 0, len(self.text) - len(rest))
                raise InputError(
                    f"line {line}: a quote is not closed where its field ends. Write a quote in "
                    f"text as {2 * self.restored(self.dialect.quote)}. {IF_QUOTES_ARE_TEXT}"
                )

    def rows(self, width: int, text: str = "") -> tuple["pa.Table", list["InvalidRow"]]:
        """The rows of that width, as which an empty line counts, and the others."""
        import pyarrow as pa
        from pyarrow import csv

        names, buffer, others = column_numbers(width), _buffer(text or self.text), []
        types = csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string()))
        reading = csv.ReadOptions(column_names=names)
        parsing = csv.ParseOptions(
            delimiter=self.dialect.separator,
            quote_char=self.dialect.quote or False,
            newlines_in_values=bool(self.dialect.quote) and self.dialect.quote in self.text,
            ignore_empty_lines=False,
        )

        def set_aside(row: "InvalidRow") -> str:
            others.append(row)
            return "skip"

        # Several threads can read only rows of one width, since they do not know a row's number.
        if buffer.size > 2 * reading.block_size:
            with suppress(pa.ArrowInvalid):
                return csv.read_csv(pa.BufferReader(buffer), reading, parsing, types), []
        reading.use_threads, reading.block_size = False, min(buffer.size + 1, 2**31 - 1)
        parsing.invalid_row_handler = set_aside
        return csv.read_csv(pa.BufferReader(buffer), reading, parsing, types), others


def _buffer(text: str) -> "pa.Buffer":
    """Arrow's own memory: one of its threads that frees Python's can abort an exiting process."""
    from pyarrow import FixedSizeBufferWriter, allocate_buffer

    buffer = allocate_buffer(len(text if text.isascii() else text.encode(errors="replace")))
    with FixedSizeBufferWriter(buffer) as stream:
        for start in range(0, len(text), 1 << 20):
            stream.write(text[start : start + (1 << 20)].encode(errors="replace"))
    return buffer


def as_numpy(array: "pa.Array", dtype: type) -> Array:
    return np.frombuffer(array.buffers()[1], dtype)[array.offset :][: len(array)]


def is_a_run(rows: Array) -> bool:
    return len(rows) > 0 and bool((rows[1:] - rows[:-1] == 1).all())


def taken(array: "pa.Array", rows: Array) -> "pa.Array":
    import pyarrow as pa

    if is_a_run(rows):
        return array.slice(rows[0], len(rows))
    numbers = pa.py_buffer(np.ascontiguousarray(rows, np.int64))
    return array.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, numbers]))
