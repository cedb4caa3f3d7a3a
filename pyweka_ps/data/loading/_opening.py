"""Opening DATA as commands, studies and the loaders take it: a file or a catalogue name."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._errors import InputError, did_you_mean, naming, warn
from ..._files import PathLike
from ..._read_options import LabelChoice, ReadOptions, option
from ..._table import Column, Header
from ...io import (
    ParquetGrid,
    Sheet,
    as_text,
    bare_name,
    is_parquet,
    is_table,
    is_workbook,
    read_bytes,
    read_csv,
    read_fasttext,
    read_json_lines,
    read_workbook,
    text_format,
)
from ...labels import Codebook
from .._codebooks import codebook_in_memory, codebook_of_sheet, codebook_of_xml, is_xml
from .._dataset import Dataset, features_of, labels_of, make_dataset
from ._account import account_of_reading
from ._arff import ArffSource
from ._catalogue import NAMES, load_dataset
from ._libsvm import LibsvmSource
from ._sheets import SheetSource
from ._source import CatalogueSource, Source

_NO_SEPARATOR = "\x1f"
_ENDINGS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".svm", ".libsvm", ".svmlight"), "libsvm"),
    ".arff": "arff",
}


def load_file(
    path: PathLike,
    labels: LabelChoice | None = None,
    *,
    tags: str | Sequence[str] | None = None,
    tag_separator: str | None = None,
    ignore: str | Sequence[str] = (),
    types: Mapping[str, str] | None = None,
    header: bool = True,
    separator: str | None = None,
    quote: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    blank: str | None = None,
    header_rows: int | None = None,
    merge_by: str | None = None,
    codebook: object = None,
    verbose: bool = False,
) -> Dataset:
    """Read CSV, TSV, a workbook, Parquet, JSON Lines, ARFF, LIBSVM or fastText, by content.

    The commands and study files have the same options. :doc:`/reference/reading` has the rules.

    Parameters
    ----------
    path : str or path
        The file.
    labels : int, path or list of str, optional
        The label columns: ``6`` for the first six, ``-6`` for the last six, ``0`` for none, their
        names, or a Mulan XML file that names them.
    tags : str or list of str, optional
        In place of ``labels``: the columns whose cells list tags, such as ``work;home``.
    tag_separator : str, optional
        What stands between two tags, if it is not ``;``, ``|`` or ``,``. It may be any text,
        "space" or "tab".
    ignore : list of str, optional
        Columns to leave out.
    types : dict, optional
        "numeric", "nominal", "string" or "date" for columns whose type should not be guessed.
    header : bool, default=True
        If false, the first line is a row, and the columns are named "1", "2" and so on. A file to
        predict may then hold just the model's columns, in their order.
    separator, quote, decimal : str, optional
        The field separator, the quote character or "none", and the decimal mark. By default the
        content tells them.
    date_order : {"dmy", "mdy", "ymd"}, optional
        The order of day, month and year, for dates such as 03/04/2024.
    encoding : str, optional
        Any encoding that Python knows, such as "gbk", for text that is not Unicode.
    sheet : str, optional
        The name of a workbook's sheet. By default, the first that holds anything.
    blank : {"no", "unknown"}, optional
        What an empty cell among the tags or labels means. Where that is in doubt, the file is
        refused until you say.
    header_rows : int, optional
        How many rows the header has, if more than one. The most is 10.
    merge_by : str, optional
        In a sheet with a row for each tag, the column that says which rows belong together. They
        must agree in every column that is not ignored. A row with only a tag joins the row above.
    codebook : str, path, DataFrame or list of dicts, optional
        A table with a row for each tag: a file, or the name of a sheet of the same workbook. It
        has the column ``tag``, and may have ``description``, ``parent`` and ``alone``.
    verbose : bool, default=False
        Whether to print the account of the reading that the commands print.

    Returns
    -------
    Dataset
        The features and the labels.
    """
    return _load(None, **locals())


def load_csv(
    path: PathLike,
    labels: LabelChoice | None = None,
    *,
    tags: str | Sequence[str] | None = None,
    tag_separator: str | None = None,
    ignore: str | Sequence[str] = (),
    types: Mapping[str, str] | None = None,
    header: bool = True,
    separator: str | None = None,
    quote: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    blank: str | None = None,
    header_rows: int | None = None,
    merge_by: str | None = None,
    codebook: object = None,
    verbose: bool = False,
) -> Dataset:
    """Read CSV or TSV, whatever the file's name ends in.

    Parameters
    ----------
    path, labels, tags, tag_separator, ignore, types, header, separator, quote
        As for ``load_file``.
    decimal, date_order, encoding, sheet, blank, header_rows, merge_by, codebook, verbose
        As for ``load_file``.

    Returns
    -------
    Dataset
        The features and the labels.
    """
    return _load("csv", **locals())


def _load(
    expected: str | None,
    path: PathLike,
    types: Mapping[str, str] | None,
    verbose: bool,
    **given: Any,
) -> Dataset:
    with naming(path):
        options = ReadOptions(types=types or {}, **given)
    with account_of_reading(sys.stdout if verbose else sys.stderr) as account:
        data = (source := open_file(str(Path(path)), options, expected)).dataset()
        account += source.account(data) if verbose else []
    return data


def open_source(source: str, options: ReadOptions, wanted: Header = ()) -> Source:
    """``wanted`` is the columns of a model that is to predict these rows."""
    if Path(source).exists() and not Path(source).is_dir():
        return open_file(source, options, wanted=wanted)
    if source.lower() in NAMES:
        found = CatalogueSource(source, options, load_dataset(source))
        found.codebook = open_codebook(options)
        return found
    raise InputError(
        f"There is no file '{source}', and no such data set.{did_you_mean(source, NAMES)} "
        f"The catalogue has {', '.join(NAMES)}."
    )


def with_test_set(train: Dataset, source: Source) -> tuple[Dataset, Dataset]:
    """Training data, and test data with the same columns in the same order."""
    test = source.test_set(train.X.header, train.Y.header)
    labels = labels_of(train).under(test.Y.header)
    return make_dataset(train.name, features_of(train), labels, train.weights), test


def open_file(
    path: str, options: ReadOptions, expected: str | None = None, wanted: Header = ()
) -> Source:
    with naming(path):
        found = _parsed(path, options, expected or expected_format(path, options), wanted)
        source = SheetSource(path, options, found) if isinstance(found, Sheet) else found
    source.codebook = open_codebook(options, path)
    return source


def open_codebook(options: ReadOptions, beside: str = "") -> Codebook | None:
    """``beside`` is the file of the rows, of which it may be a sheet."""
    if not isinstance(given := options.codebook, str | os.PathLike):
        return None if given is None else codebook_in_memory(given)
    path, sheet = os.fspath(given), None
    if not Path(path).is_file():
        if not (beside and Path(beside).is_file() and is_workbook(read_bytes(beside))):
            raise InputError(f"There is no codebook '{path}'. Give a file, or a sheet's name.")
        path, sheet = beside, path
    if is_xml(path):
        return codebook_of_xml(Path(path))
    if sheet is None and beside and Path(path).samefile(beside):
        raise InputError(f"{path} holds the rows too. Give the codebook as the name of its sheet.")
    own = ReadOptions(sheet=sheet, encoding=options.encoding)
    with naming("The codebook"):
        # A list of tags may have no separator, and then its commas are text.
        source = open_file(path, own, expected_format(path, own) or "csv", (Column("tag"),))
        with naming(f"{path}, sheet '{sheet}'" if sheet else path):
            if isinstance(source, SheetSource):
                return codebook_of_sheet(source.sheet)
            if not isinstance(source, ArffSource):
                raise InputError("its columns have no names. Save it as CSV.")
            cells = source.typed(source.table.names)
            rows = zip(*cells.values(), strict=True)
            return codebook_in_memory([dict(zip(cells, row, strict=True)) for row in rows])


def _parsed(
    path: str, options: ReadOptions, expected: str | None, wanted: Header
) -> Sheet | Source:
    if is_workbook(data := read_bytes(path)):
        return read_workbook(data, options)
    if is_parquet(data):
        return Sheet.of(ParquetGrid(data))
    file = as_text(data, path, options.encoding)
    del data
    text, form = file.content, text_format(file.content, expected)
    if form in ("arff", "libsvm"):
        if options.blank:
            warn(f"--blank has no effect on {path}: its format has no empty cells.")
        return (ArffSource if form == "arff" else LibsvmSource)(path, options, text)
    if read := {"json": read_json_lines, "fasttext": read_fasttext}.get(form):
        return read(text)
    return read_csv(file, options_for(text, options, wanted, expected))


def expected_format(path: str, options: ReadOptions) -> str | None:
    by_options = "csv" if options.tags or options.separator else None
    return _ENDINGS.get(bare_name(path).suffix.lower(), by_options)


def options_for(
    text: str, options: ReadOptions, wanted: Header, expected: str | None
) -> ReadOptions:
    """A file for a model of one column may have no separator, and then its commas are text."""
    if len(wanted) != 1 or options.separator:
        return options
    name, first_lines = wanted[0].name.casefold(), text.casefold().split("\n", 10)[:10]
    whole_lines = replace(options, separator=_NO_SEPARATOR)
    if options.header and first_lines[0].strip(' "') == name:
        return whole_lines
    is_named = any(name in re.split(r"""\s*[\t;,|"']\s*""", line.strip()) for line in first_lines)
    if wanted[0].kind != "string" or (options.header and (is_named or expected)) or is_table(text):
        return options
    if options.header:
        warn(
            f"There is no column '{wanted[0].name}', so each line is taken for a text. To say so, "
            f"give {option('header')}."
        )
    quote = options.quote or (None if expected else "none")
    return replace(whole_lines, header=False, quote=quote)
