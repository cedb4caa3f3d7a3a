"""From a file's bytes to its text: compression, encodings and the limits on size."""

import bz2
import gzip
import io
import zlib
from math import inf
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from ..._errors import InputError, warn
from ..._files import PathLike, note_input

MAX_BYTES = 1 << 30
MAX_EXPANSION = 1000
_ALWAYS_ALLOWED_BYTES = 64 << 20
_CHUNK_BYTES = 4 << 20
# In order of preference. Any bytes are Latin-1, and most are UTF-16 without its mark.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1", "utf_16_le", "utf_16_be"]
_NOT_UNICODE = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}


def bare_name(path: PathLike) -> Path:
    """The path without a .gz or .bz2 ending."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2") else path


def read_text(path: PathLike, encoding: str | None = None) -> str:
    return as_text(read_bytes(path), path, encoding)


def as_text(data: bytes, path: PathLike, encoding: str | None) -> str:
    """The text, with every line ending as a newline."""
    text, found = (_decode_as(data, encoding), None) if encoding else _decode(data)
    text = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).rstrip("\x1a")
    if "\0" in text:
        raise InputError("this is not a text file. Give CSV, xlsx, JSON Lines or ARFF.")
    if not text or text.isspace():
        raise InputError("the file is empty. Check that it was saved.")
    if found in _NOT_UNICODE:
        warn(
            f"{path} is not Unicode, so it was read as {_NOT_UNICODE[found]}. If its letters look "
            "wrong, save it as UTF-8, or name its encoding with --encoding (in Python, encoding=)."
        )
    return text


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


def _decode_as(data: bytes, encoding: str) -> str:
    cure = "Give --encoding (in Python, encoding=) a name such as utf-8, cp1251, gbk or shift_jis."
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise InputError(f"line {line} is not in the encoding '{encoding}'. {cure}") from None
    except (LookupError, ValueError):
        raise InputError(f"there is no text encoding '{encoding}'. {cure}") from None


def _decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""

    def preference(reading: CharsetMatch) -> tuple[bool, int]:
        text = str(reading)
        has_lines = "\0" not in text and ("\n" in text or "\r" in text)
        return not has_lines, min(map(_ENCODINGS.index, reading.could_be_from_charset))

    # The library's own ranking is made for prose: it takes some sound UTF-8 tables for UTF-16.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    best = min(readings, key=preference)
    return str(best), _ENCODINGS[preference(best)[1]]
