"""From a file's bytes to its text: compression, encodings and the limits on size."""

import bz2
import codecs
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .._errors import InputError
from .._files import PathLike

MAX_BYTES = 1 << 30
MAX_EXPANSION = 1000
_ALWAYS_ALLOWED_BYTES = 64 << 20
_CHUNK_BYTES = 4 << 20
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except InputError as fault:
        raise type(fault)(f"{source}: {fault}") from None


def bare_name(path: PathLike) -> Path:
    """The path without a .gz or .bz2 ending."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2") else path


def read_text(path: PathLike) -> str:
    """The text, with every line ending as a newline."""
    data = _read_bytes(Path(path))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook or a zip archive. Save or unpack it as CSV or ARFF.")
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text:
        raise InputError("this is not a text file. Give an ARFF, CSV or TSV file.")
    if not text or text.isspace():
        raise InputError("the file is empty. Check that it was saved.")
    return text


def _read_bytes(path: Path) -> bytes:
    too_large = InputError(
        f"the file holds more than the limit of {MAX_BYTES >> 30} GiB of text. "
        "Split it, or save it as sparse ARFF."
    )
    if path.stat().st_size > MAX_BYTES:
        raise too_large
    with path.open("rb") as file:
        magic = file.peek(4)[:4]
        stream: Any = file
        if magic.startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=file)
        elif magic.startswith(b"BZh") and magic[3:].isdigit():
            stream = bz2.BZ2File(file)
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


def _decode(data: bytes) -> str:
    for mark, encoding in _BOMS:
        if data.startswith(mark):
            try:
                return data.decode(encoding)
            except UnicodeDecodeError as fault:
                raise InputError(
                    f"the text is damaged at byte {fault.start}. Save it again as UTF-8."
                ) from None
    guesses = ["utf-8", "cp1252"]
    if 0 in data[:2]:
        guesses.insert(0, "utf-16-be" if data[0] == 0 else "utf-16-le")
    for encoding in guesses:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")
