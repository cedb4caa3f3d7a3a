"""What a spreadsheet's cells mean: numbers, categories, dates or text."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone

import numpy as np

from .._errors import InputError
from .._table import Array, Column, Table
from ._csv_rows import Sheet

BLANKS = frozenset({"", "?"})
NOT_AVAILABLE = BLANKS | {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
_KINDS = ("numeric", "nominal", "string", "date")
_MOST_CATEGORIES = 20  # Beyond this, a column of mostly distinct values is text.
_DATE_LIKE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}([ T].*)?")


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "[,' \u00a0\u202f]" if decimal == "." else "[.' \u00a0\u202f]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    return re.compile(rf"[-+\u2212]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}


def read_features(
    sheet: Sheet, wanted: Sequence[int], types: Mapping[str, str], decimal: str | None
) -> Table:
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '{decimal}'. Give '.' or ','.")
    kinds = {i: types.get(sheet.names[i]) or _guess_kind(sheet.columns[i]) for i in wanted}
    decimal = decimal or _decimal_mark(sheet, [i for i in wanted if kinds[i] == "numeric"])
    values = np.empty((len(sheet.lines), len(wanted)))
    header = []
    for place, index in enumerate(wanted):
        name, kind = sheet.names[index], kinds[index]
        if kind not in _KINDS:
            raise InputError(f"the type of '{name}' is '{kind}'. Give {', '.join(_KINDS)}.")
        texts: tuple[str, ...] = ()
        if kind in ("nominal", "string"):
            texts = tuple(sorted(set(sheet.columns[index]) - BLANKS))
            code = {text: float(number) for number, text in enumerate(texts)}
            values[:, place] = [code.get(cell, np.nan) for cell in sheet.columns[index]]
        else:
            values[:, place] = _parse(sheet, index, decimal if kind == "numeric" else None)
        header.append(Column(name, kind, texts, position=index))  # type: ignore[arg-type]
    return Table(values, tuple(header))


def _present(cells: Sequence[str]) -> list[str]:
    """The distinct cells that hold something, in order."""
    return [cell for cell in dict.fromkeys(cells) if cell.lower() not in NOT_AVAILABLE]


def _guess_kind(cells: Sequence[str]) -> str:
    distinct = _present(cells)
    # A figure with a unit or a typo still makes its column numeric, so that it gets reported.
    bare = [cell.strip("%$€£¥()' \u00a0") for cell in distinct]
    numbers = sum(any(p.fullmatch(cell) for p in _NUMBER.values()) for cell in bare)
    if 2 * numbers > len(distinct) or not distinct:
        return "numeric"
    if all(_DATE_LIKE.fullmatch(cell) for cell in distinct):
        return "date" if all(_date(cell) is not None for cell in distinct) else "string"
    mostly_distinct = 2 * len(distinct) > len(cells)
    sentences = sum(cell.count(" ") for cell in distinct) >= 3 * len(distinct)
    is_text = mostly_distinct and (sentences or len(distinct) > _MOST_CATEGORIES)
    return "string" if is_text else "nominal"


def _decimal_mark(sheet: Sheet, numeric: Sequence[int]) -> str:
    """The mark that the file's unambiguous numbers use."""
    ambiguous = None
    for index in numeric:
        for cell in _present(sheet.columns[index]):
            marks = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
            doubtful = "," in cell or ("." in cell and sheet.separator == ";")
            if marks and doubtful and ambiguous is None:
                ambiguous = _place(sheet, index, cell)
    if ambiguous:
        raise InputError(
            f"{ambiguous} could be a decimal or a count of thousands. Give the decimal mark with "
            "--decimal (in Python, decimal=)."
        )
    return "."


def _parse(sheet: Sheet, index: int, decimal: str | None) -> Array:
    """A column of numbers or, with no decimal mark, of dates."""
    parsed = {}
    for cell in _present(sheet.columns[index]):
        parsed[cell] = _number(cell, decimal) if decimal else _date(cell)
        if parsed[cell] is None:
            expected = f"a number like 1{decimal}5" if decimal else "a date like 2024-01-31"
            raise InputError(
                f"{_place(sheet, index, cell)} is not {expected}. Correct it, or read the column "
                f"as categories with --type '{sheet.names[index]}=nominal' (in Python, types=)."
            )
    return np.array([parsed.get(cell, np.nan) for cell in sheet.columns[index]], dtype=float)


def _number(cell: str, decimal: str) -> float | None:
    if not _NUMBER[decimal].fullmatch(cell):
        return None
    digits = re.sub(rf"[^-+\deE{decimal}]", "", cell.replace("\u2212", "-"))
    return float(digits.replace(",", "."))


def _date(cell: str) -> float | None:
    try:
        moment = datetime.fromisoformat(cell.replace("Z", "+00:00"))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp() * 1000


def _place(sheet: Sheet, index: int, cell: str) -> str:
    line = sheet.lines[sheet.columns[index].index(cell)]
    return f"line {line}: '{cell}' in column '{sheet.names[index]}'"
