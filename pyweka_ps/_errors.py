"""The errors and the warning that users see."""

import difflib
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class PywekaError(Exception):
    """A fault that the user can mend. The message says how.

    For bad data or settings, the error is also a ``ValueError``. For a file that cannot be opened,
    it is also the usual ``OSError``, such as ``FileNotFoundError``.
    """

    def __str__(self) -> str:
        return printable(super().__str__())


class InputError(PywekaError, ValueError):
    """Bad data, a bad setting or a bad file."""


class UnusableSettingError(InputError):
    """A setting that is valid but cannot work on this data. Tuning skips it."""


class SetupError(PywekaError, RuntimeError):
    """Java, MEKA, a download or an optional package is not to be had."""


class HeapError(PywekaError, MemoryError):
    """Java ran out of memory."""


class FileError(PywekaError, OSError):
    """A file cannot be opened. Each subclass is also the error that Python would raise."""

    cure = "Check the path."

    def __str__(self) -> str:
        return printable(f"{self.filename}: {self.strerror}. {self.cure}")


class MissingFileError(FileError, FileNotFoundError):
    pass


class FolderError(FileError, IsADirectoryError):
    cure = "Name a file."


class NoFolderError(FileError, NotADirectoryError):
    pass


class ForbiddenFileError(FileError, PermissionError):
    cure = "Check who may read it."


class PywekaWarning(UserWarning):
    """Something was left out, or may not be what the user meant."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Put a file's name before any complaint about its content, or about opening it."""
    try:
        yield
    except InputError as fault:
        raise type(fault)(f"{source}: {fault}") from None
    except OSError as fault:
        if fault.filename is None or isinstance(fault, FileError):
            raise
        twins = (kind for kind in FileError.__subclasses__() if issubclass(kind, type(fault)))
        kind = FileError if type(fault) is OSError else next(twins, FileError)
        raise kind(fault.errno, fault.strerror, fault.filename) from None


def warn(message: str) -> None:
    warnings.warn(printable(message), PywekaWarning, stacklevel=3)


def note(message: str) -> None:
    """Say how something was taken that is probably right, and so needs no warning."""
    if (notes := _collected.get()) is None:
        print(printable(message), file=sys.stderr)
    elif message not in notes:
        notes.append(message)


@contextmanager
def notes_collected() -> Iterator[list[str]]:
    """Notes go into this list in place of stderr, each once."""
    token = _collected.set(notes := list[str]())
    try:
        yield notes
    finally:
        _collected.reset(token)


@contextmanager
def counting_warnings() -> Iterator[None]:
    """Warnings wait for the end, and then each is given once, with its count."""
    given: list[tuple[Any, ...]] = list(warnings.filters)
    try:
        with warnings.catch_warnings(record=True) as caught:
            # What the user ignores or takes for an error stays so, and no repeat is dropped.
            warnings.resetwarnings()
            for action, message, category, module, line in given:
                text, place = (getattr(each, "pattern", each) or "" for each in (message, module))
                kept: Any = action if action in ("error", "ignore") else "always"
                warnings.filterwarnings(kept, text, category, place, line, append=True)
            warnings.simplefilter("always", append=True)
            yield
    finally:
        firsts = {(each.category, str(each.message)): each for each in reversed(caught)}
        for key, count in Counter((each.category, str(each.message)) for each in caught).items():
            times = f" ({count:,} times)" if count > 1 else ""
            warnings.warn_explicit(key[1] + times, key[0], firsts[key].filename, firsts[key].lineno)


def show_warning(message: object, *_: object, **__: object) -> None:
    """A ``warnings.showwarning`` for commands: the message without its line of source."""
    print(printable(f"Warning: {message}"), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """A message that may quote a user's text, with no code in it that acts on a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", _escaped, text)


def one_line(text: str) -> str:
    return re.sub(r"[\t\n]", _escaped, printable(text))


def _escaped(found: re.Match[str]) -> str:
    return repr(found[0])[1:-1]


def listed(names: Iterable[object], most: int = 5, quote: str = "'") -> str:
    """The first few names, quoted."""
    quoted = [f"{quote}{one_line(str(name))}{quote}" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
