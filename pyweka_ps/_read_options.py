"""The options that say how to read a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike

from ._errors import InputError

LabelChoice = int | str | PathLike[str] | Sequence[str]

DATE_ORDERS = ("dmy", "mdy", "ymd")
_MOST_HEADER_ROWS = 10


@dataclass(frozen=True)
class ReadOptions:
    """Commands, studies and the loaders all fill in this. See ``load_file``."""

    labels: LabelChoice | None = None
    tags: str | Sequence[str] | None = None
    tag_separator: str | None = None
    ignore: str | Sequence[str] = ()
    types: Mapping[str, str] = field(default_factory=dict)
    header: bool = True
    separator: str | None = None
    quote: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    blank: str | None = None
    header_rows: int | None = None
    merge_by: str | None = None
    codebook: object = None  # A file, a sheet of the same workbook, or a table in memory.

    def __post_init__(self) -> None:
        if self.header_rows is not None and self.header_rows not in range(1, _MOST_HEADER_ROWS + 1):
            raise InputError(f"header_rows is {self.header_rows!r}. Give 1 to {_MOST_HEADER_ROWS}.")
        if self.header_rows and not self.header:
            raise InputError("both --no-header and --header-rows are given. Give one.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark is '{self.decimal}'. Give '.' or ','.")
        if self.date_order is not None and self.date_order.lower() not in DATE_ORDERS:
            raise InputError(f"the date order is '{self.date_order}'. Give dmy, mdy or ymd.")
        if self.blank is not None and str(self.blank).lower() not in ("no", "unknown"):
            raise InputError(f"blank is '{self.blank}'. Give no or unknown.")
        if self.tag_separator == "":
            raise InputError("the tag separator is empty. Give what stands between two tags.")


def spelled_out(separator: str) -> str:
    """Separators that are hard to type have names."""
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(separator.lower(), separator)


def option(name: str) -> str:
    """An option as a message names it."""
    if name == "header":
        return "--no-header (in Python, header=False)"
    return f"--{name.replace('_', '-')} (in Python, {name}=)"
