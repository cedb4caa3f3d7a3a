"""Telling a file's format from its content."""

import re
from pathlib import Path

from ..._errors import InputError
from ...columns import ROWS_TO_SNIFF
from ._libsvm import SIZES

_MODEL = rb"PK\x03\x04.{26}(?:model\.json|arrays/0|filters|members/0)"
_ARFF = re.compile(r"(?:\s|%[^\n]*\n)*@(?:relation|attribute)\s", re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
_HAS_LABEL = re.compile(r'(?<!\S)"?__label__\S')
_LIBSVM_ROW = re.compile(r"(?:[-+.\d,]+(?:\s+|$))?(?:(?:\d+|qid):[^\s:]+(?:\s+|$))*(?:#.*)?")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_model_file(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return re.match(_MODEL, file.read(64), re.DOTALL) is not None


def is_workbook(data: bytes) -> bool:
    if re.match(_MODEL, data, re.DOTALL):
        raise InputError(
            "this is a model file. Give data here. `pyweka-ps info` describes a model."
        )
    return data.startswith((_ZIP, _OLD_EXCEL))


def text_format(text: str, expected: str | None) -> str:
    """One of arff, csv, json, fasttext and libsvm. The content may overrule what is expected."""
    start = text[: 1 << 20].lstrip()
    lines = [line.strip() for line in start.split("\n")[:ROWS_TO_SNIFF] if line.strip()]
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
