"""What a method declares about a setting: its limits, and how a command spells it.

Nothing heavy is imported here, since commands that need no scikit-learn read these too.
"""

import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ._errors import InputError

if TYPE_CHECKING:
    from numpy.random import RandomState
    from sklearn.base import BaseEstimator
    from weka.classifiers import Classifier

Seed: TypeAlias = "int | RandomState | None"
# A Weka command line, or a classifier of python-weka-wrapper3 or of scikit-learn.
LearnerLike: TypeAlias = "str | Classifier | BaseEstimator"
Candidates: TypeAlias = list[dict[str, Any]]  # Sets of keyword arguments to try.

SMO = "weka.classifiers.functions.SMO"
LEARNED_THRESHOLDS = ("auto", "cardinality")
_MOST_THREADS = 1024
_MOST_MEMBERS = 10_000


@dataclass(frozen=True)
class Setting:
    name: str
    _: KW_ONLY
    help: str = ""
    flag: str = ""  # On the command line, where it is not the name with dashes.

    def check(self, value: object) -> None:
        """Refuse a value outside the limits."""

    def parse(self, text: str) -> object:
        """The value that a text spells; the text itself if it spells none."""
        return text

    def _refusal(self, value: object, wanted: str) -> InputError:
        return InputError(f"{self.name} must be {wanted}, not {value!r}.")


@dataclass(frozen=True)
class Count(Setting):
    """A setting that is a whole number.

    Parameters
    ----------
    name : str
        The parameter's name in the method's ``__init__``.
    least : int, default=0
        The lowest value.
    optional : bool, default=False
        Whether it may also be None.
    help, flag : str, optional
        For a method of this package: its option's help, and its flag if that is not the name.
    """

    least: int = 0
    optional: bool = False

    def check(self, value: object) -> None:
        if self.optional and value is None:
            return
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < self.least:
            raise self._refusal(value, f"a whole number of {self.least} or more")

    def parse(self, text: str) -> object:
        with suppress(ValueError):
            return int(text)
        return None if self.optional and text.lower() == "none" else text


@dataclass(frozen=True)
class Number(Setting):
    """A setting that is a real number.

    Parameters
    ----------
    name : str
        The parameter's name in the method's ``__init__``.
    above : float, default=0
        The value must be above this.
    most : float, default=inf
        The highest value.
    help, flag : str, optional
        For a method of this package: its option's help, and its flag if that is not the name.
    """

    above: float = 0
    most: float = math.inf

    def check(self, value: object) -> None:
        if not (isinstance(value, Real) and self.above < float(value) <= self.most):
            ceiling = f" and at most {self.most:g}" if self.most < math.inf else ""
            raise self._refusal(value, f"above {self.above:g}{ceiling}")

    def parse(self, text: str) -> object:
        with suppress(ValueError):
            return float(text)
        return text


@dataclass(frozen=True)
class Choice(Setting):
    """A setting that is one of some words.

    Parameters
    ----------
    name : str
        The parameter's name in the method's ``__init__``.
    words : sequence of str
        The allowed values.
    help, flag : str, optional
        For a method of this package: its option's help, and its flag if that is not the name.
    """

    words: Sequence[str]

    def check(self, value: object) -> None:
        if not (isinstance(value, str) and value in self.words):
            *others, last = map(repr, self.words)
            raise self._refusal(value, f"{', '.join(others)} or {last}" if others else last)

    def parse(self, text: str) -> object:
        return next((word for word in self.words if word.lower() == text.lower()), text)


class _Threshold(Number):
    def parse(self, text: str) -> object:
        return super().parse(text.lower())

    def check(self, value: object) -> None:
        is_number = isinstance(value, Real) and 0 <= float(value) <= 1
        is_word = isinstance(value, str) and (value in LEARNED_THRESHOLDS or top_count(value))
        if not (is_number or is_word):
            raise self._refusal(
                value, "a number from 0 to 1, 'auto', 'cardinality' or a count such as 'top-3'"
            )


class _Threads(Count):
    def check(self, value: object) -> None:
        thread_count(value)


class _Seed(Count):
    def check(self, value: object) -> None:
        generator(value)


class Encodes(Protocol):
    """A sentence encoder of the user's own, such as a ``SentenceTransformer``."""

    def encode(self, texts: list[str], /) -> Any: ...


Embeddings: TypeAlias = str | os.PathLike[str] | Encodes | None


class _Embeddings(Setting):
    def check(self, value: object) -> None:
        can_be = value is None or isinstance(value, os.PathLike) or hasattr(value, "encode")
        if not can_be or isinstance(value, type) or (isinstance(value, str) and not value):
            allowed = (
                "'auto', 'none', a sentence encoder's name or folder, or an object with encode"
            )
            raise self._refusal(value, allowed)

    def plain(self, value: Embeddings) -> str | Encodes:
        """A text, or the user's object."""
        self.check(value)
        if isinstance(value, str | os.PathLike | None):
            return str(self.parse(os.fspath(value or "none")))
        return value

    def parse(self, text: str) -> object:
        return text.lower() if text.lower() in ("auto", "none") else text


PRUNING = (
    Count("p", help="Keep label sets that occur more than p times."),
    Choice(
        "strategy",
        ("A", "B"),
        help="Give a pruned row its top b subsets (A), or all larger than b (B).",
    ),
    Count("b", help="The strategy's parameter."),
)
OBJECTIVE = Choice(
    "objective",
    ("accuracy", "exact_match", "f1_example", "f1_micro", "f1_macro", "hamming_loss"),
    help="The measure that predictions aim at.",
)
EMBEDDINGS = _Embeddings(
    "embeddings", help="The sentence encoder for text: auto, none, a hub name or a folder."
)
MEMBERS = Count("n_estimators", least=1, flag="--members", help="Members of the ensemble.")
MAX_SAMPLES = Number("max_samples", above=0, most=1, help="The share of the rows in each member.")
SCORES_FROM = Choice(
    "scores_from",
    ("winner", "distribution"),
    help="Score by the winning class, 0 or 1, or by the class distribution.",
)
THRESHOLD = _Threshold("threshold", help="A number, auto, cardinality or top-K.")
THREADS = _Threads("n_jobs", flag="--jobs", help="Threads; -1 is one for each core.")
SEED = _Seed("random_state", flag="--seed", help="Seeds the folds, and what the method draws.")

# These mean the same in every method that takes them, so none declares them.
COMMON = (
    THRESHOLD,
    Setting("learner", help="A Weka command line, or a scikit-learn classifier's full name."),
    Choice("engine", ("fast", "stock"), help="fast gives stock SMO's answers sooner."),
    THREADS,
    SEED,
)


def check_members(count: int) -> None:
    if count > _MOST_MEMBERS:
        raise InputError(f"{count:,} members are past the limit of {_MOST_MEMBERS:,}. Use fewer.")


def top_count(threshold: object) -> int | None:
    """The k of "top-k"."""
    top = re.fullmatch(r"top-([1-9]\d{0,8})", threshold) if isinstance(threshold, str) else None
    return int(top[1]) if top else None


def thread_count(n_jobs: object) -> int:
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a number of threads, or -1 for all, not {n_jobs!r}.")
    from joblib import cpu_count

    count = int(n_jobs)
    return min(count, _MOST_THREADS) if count > 0 else max(1, cpu_count() + 1 + count)


def generator(random_state: object) -> "RandomState":
    from sklearn.utils import check_random_state

    try:
        return check_random_state(random_state)
    except ValueError:
        raise InputError(
            f"The seed must be a whole number from 0 to 2**32 - 1, not {random_state!r}."
        ) from None
