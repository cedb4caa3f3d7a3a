"""The format that an output's name asks for."""

from pathlib import Path

from ..._errors import InputError
from ..._files import PathLike, check_output

_FORMATS = {
    ".arff": "arff",
    ".json": "json",
    ".parquet": "parquet",
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".xlsx": "xlsx",
}
_NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".gz", ".bz2", ".zip")


def format_of(path: PathLike) -> str:
    """CSV, unless the name's ending says otherwise."""
    ending = Path(path).suffix.lower()
    if ending in _NOT_WRITTEN:
        raise InputError(
            f"Cannot write {path}: {ending} files are only read. End the name in .xlsx, .csv, "
            ".parquet or .jsonl."
        )
    return _FORMATS.get(ending, "csv")


def check_table_output(path: PathLike | None) -> None:
    """As ``check_output``, for a file of rows."""
    check_output(path)
    if path is not None:
        format_of(path)
