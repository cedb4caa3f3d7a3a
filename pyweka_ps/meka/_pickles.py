"""A model that has no Java twin, inside a MEKA model. That is no safer than a pickle anyway."""

import io
import pickle
import sys
from contextlib import ExitStack
from pathlib import Path
from types import FunctionType

import cloudpickle

from .._errors import InputError, PywekaError
from .._importing import folder_of_own_module, importing_from
from ..model import Model


class _NotingPickler(cloudpickle.Pickler):
    """Notes where the user's own modules are, since a pickle holds only their names."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.folders: set[str] = set()

    def reducer_override(self, value: object) -> object:
        is_code = isinstance(value, type | FunctionType)
        if is_code and (folder := folder_of_own_module(value.__module__)):
            self.folders.add(str(folder))
        return super().reducer_override(value)


def pickled(model: Model) -> bytes:
    """Two pickles: the folders to import from, and then the model."""
    file = io.BytesIO()
    pickler = _NotingPickler(file)
    try:
        pickler.dump(model)
    except PywekaError:
        raise
    except Exception as fault:
        raise InputError(
            f"{model.recipe.estimator} cannot be pickled ({fault}), so MEKA cannot hold it. Leave "
            "open files and the like out of its state."
        ) from fault
    return pickle.dumps(sorted(pickler.folders)) + file.getvalue()


def unpickled(data: bytes) -> Model:
    """The user's modules are sought where they were in training, and in the current folder."""
    file = io.BytesIO(data)
    with ExitStack() as imports:
        for folder in (*pickle.load(file), "."):
            imports.enter_context(importing_from(Path(folder)))
        try:
            return pickle.load(file)
        except ImportError as fault:
            raise InputError(
                f"This model predicts through Python, and {sys.executable} lacks the module "
                f"'{fault.name}'. Install it there, or start MEKA in the folder that holds it."
            ) from None
        except AttributeError as fault:
            raise InputError(
                f"This model's Python code has changed ({fault}). Train it again."
            ) from None
