"""What reading a damaged zip archive raises. Model files, workbooks and NumPy's files are such."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module


def _errors_of_other_compressions() -> Iterator[type[Exception]]:
    """One changed byte can name another compression. Not every Python has these."""
    for module, error in (("lzma", "LZMAError"), ("compression.zstd", "ZstdError")):
        with suppress(ImportError):
            yield getattr(import_module(module), error)


ZIP_DAMAGE: tuple[type[Exception], ...] = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError),
    *_errors_of_other_compressions(),
)
