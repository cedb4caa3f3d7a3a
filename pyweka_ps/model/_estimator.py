"""What an estimator must have to be evaluated, whoever wrote it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ..data import MatrixLike


class Estimator(Protocol):
    """Anything with ``fit(X, Y)`` and ``predict(X)``. Each takes X in a form of its own."""

    @property
    def fit(self) -> Callable[..., object]: ...

    @property
    def predict(self) -> Callable[..., "MatrixLike"]: ...
