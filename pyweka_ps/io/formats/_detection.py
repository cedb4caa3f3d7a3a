"""Telling a file's format from its content, and naming those that cannot be read."""

import re
from pathlib import Path

from ..._errors import InputError
from ...columns import ROWS_TO_SNIFF
from ._libsvm import SIZES

_SAVE_AS = "Save the table as CSV, xlsx, Parquet, JSON Lines or ARFF."
_UNPACK = "Unpack it first."
_MODEL = rb"PK\x03\x04.{26}(?:model\.json|arrays/0|members/0)"
_FOREIGN_BYTES = (
    (_MODEL, "a model file", "Give data here. `pyweka-ps info` describes a model."),
    (rb"\xac\xed\x00", "a Weka or MEKA model, or serialised data", "Give data, as ARFF."),
    (rb"PK\x03\x04.{26}[^\x00]{1,99}\.npy|\x93NUMPY", "a NumPy file", _SAVE_AS),
    (rb"ARROW1\x00|FEA1\x00|\xff\xff\xff\xff", "an Arrow or Feather file", _SAVE_AS),
    (rb"\x89HDF", "an HDF5 file", _SAVE_AS),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _SAVE_AS),
    (rb"\x80[\x02-\x05]", "a Python pickle", _SAVE_AS),
    (rb"SQLite format 3\x00", "an SQLite database", _SAVE_AS),
    (rb"RD[AX]\d\n|X\n\x00\x00", "an R data file", _SAVE_AS),
    (rb"\$FL[23]@", "an SPSS file", _SAVE_AS),
    (rb"<stata_dta>", "a Stata file", _SAVE_AS),
    (rb"Obj\x01", "an Avro file", _SAVE_AS),
    (rb"%PDF-", "a PDF document", _SAVE_AS),
    (rb"\x89PNG|\xff\xd8\xff", "a picture", _SAVE_AS),
    (rb"\xfd7zXZ", "packed with xz", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "packed with Zstandard", _UNPACK),
    (rb"7z\xbc\xaf", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb".{256}\x00ustar", "a tar archive", _UNPACK),
)
_FOREIGN_TEXT = (
    (r"<!doctype html|<html|<table[ >]", "an HTML page", _SAVE_AS),
    (r"(?:<\?xml|<!doctype|<labels[ >]|<dataset[ >])", "XML (or XRFF)", _SAVE_AS),
    (r"%%MatrixMarket", "a Matrix Market file", _SAVE_AS),
    (r"version \S+git-lfs", "a Git LFS pointer, not the data", "Fetch it with git lfs pull."),
    (r"[^\n]*\|[^\n]*\n\|? *:?-{3,}:? *\|", "a Markdown table", _SAVE_AS),
    (
        r"[-\d,.: ]+(?:'\w+)? ?\|\w* \S+ [^|\n]*\n[-\d,.: ]+(?:'\w+)? ?\|",
        "Vowpal Wabbit text",
        _SAVE_AS,
    ),
)
_ARFF = re.compile(r"(?:\s|%[^\n]*\n)*@(?:relation|attribute)\s", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_HAS_LABEL = re.compile(r'(?<!\S)"?__label__\S')
_LIBSVM_ROW = re.compile(r"(?:[-+.\d,]+(?:\s+|$))?(?:(?:\d+|qid):[^\s:]+(?:\s+|$))*(?:#.*)?")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_ENTRIES = (b"xl/workbook", b"opendocument.spreadsheet")


def is_model_file(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return re.match(_MODEL, file.read(64), re.DOTALL) is not None


def refuse_other_formats(data: bytes) -> None:
    """Name a binary format that cannot be read."""
    for start, what, cure in _FOREIGN_BYTES:
        if re.match(start, data, re.DOTALL):
            raise InputError(f"this is {what}. {cure}")
    if data.startswith(_ZIP) and not any(entry in data for entry in _WORKBOOK_ENTRIES):
        what = "a Word document" if b"word/document" in data else "a zip archive, or a cut workbook"
        raise InputError(f"this is {what}. Unpack or save its table as CSV, xlsx or ARFF.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def text_format(text: str, expected: str | None) -> str:
    """One of arff, csv, json, fasttext and libsvm. The content may overrule what is expected."""
    start = text[: 1 << 20].lstrip()
    lines = [line.strip() for line in start.split("\n")[:ROWS_TO_SNIFF] if line.strip()]
    for pattern, what, cure in _FOREIGN_TEXT:
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(f"this is {what}, which cannot be read. {cure}")
    if _ARFF.match(text):
        return "arff"
    if _JSON.match(start):
        return "json"
    if not lines:
        return expected or "csv"
    # A sheet's header is no row of either of these, though its rows may look so.
    labelled = [_HAS_LABEL.search(line) is not None for line in lines]
    if 2 * sum(labelled) > len(lines) and (labelled[0] or expected is None):
        return "fasttext"
    if expected is None and sum(line.startswith("__label__") for line in lines) > 1:
        return "fasttext"
    rows = [line for line in lines if not line.startswith("#")][bool(SIZES.match(start)) :]
    fitting = [line for line in rows if _LIBSVM_ROW.fullmatch(line)]
    has_pair = any(":" in line and not re.fullmatch(r"\d\d?:\d\d", line) for line in fitting)
    if has_pair and 2 * len(fitting) > len(rows) and (expected is None or fitting[0] == rows[0]):
        return "libsvm"
    return expected or ("arff" if re.search(r"(?im)^@(?:attribute|data)\b", start) else "csv")
