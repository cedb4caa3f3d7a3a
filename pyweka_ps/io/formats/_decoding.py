"""From a file's bytes to its text: compression, encodings and the limits on size."""

import bz2
import codecs
import gzip
import io
import zlib
from pathlib import Path
from typing import NamedTuple

from ..._errors import InputError, warn
from ..._files import PathLike, note_input
from ..._read_options import option

MAX_BYTES = 1 << 30
MAX_EXPANSION = 1000
_ALWAYS_ALLOWED_BYTES = 64 << 20
_CHUNK_BYTES = 4 << 20
_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE
_NAME_THE_ENCODING = (
    f"name its encoding with {option('encoding')}, such as cp1251, gbk or utf-16-le"
)


class Text(NamedTuple):
    content: str  # Every line ends in a newline alone.
    newline: str = "\n"  # As the file had it.
    needs_mark: bool = False  # Whether a copy in UTF-8 needs the mark by which Excel knows that.


def bare_name(path: PathLike) -> Path:
    """The path without a .gz or .bz2 ending."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2") else path


def read_text(path: PathLike, encoding: str | None = None) -> str:
    return as_text(read_bytes(path), path, encoding).content


def as_text(data: bytes, path: PathLike, encoding: str | None) -> Text:
    text, found = (_decoded_as(data, encoding), encoding) if encoding else _decoded(data)
    if "\0" in text:
        raise InputError(
            "this is not a text file or a table that can be read. Save it as CSV, xlsx, Parquet, "
            f"JSON Lines or ARFF. If it is text, {_NAME_THE_ENCODING}."
        )
    newline = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
    text = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).rstrip("\x1a")
    if not text or text.isspace():
        raise InputError("the file is empty. Check that it was saved.")
    found = codecs.lookup(found).name
    if not (encoding or found == "utf-8" or (found.startswith("utf") and data.startswith(_MARKS))):
        warn(
            f"{path} is not Unicode, so it was read as {found.replace('cp125', 'Windows-125')}. If "
            f"its letters look wrong, save it as UTF-8, or {_NAME_THE_ENCODING}."
        )
    is_plain = found == "utf-8" or data.isascii()
    return Text(text, newline, needs_mark=data.startswith(codecs.BOM_UTF8) or not is_plain)


def _decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"


def _decoded_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        said = f"line {line} is not in the encoding '{encoding}'"
    except (LookupError, ValueError):
        said = f"there is no text encoding '{encoding}'"
    raise InputError(f"{said}. To read the file, {_NAME_THE_ENCODING}.")


def read_bytes(path: PathLike) -> bytes:
    note_input(path := Path(path))
    too_large = InputError(
        f"the file holds more than the limit of {MAX_BYTES >> 30} GiB of text. "
        "Split it, or save it as sparse ARFF."
    )
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    with path.open("rb") as file:
        magic = file.peek(4)[:4]
        stream: io.BufferedIOBase = file
        if magic.startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=file)
        elif magic.startswith(b"BZh") and magic[3:].isdigit():
            stream = bz2.BZ2File(file)
        elif file.seekable() and path.stat().st_size:
            return file.read()
        data = bytearray()
        try:
            while chunk := stream.read(_CHUNK_BYTES):
                data += chunk
                if len(data) > MAX_BYTES:
                    raise too_large
                packed = stream is not file and file.seekable()
                if packed and len(data) > max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * file.tell()):
                    raise InputError(
                        f"the file expands to more than the limit of {MAX_EXPANSION} times its "
                        "size. If it is sound, unpack it first."
                    )
        except (OSError, EOFError, zlib.error) as fault:
            raise InputError(f"the file is cut or damaged ({fault}). Get it again.") from None
    return bytes(data)
