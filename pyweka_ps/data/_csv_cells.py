"""What a spreadsheet's cells mean: numbers, categories, dates or text."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone

import numpy as np

from .._errors import InputError, warn
from .._table import Array, Column, Table
from ._csv_rows import Sheet

BLANKS = frozenset({"", "?"})
UNKNOWN = frozenset({"?", "na", "n/a", "#n/a", "nan", "null"})
NOT_AVAILABLE = BLANKS | UNKNOWN | {"none", "-"}
_KINDS = ("numeric", "nominal", "string", "date")
_MOST_CATEGORIES = 20  # Beyond this, a column of mostly distinct values is text.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_LIKE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]|\d\d?[- ]{_MONTH}[- ]|{_MONTH} \d\d?, )\d{{2,4}}(?:[ T].*)?",
    re.IGNORECASE,
)


def _number_pattern(decimal: str) -> re.Pattern[str]:
    point = re.escape(decimal)
    group = "[,' \u00a0\u202f]" if decimal == "." else "[.' \u00a0\u202f]"
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    return re.compile(rf"[-+\u2212]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}


def read_features(
    sheet: Sheet,
    wanted: Sequence[int],
    types: Mapping[str, str],
    decimal: str | None,
    usual_decimal: str = "",
) -> Table:
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is '{decimal}'. Give '.' or ','.")
    kinds = {i: types.get(sheet.names[i]) or _guess_kind(sheet.columns[i]) for i in wanted}
    numeric = [index for index in wanted if kinds[index] == "numeric"]
    decimal = decimal or _decimal_mark(sheet, numeric, usual_decimal)
    values = np.empty((len(sheet.lines), len(wanted)))
    header = []
    for place, index in enumerate(wanted):
        name, kind = sheet.names[index], kinds[index]
        if kind not in _KINDS:
            raise InputError(f"the type of '{name}' is '{kind}'. Give {', '.join(_KINDS)}.")
        texts: tuple[str, ...] = ()
        if kind in ("nominal", "string"):
            texts = tuple(sorted(set(sheet.columns[index]) - BLANKS))
            if kind == "nominal":
                warn_of_lookalikes(name, texts)
            code = {text: float(number) for number, text in enumerate(texts)}
            values[:, place] = [code.get(cell, np.nan) for cell in sheet.columns[index]]
        else:
            values[:, place] = _parse(sheet, index, (decimal or ".") if kind == "numeric" else None)
        header.append(Column(name, kind, texts, position=index, decimal=decimal))  # type: ignore[arg-type]
    return Table(values, tuple(header))


def warn_of_lookalikes(column: str, values: Sequence[str]) -> None:
    first: dict[str, str] = {}
    for value in values:
        plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if first.setdefault(plain, value) != value:
            warn(
                f"Column '{column}' holds both '{first[plain]}' and '{value}', which count as "
                "different values. If they are one, spell them alike."
            )
            return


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


def _marks(cell: str) -> list[str]:
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell)]


def _decimal_mark(sheet: Sheet, numeric: Sequence[int], usual: str) -> str:
    """The mark that the file's unambiguous numbers use, or else the usual one, if any."""
    shown, doubtful = "", []
    for index in numeric:
        cells = [cell for cell in _present(sheet.columns[index]) if "," in cell or "." in cell]
        own = next((marks[0] for marks in map(_marks, cells) if len(marks) == 1), "")
        shown = shown or own
        doubtful += [] if own else [(index, cell) for cell in cells[:1] if _marks(cell)]
    mark = shown or usual
    cure = "Give the decimal mark with --decimal (in Python, decimal=)."
    for index, cell in doubtful:
        if not mark and ("," in cell or sheet.separator == ";"):
            raise InputError(
                f"{_place(sheet, index, cell)} could be a decimal or thousands. {cure}"
            )
        if mark and mark not in cell:
            warn(f"{_place(sheet, index, cell)} is read as thousands, not as a decimal. {cure}")
    return mark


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
        return {"true": 1.0, "false": 0.0}.get(cell.lower())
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
