"""A large file in parts, so that predicting its rows takes the memory of one part."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from ..._errors import InputError, PywekaWarning, naming, notes_collected
from ..._files import note_input
from ..._read_options import ReadOptions
from ..._table import Header
from ...io import Dialect, Text, dialect_of, read_csv, text_format
from ._arff import ArffSource
from ._opening import expected_format, open_source, options_for
from ._sheets import SheetSource
from ._source import Source

_PART_CHARACTERS = 4 << 20
_START_OF_ROWS = re.compile(r"(?im)^[ \t]*@data\b.*\n")


def open_in_parts(path: str, options: ReadOptions, wanted: Header) -> Iterator[Source]:
    """As ``open_source``. CSV and ARFF in UTF-8 come in parts, and anything else whole."""
    if _is_large_utf8(Path(path), options) and not options.merge_by:
        note_input(path)
        with Path(path).open(encoding="utf-8-sig") as file:
            if parts := _parts(path, options, wanted, file):
                with naming(path):
                    yield from parts
                return
    yield open_source(path, options, wanted)


def _parts(
    path: str, options: ReadOptions, wanted: Header, file: TextIO
) -> Iterator[Source] | None:
    start = file.read(_PART_CHARACTERS) + file.readline()
    expected = expected_format(path, options)
    with naming(path):
        form = text_format(start, expected)
        if form == "arff" and (found := _START_OF_ROWS.search(start)):
            return _arff_parts(path, options, file, found.end())
        if form != "csv" or re.match(r'(?i)"?sep=', start):
            return None
        options = options_for(start, options, wanted, expected)
        dialect = dialect_of(start, options)
    options = replace(options, separator=dialect.separator)
    if dialect.quote != "'" and _are_alike(_csv_parts(path, options, dialect, file), wanted):
        return _csv_parts(path, options, dialect, file)
    return None


def _are_alike(parts: Iterator[SheetSource], wanted: Header) -> bool:
    """Whether each part alone is read as all are. If not, only the whole file can tell how."""
    with warnings.catch_warnings(), notes_collected(), suppress(InputError):
        warnings.simplefilter("ignore", PywekaWarning)
        conventions = (part.conventions(wanted) for part in parts)
        first = next(conventions, None)
        return first is not None and all(each == first for each in conventions)
    return False


def _is_large_utf8(path: Path, options: ReadOptions) -> bool:
    if options.encoding or not path.is_file() or path.stat().st_size < 2 * _PART_CHARACTERS:
        return False
    try:
        with path.open(encoding="utf-8") as file:
            return not any(
                "\0" in part or "\x1a" in part for part in iter(lambda: file.read(1 << 20), "")
            )
    except (UnicodeDecodeError, OSError):
        return False


def _arff_parts(
    path: str, options: ReadOptions, file: TextIO, header_size: int
) -> Iterator[Source]:
    file.seek(0)
    header, n_before = file.read(header_size), 0
    while lines := file.readlines(_PART_CHARACTERS):
        if any(line.strip()[:1] not in "%" for line in lines):
            # Empty lines stand for the earlier rows, so that a message names the right one.
            yield ArffSource(path, options, header + "\n" * n_before + "".join(lines))
        n_before += len(lines)


def _csv_parts(
    path: str, options: ReadOptions, dialect: Dialect, file: TextIO
) -> Iterator[SheetSource]:
    """Each part after the first is read below the first's header."""
    file.seek(0)
    header, n_read, blank = "", 0, f"{options.separator} \n"
    waiting: list[str] = []
    while lines := _whole_rows(file, dialect):
        lines, n_read = waiting + lines, n_read + len(lines)
        shift = n_read - len(lines) - header.count("\n")
        filled = (n for n in range(len(lines), 0, -1) if lines[n - 1].strip(blank))
        end = next(filled, 0)  # Empty rows count as such only above a row.
        text, waiting = "".join(lines[:end]), lines[end:]
        if not text:
            continue
        if dialect_of(header + text, options) != dialect:
            raise InputError("its quotes change.")
        sheet = read_csv(Text(header + text), options, shift)
        if sheet.header_line and not header:
            header = "".join(lines[sheet.header_line - 1 : sheet.lines[0] - 1]).rstrip("\n") + "\n"
        yield SheetSource(path, options, sheet)


def _whole_rows(file: TextIO, dialect: Dialect) -> list[str]:
    """The next lines, up to one that does not end inside a quote."""
    lines = file.readlines(_PART_CHARACTERS)
    unsure = "".join(lines)
    while dialect.ends_in_a_quote(unsure) and (line := file.readline()):
        lines.append(line)
        unsure = f"{dialect.quote}...{line}"
    return lines
