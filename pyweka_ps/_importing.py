"""Importing the user's own modules from a folder."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ._files import note_input

LIBRARY_FOLDERS = {"site-packages", "dist-packages"}

_from_folders: set[str] = set()  # The modules that earlier studies found beside them.


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Its modules are read afresh, and only where no installed one has their name."""
    while _from_folders:
        sys.modules.pop(_from_folders.pop(), None)
    importlib.invalidate_caches()
    place, known = folder.absolute(), set(sys.modules)
    # Python would take a cached file for current after a quick edit of the same length.
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with workers_importing_from(folder):
            yield
    finally:
        sys.dont_write_bytecode = writes_none
        for name in sys.modules.keys() - known:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = place / name.partition(".")[0]
            if top in file.parents or file == top.with_suffix(".py"):
                _from_folders.add(name)
                note_input(file)


@contextmanager
def workers_importing_from(folder: Path) -> Iterator[None]:
    """An estimator's workers copy ``sys.path`` as they start, and so find the user's modules."""
    path, sys.path = sys.path, [*sys.path, str(folder.absolute())]
    try:
        yield
    finally:
        sys.path = path


def folder_of_own_module(name: str) -> Path | None:
    """The folder to import it from. None for a library's, Python's own and the running script."""
    top = name.partition(".")[0]
    file = getattr(sys.modules.get(name), "__file__", None)
    if not file or top in (*sys.stdlib_module_names, "__main__", "pyweka_ps"):
        return None
    path = Path(file).absolute()
    if LIBRARY_FOLDERS & set(path.parts):
        return None
    return path.parents[name.count(".") + (path.stem == "__init__")]
