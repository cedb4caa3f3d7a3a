"""Writing CSV in which no text can be taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# Some spreadsheets trim a cell first, and some take the signs in their wide forms.
_STARTS_A_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b\ufeff]*[-=+@\uff1d\uff0b\uff0d\uff20]")


class Verbatim(str):
    """Text that starts like a formula, but is known not to be one."""


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",", newline: str = "\n") -> str:
    """CSV in which no text can be taken for a formula."""
    text = io.StringIO()
    for row in rows:
        line = io.StringIO()
        # The writer quotes only the line endings that it would write itself.
        csv.writer(line, delimiter=separator, lineterminator="\r\n").writerow(map(_defused, row))
        text.write(line.getvalue()[:-2] + newline)
    return text.getvalue()


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and _STARTS_A_FORMULA.match(cell)
    return f"'{cell}" if is_formula and not isinstance(cell, Verbatim) else cell


# A sign and figures, such as -5 or +44 20 7946, can run nothing.
_HARMLESS = re.compile(r" *[-+](?:\d[\d.,\s]*(?:[eE][-+]?\d+|%)?|\.\d+)?")


def verbatim_if_harmless(cell: str) -> str:
    return Verbatim(cell) if _HARMLESS.fullmatch(cell) else cell
