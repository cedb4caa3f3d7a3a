"""The errors and the warning that users see."""

import difflib
import sys
import warnings
from collections.abc import Iterable


class PywekaError(Exception):
    """A fault that the user can mend; the message says how."""


class InputError(PywekaError, ValueError):
    """Bad data, a bad setting or a bad file."""


class UnusableSettingError(InputError):
    """A setting that is valid but cannot work on this data. Tuning skips it."""


class SetupError(PywekaError, RuntimeError):
    """Java, MEKA, a download or an optional package is not to be had."""


class HeapError(PywekaError, MemoryError):
    """Java ran out of memory."""


class PywekaWarning(UserWarning):
    """Something was left out, or may not be what the user meant."""


def warn(message: str) -> None:
    warnings.warn(message, PywekaWarning, stacklevel=3)


def show_warning(message: object, *_: object, **__: object) -> None:
    """A ``warnings.showwarning`` for commands: the message without its line of source."""
    print(f"Warning: {message}", file=sys.stderr, flush=True)


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names, quoted."""
    quoted = [f"'{name}'" for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
